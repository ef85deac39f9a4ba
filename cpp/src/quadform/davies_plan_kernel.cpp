// Chooses the grids of Davies' sum. The accuracy is a budget, shared among three errors: aliasing
// (from the step), truncation (from the last node) and smoothing (from a convergence factor).
#include <cmath>

#include "quadform/davies_bounds.hpp"
#include "quadform/davies_kernel.hpp"

namespace mixsim {
namespace {

// A search that is still running after this many bounds is not going to end.
constexpr int kMostBounds = 20000;
constexpr double kLogHalf = -0.6931471805599453;

/// The searches below are sequential, and each bound is one long chain of operations. So a bound
/// that is asked for is computed together with those likely to be asked for next, one per lane.
class Lookahead {
 public:
  static constexpr int kWidth = 4;
  using Points = double[kWidth];

  /// The slot of points[0]. If it is not held, calls compute(slot, lanes) for all the points.
  template <class Compute>
  int find(const Points& points, const Compute& compute) {
    for (int slot = 0; slot < kWidth; ++slot) {
      if (held_[slot] == points[0]) return slot;
    }
    const double* sources[kWidth + kLanes];
    for (int slot = 0; slot < kWidth + kLanes; ++slot) sources[slot] = &points[slot % kWidth];
    for (int slot = 0; slot < kWidth; slot += kLanes) compute(slot, gather(sources + slot, 0));
    for (int slot = 0; slot < kWidth; ++slot) held_[slot] = points[slot];
    return 0;
  }

 private:
  Points held_{};
};

class Planner {
 public:
  Planner(const DaviesProblem& problem, int term_limit, DaviesPlan& plan)
      : problem_(problem),
        plan_(plan),
        trace_(plan.start.trace),
        bound_limit_(term_limit < kMostBounds ? term_limit : kMostBounds),
        terms_left_(term_limit),
        variance_(problem.variance) {
    double mean = 0, largest = 0, least = 0;
    for (int k = 0; k < problem.count; ++k) {
      const double a = problem.weight[k];
      mean += a * problem.df[k];
      largest = a > largest ? a : largest;
      least = a < least ? a : least;
    }
    mean_ = mean;
    upper_ = {4.5, largest};
    lower_ = {-4.5, least};
  }

  void run(double accuracy, bool traced) {
    log_accuracy_ = std::log(accuracy);
    may_cut_corners_ = !traced && bound_limit_ > 1000;
    if (may_cut_corners_ && settle_distant_threshold(accuracy)) return;
    choose_grids(accuracy);
    trace_.bound_evaluations = out_of_bounds() ? bound_limit_ + 1 : bounds_;
    if (out_of_bounds()) plan_.start.fault = DaviesFault::no_grid_found;
  }

 private:
  struct Tail {
    double reach;   ///< the tilt, before it is kept clear of the pole
    double weight;  ///< the largest on this side, or 0

    Lanes tilt(Lanes value) const { return value / fma(Lanes(2 * weight), value, Lanes(1.0)); }
  };

  struct TruncationBounds {
    double variance;
    Lookahead lookahead{};
    double logarithms[kMaxLanes]{};
  };

  bool out_of_bounds() const { return bounds_ > bound_limit_; }

  /// One bound in place of the whole plan, where that must end in 0 or 1: find_cutoff stops within
  /// 1 / 0.9 of the distance at which the tail bound is met, however much smoothing is added.
  bool settle_distant_threshold(double accuracy) {
    const double distance = 0.9 * (problem_.centred_x - mean_);
    if (std::fabs(distance) < 2.5) return false;
    const Tail& tail = distance > 0 ? upper_ : lower_;
    const double most_smoothing =
        is_smoothable() ? 0.25 * accuracy * kPi * problem_.x * problem_.x : 0;
    const Lanes reach = fma(lane_numbers(), lane_numbers() * Lanes(4.0), Lanes(6.0));
    const Lanes u = tail.tilt(copysign(reach, Lanes(distance)));
    const TailBound bound = tail_bound(problem_, variance_ + most_smoothing, u);
    const Lanes log_beyond = fnma(u, Lanes(mean_ + distance) - bound.cutoff, bound.log_probability);
    if (!any(log_beyond < Lanes(log_accuracy_ + kLogHalf))) return false;
    plan_.start.cdf = distance > 0;
    return true;
  }

  bool is_smoothable() const {
    return problem_.x != 0 && (upper_.weight > 0.07 || lower_.weight < -0.07);
  }

  void choose_grids(double accuracy) {
    find_truncation(TruncationBounds{variance_}, log_accuracy_ + kLogHalf);
    if (is_smoothable()) smooth_if_it_shortens(accuracy);
    trace_.first_truncation = truncation_;

    double budget = 0.5 * accuracy, step;
    do {
      const double log_budget = plan_.grid_count == 0 ? log_accuracy_ + kLogHalf : std::log(budget);
      const double x = problem_.centred_x;
      const double room_above =
          find_cutoff(upper_, log_budget, [](double, double) { return false; }) - x;
      // Only the larger room sets the step. Unless another round will start from this one's reach,
      // the lower search can end as soon as it is known to hold x and to be the smaller.
      const bool is_last_round = truncation_ * room_above / (2 * kPi) <= 1.5 * coarse_terms(budget);
      const auto is_settled = [&](double near, double far) {
        return may_cut_corners_ &&
               (x < far || (is_last_round && near <= x && x - far <= room_above));
      };
      const double room_below =
          room_above < 0 ? -1 : x - find_cutoff(lower_, log_budget, is_settled);
      if (room_below < 0) {
        plan_.start.cdf = room_above < 0;
        plan_.grid_count = 0;
        return;
      }
      step = 2 * kPi / (room_above > room_below ? room_above : room_below);
    } while (split_off_coarse_grid(truncation_ / step, budget));
    if (plan_.start.fault != DaviesFault::none || out_of_bounds()) return;

    trace_.final_step = step;
    plan_.start.cdf = 0.5;
    if (can_afford(truncation_ / step)) add_grid(step, truncation_ / step, 0);
  }

  void smooth_if_it_shortens(double accuracy) {
    const double rate = smoothing_rate(problem_.x);
    if (rate == 0) return;
    const double smoothing = 0.25 * accuracy / rate;
    TruncationBounds bounds{variance_ + smoothing};
    const double u = truncation_;
    if (!(log_truncation(bounds, {u, u / 4, u / 2, u / 1.4}) < log_accuracy_ + std::log(0.2)))
      return;
    variance_ += smoothing;
    find_truncation(bounds, log_accuracy_ + 2 * kLogHalf);
    trace_.first_smoothing = std::sqrt(smoothing);
  }

  static double coarse_terms(double budget) { return 3 / std::sqrt(budget); }

  /// A long sum is split in two: what a convergence factor removes varies slowly in x, so a coarse
  /// grid will do for it, and what the factor leaves ends sooner.
  bool split_off_coarse_grid(double terms, double& budget) {
    const double coarse = coarse_terms(budget);
    if (!(terms > 1.5 * coarse) || out_of_bounds() || !can_afford(coarse)) return false;
    const double step = truncation_ / std::floor(coarse + 0.5);
    const double period = 2 * kPi / step;
    if (period <= std::fabs(problem_.x) || problem_.count == 0) return false;
    const double rate_below = smoothing_rate(problem_.x - period);
    const double rate_above = smoothing_rate(problem_.x + period);
    if (rate_below == 0 || rate_above == 0) return false;

    const double smoothing = 0.33 * budget / (1.1 * (rate_below + rate_above));
    add_grid(step, coarse, smoothing);
    variance_ += smoothing;
    find_truncation(TruncationBounds{variance_}, std::log(0.25 * 0.67 * budget));
    budget *= 0.75 * 0.67;
    return true;
  }

  bool can_afford(double terms) {
    if (terms <= terms_left_ && plan_.grid_count < DaviesPlan::kMaxGrids) return true;
    plan_.start.fault = DaviesFault::too_many_terms;
    return false;
  }

  void add_grid(double step, double terms, double taper) {
    const int count = static_cast<int>(terms < 2147483000 ? terms + 0.5 : 2147483000) + 1;
    plan_.grids[plan_.grid_count++] = {step, count, variance_, taper};
    terms_left_ -= terms;
    trace_.terms += count;
    trace_.integrations += 1;
  }

  /// Moves the truncation point to where its error just fits the budget: by factors of 4, then by
  /// ever smaller ones.
  void find_truncation(TruncationBounds bounds, double log_budget) {
    const auto fits = [&](const Lookahead::Points& u) {
      return log_truncation(bounds, u) <= log_budget;
    };
    double u = truncation_;
    if (fits({u / 4, u, u / 2, 4 * u})) {
      do {
        u /= 4;
      } while (fits({u / 4, u / 2, u / 1.4, u / 16}) && !out_of_bounds());
    } else {
      while (!fits({u, 4 * u, 16 * u, 64 * u}) && !out_of_bounds()) u *= 4;
    }
    if (fits({u / 2, u / 1.4, u / 2 / 1.4, u / 1.2})) u /= 2;
    if (fits({u / 1.4, u / 1.2, u / 1.4 / 1.2, u / 1.1})) u /= 1.4;
    if (fits({u / 1.2, u / 1.1, u / 1.2 / 1.1, u})) u /= 1.2;
    if (fits({u / 1.1, u, u, u})) u /= 1.1;
    truncation_ = u;
  }

  /// A point beyond which lies less than the budget: found by doubling, then bisected until it is
  /// within 1 / 0.9 of the distance of a point that is too near.
  template <class Settled>
  double find_cutoff(Tail& tail, double log_budget, Settled is_settled) {
    Lookahead lookahead;
    double log_probabilities[kMaxLanes], cutoffs[kMaxLanes];
    double near_reach = 0, far_reach = tail.reach, near = mean_, far = 0;
    const auto try_reach = [&](const Lookahead::Points& reaches) {
      ++bounds_;
      const int slot = lookahead.find(reaches, [&](int first, Lanes reach) {
        const TailBound bound = tail_bound(problem_, variance_, tail.tilt(reach));
        store(log_probabilities + first, bound.log_probability);
        store(cutoffs + first, bound.cutoff);
      });
      const bool too_near = log_probabilities[slot] > log_budget;
      (too_near ? near_reach : far_reach) = reaches[0];
      (too_near ? near : far) = cutoffs[slot];
      return !too_near;
    };
    while (!try_reach({far_reach, 2 * far_reach, 4 * far_reach, 8 * far_reach}) && !out_of_bounds())
      far_reach *= 2;
    // For a normal variable the ratio can be 9 / 10 exactly; rounding must not decide that tie.
    while ((near - mean_) / (far - mean_) < 0.9 - 1e-13 && !is_settled(near, far) &&
           !out_of_bounds()) {
      const double middle = (near_reach + far_reach) / 2, quarter = (near_reach + middle) / 2;
      try_reach({middle, quarter, (middle + far_reach) / 2, (near_reach + quarter) / 2});
    }
    tail.reach = far_reach;
    return far;
  }

  double log_truncation(TruncationBounds& bounds, const Lookahead::Points& points) {
    ++bounds_;
    return bounds.logarithms[bounds.lookahead.find(points, [&](int first, Lanes u) {
      store(bounds.logarithms + first, log_truncation_bound(problem_, bounds.variance, u));
    })];
  }

  double smoothing_rate(double x) {
    ++bounds_;
    return smoothing_error_rate(problem_, x);
  }

  const DaviesProblem& problem_;
  DaviesPlan& plan_;
  DaviesTrace& trace_;
  const int bound_limit_;
  int bounds_ = 0;
  bool may_cut_corners_ = false;  ///< those that change the count of bounds, and nothing else
  double terms_left_;
  double variance_;
  double mean_, log_accuracy_;
  double truncation_ = 16;
  Tail upper_, lower_;
};

}  // namespace

template <VectorLevel level>
void DaviesPlanKernel<level>::run(const DaviesProblem& problem, double accuracy, int term_limit,
                                  bool traced, DaviesPlan& plan) {
  Planner(problem, term_limit, plan).run(accuracy, traced);
}

template struct DaviesPlanKernel<kLevel>;

}  // namespace mixsim
