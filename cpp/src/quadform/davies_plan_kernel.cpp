// Chooses the grids of Davies' sum. The accuracy is a budget, shared among three errors: aliasing
// (from the step), truncation (from the last node) and smoothing (from a convergence factor).
#include <cmath>

#include "quadform/davies_bounds.hpp"
#include "quadform/davies_kernel.hpp"

namespace mixsim {
namespace {

// A search that is still running after this many bounds is not going to end.
constexpr int kMostBounds = 20000;

template <bool kAllDfOne>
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
    if (!traced && bound_limit_ > 1000 && settle_distant_threshold(accuracy)) return;
    choose_grids(accuracy);
    trace_.bound_evaluations = out_of_bounds() ? bound_limit_ + 1 : bounds_;
    if (out_of_bounds()) plan_.start.fault = DaviesFault::no_grid_found;
  }

 private:
  struct Tail {
    double reach;   ///< the tilt, before it is kept clear of the pole
    double weight;  ///< the largest on this side, or 0

    double tilt(double value) const { return value / (1 + 2 * weight * value); }
  };

  bool out_of_bounds() const { return bounds_ > bound_limit_; }

  /// One bound in place of the whole plan, where that must end in 0 or 1: find_cutoff stops within
  /// 1 / 0.9 of the distance at which the tail bound is met, however much smoothing is added.
  bool settle_distant_threshold(double accuracy) {
    const double distance = 0.9 * (problem_.centred_x - mean_);
    if (std::fabs(distance) < 3) return false;
    const Tail& tail = distance > 0 ? upper_ : lower_;
    const double most_smoothing =
        is_smoothable() ? 0.25 * accuracy * kPi * problem_.x * problem_.x : 0;
    const double u = tail.tilt(std::copysign(std::fabs(distance) < 4 ? 8.0 : 10.0, distance));
    const TailBound bound = tail_bound<kAllDfOne>(problem_, variance_ + most_smoothing, u);
    if (!(bound.log_probability - u * (mean_ + distance - bound.cutoff) < std::log(accuracy / 2))) {
      return false;
    }
    plan_.start.cdf = distance > 0;
    return true;
  }

  bool is_smoothable() const {
    return problem_.x != 0 && (upper_.weight > 0.07 || lower_.weight < -0.07);
  }

  void choose_grids(double accuracy) {
    find_truncation(0.5 * accuracy);
    if (is_smoothable()) smooth_if_it_shortens(accuracy);
    trace_.first_truncation = truncation_;

    double budget = 0.5 * accuracy, step;
    do {
      const double log_budget = std::log(budget);
      const double room_above = find_cutoff(upper_, log_budget) - problem_.centred_x;
      const double room_below =
          room_above < 0 ? -1 : problem_.centred_x - find_cutoff(lower_, log_budget);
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
    if (!may_truncate(truncation_, variance_ + smoothing, std::log(0.2 * accuracy))) return;
    variance_ += smoothing;
    find_truncation(0.25 * accuracy);
    trace_.first_smoothing = std::sqrt(smoothing);
  }

  /// A long sum is split in two: what a convergence factor removes varies slowly in x, so a coarse
  /// grid will do for it, and what the factor leaves ends sooner.
  bool split_off_coarse_grid(double terms, double& budget) {
    const double coarse_terms = 3 / std::sqrt(budget);
    if (!(terms > 1.5 * coarse_terms) || out_of_bounds() || !can_afford(coarse_terms)) return false;
    const double step = truncation_ / std::floor(coarse_terms + 0.5);
    const double period = 2 * kPi / step;
    if (period <= std::fabs(problem_.x) || problem_.count == 0) return false;
    const double rate_below = smoothing_rate(problem_.x - period);
    const double rate_above = smoothing_rate(problem_.x + period);
    if (rate_below == 0 || rate_above == 0) return false;

    const double smoothing = 0.33 * budget / (1.1 * (rate_below + rate_above));
    add_grid(step, coarse_terms, smoothing);
    variance_ += smoothing;
    find_truncation(0.25 * 0.67 * budget);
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
  void find_truncation(double budget) {
    const double log_budget = std::log(budget);
    const auto fits = [&](double u) { return may_truncate(u, variance_, log_budget); };
    if (fits(truncation_ / 4)) {
      do {
        truncation_ /= 4;
      } while (fits(truncation_ / 4) && !out_of_bounds());
    } else {
      while (!fits(truncation_) && !out_of_bounds()) truncation_ *= 4;
    }
    for (const double factor : {2.0, 1.4, 1.2, 1.1}) {
      if (fits(truncation_ / factor)) truncation_ /= factor;
    }
  }

  /// A point beyond which lies less than the budget: found by doubling, then bisected until it is
  /// within 1 / 0.9 of the distance of a point that is too near.
  double find_cutoff(Tail& tail, double log_budget) {
    double near_reach = 0, near = mean_, far = 0;
    const auto try_reach = [&](double reach) {
      ++bounds_;
      const TailBound bound = tail_bound<kAllDfOne>(problem_, variance_, tail.tilt(reach));
      const bool too_near = bound.log_probability > log_budget;
      (too_near ? near_reach : tail.reach) = reach;
      (too_near ? near : far) = bound.cutoff;
      return !too_near;
    };
    while (!try_reach(tail.reach) && !out_of_bounds()) tail.reach *= 2;
    while ((near - mean_) / (far - mean_) < 0.9 && !out_of_bounds()) {
      try_reach((near_reach + tail.reach) / 2);
    }
    return far;
  }

  bool may_truncate(double u, double variance, double log_budget) {
    ++bounds_;
    return log_truncation_bound<kAllDfOne>(problem_, variance, u) <= log_budget;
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
  double terms_left_;
  double variance_;
  double mean_;
  double truncation_ = 16;
  Tail upper_, lower_;
};

}  // namespace

template <VectorLevel level>
void DaviesPlanKernel<level>::run(const DaviesProblem& problem, double accuracy, int term_limit,
                                  bool traced, DaviesPlan& plan) {
  if (problem.all_df_one) {
    Planner<true>(problem, term_limit, plan).run(accuracy, traced);
  } else {
    Planner<false>(problem, term_limit, plan).run(accuracy, traced);
  }
}

template struct DaviesPlanKernel<kLevel>;

}  // namespace mixsim
