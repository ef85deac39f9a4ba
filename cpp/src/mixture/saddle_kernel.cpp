// Barndorff-Nielsen's (1986) saddlepoint formula for both chances of a pair, with lanes across
// pairs.
//
// Under the first component, L = log(f_second / f_first) has the cumulant function
//     2 K(t) = t log_determinant - sum_k (df log y_k + t (1 - t) distance_k / y_k),
// where y_k = 1 + t excess_k. Under the second it has K(t + 1), so one root of K'(t) = log_odds
// serves both tails.
#include "mixture/saddle_kernel.hpp"

#include <cmath>

#include "base/lanes.hpp"

namespace mixsim {
namespace {

constexpr int kMostSteps = 60;
// A root beyond this lies at infinity: one component wins everywhere.
constexpr double kFarthestSaddle = 1e7;

/// Keeps a NaN, which tells the caller to compute the pair exactly; xsimd's min may drop it.
Lanes at_most(Lanes value, double limit) {
  return select(value > Lanes(limit), Lanes(limit), value);
}

class Saddle {
 public:
  Saddle(const PairArrays& table, const Scaling& scaling, std::size_t first)
      : table_(table),
        first_(first),
        distance_scale_(1 / scaling.common),
        log_determinant_(load(table.log_determinant + first)),
        log_odds_(load(table.log_odds + first)) {
    if (!scaling.frozen) return;
    double first_extra[kLanes], second_extra[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      const Pair pair = table.pairs[first + lane < table.count ? first + lane : first];
      first_extra[lane] = scaling.extra(pair.first);
      second_extra[lane] = scaling.extra(pair.second);
    }
    ratio_scale_ = load(first_extra) / load(second_extra);
    distance_scale_ /= load(second_extra);
    log_determinant_ = fma(Lanes(table.features), log(ratio_scale_), log_determinant_);
  }

  /// Newton's method, kept inside a bracket that starts at the poles.
  void solve(Lanes start) {
    const Lanes one(1.0), half(0.5);
    Lanes largest(0.5 / kFarthestSaddle), least(-0.5 / kFarthestSaddle);
    for (int k = 0; k < table_.terms; ++k) {
      largest = max(largest, excess(k));
      least = min(least, excess(k));
    }
    Lanes low = -one / largest, high = -one / least;
    t_ = select((start > low) & (start < high) & (abs(start) < Lanes(100.0)), start, half);
    for (int step = 0;; ++step) {
      differentiate();
      const Lanes miss = slope_ - log_odds_;
      const Mask moving =
          (miss * miss > Lanes(1e-13) * curvature_) & (abs(t_) < Lanes(kFarthestSaddle));
      if (!any(moving) || step == kMostSteps) return;
      high = select(miss > Lanes(0.0), t_, high);
      low = select(miss > Lanes(0.0), low, t_);
      const Lanes newton = t_ - miss / curvature_;
      t_ =
          select(moving, select((newton > low) & (newton < high), newton, half * (low + high)), t_);
    }
  }

  Lanes root() const { return t_; }

  Lanes overlap() const {
    const Lanes one(1.0), df(table_.df);
    Lanes log_product(0.0), product(1.0), noncentral(0.0), third(0.0);
    for (int k = 0; k < table_.terms; ++k) {
      const Lanes a = excess(k), y = fma(t_, a, one), inverse = one / y, lean = a * inverse;
      const Lanes pull = distance(k) * inverse;
      noncentral += pull;
      third -= lean * fma(df * lean, lean, Lanes(3.0) * pull * (a + one) * inverse * inverse);
      product *= y;
      if (k % 8 == 7 || k + 1 == table_.terms) {
        log_product += log_of_positive(product);
        product = one;
      }
    }
    const Lanes cumulant =
        Lanes(0.5) * (t_ * (log_determinant_ - (one - t_) * noncentral) - df * log_product);
    const Lanes deviation = sqrt(curvature_), skewness = third / (curvature_ * deviation);
    const auto normal_score = [&](Lanes t) {
      const Lanes w = copysign(sqrt(max(Lanes(2.0) * fms(t, slope_, cumulant), Lanes(0.0))), t);
      const Lanes u = t * deviation;
      return select(abs(u) > Lanes(1e-3),
                    select(abs(w) > Lanes(0.0), w + log_of_positive(u / w) / w, Lanes(NAN)),
                    u + skewness / Lanes(6.0));
    };
    const auto upper_tail = [](Lanes score) {
      return Lanes(0.5) * erfc(at_most(score, 36) * Lanes(0.7071067811865476));
    };
    const Lanes sum = upper_tail(normal_score(t_)) + upper_tail(-normal_score(t_ - one));
    return select((abs(t_) < Lanes(kFarthestSaddle)) & (curvature_ > Lanes(1e-200)),
                  at_most(sum, 1), one);
  }

 private:
  Lanes excess(int k) const {
    return fms(load(table_.ratio + k * table_.stride + first_), ratio_scale_, Lanes(1.0));
  }

  Lanes distance(int k) const {
    return min(load(table_.distance + k * table_.stride + first_) * distance_scale_,
               Lanes(kLargestContrast));
  }

  void differentiate() {
    const Lanes one(1.0), df(table_.df), linear = fnma(Lanes(2.0), t_, one), t2 = t_ * t_;
    Lanes slope(0.0), central(0.0), noncentral(0.0);
    for (int k = 0; k < table_.terms; ++k) {
      const Lanes a = excess(k), inverse = one / fma(t_, a, one), lean = a * inverse;
      const Lanes pull = distance(k) * inverse * inverse;
      slope += fma(pull, fnma(a, t2, linear), df * lean);
      central = fma(lean, lean, central);
      noncentral = fma(pull, inverse + lean, noncentral);
    }
    slope_ = Lanes(0.5) * (log_determinant_ - slope);
    curvature_ = fma(Lanes(0.5) * df, central, noncentral);
  }

  const PairArrays& table_;
  std::size_t first_;
  Lanes ratio_scale_ = Lanes(1.0), distance_scale_, log_determinant_, log_odds_;
  Lanes t_, slope_, curvature_;
};

}  // namespace

template <VectorLevel level>
void SaddleKernel<level>::run(const PairArrays& table, const Scaling& scaling, std::size_t first,
                              double* saddles, double* overlaps) {
  for (std::size_t at = first; at < first + kMaxLanes && at < table.count; at += kLanes) {
    Saddle saddle(table, scaling, at);
    saddle.solve(load(saddles + at));
    store(saddles + at, saddle.root());
    store(overlaps + at, saddle.overlap());
  }
}

template struct SaddleKernel<kLevel>;

}  // namespace mixsim
