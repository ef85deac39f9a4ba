// The three error bounds of Davies (1980), with lanes across terms. For kernels only.
#pragma once

#include <cmath>

#include "base/lanes.hpp"
#include "quadform/davies_kernel.hpp"

namespace mixsim {
namespace {

constexpr double kPi = 3.14159265358979323846;

/// The product of factor^df, as factor() exp(exponent()). With every df 1 that takes no logarithm.
template <bool kAllDfOne>
class PowerProduct {
 public:
  void multiply(Lanes factor, Lanes df) {
    if constexpr (kAllDfOne) {
      product_ *= factor;
      // The product across eight lanes must stay finite as well.
      if (!any((product_ > Lanes(1e30)) | (product_ < Lanes(1e-30)))) return;
      exponent_ += sum_lanes(log(product_));
      product_ = Lanes(1.0);
    } else {
      logs_ = fma(df, log(factor), logs_);
    }
  }

  double factor() const { return kAllDfOne ? multiply_lanes(product_) : 1; }
  double exponent() const { return kAllDfOne ? exponent_ : sum_lanes(logs_); }
  double logarithm() const { return kAllDfOne ? exponent_ + std::log(factor()) : exponent(); }

 private:
  Lanes product_{1.0}, logs_{0.0};
  double exponent_ = 0;
};

/// P(X is beyond `cutoff`) <= exp(log_probability)
struct TailBound {
  double log_probability;
  double cutoff;  ///< centred, like DaviesProblem::centred_x
};

/// Chernoff's bound at tilt u: exp(K(u) - u K'(u)) beyond K'(u), K the cumulant function.
template <bool kAllDfOne>
TailBound tail_bound(const DaviesProblem& problem, double variance, double u) {
  const Lanes one(1.0), twice_u(2 * u);
  Lanes exponent(0.0), cutoff(0.0);
  PowerProduct<kAllDfOne> determinant;
  for (int k = 0; k < problem.count; k += kLanes) {
    const Lanes a = load(problem.weight + k), df = load(problem.df + k);
    const Lanes y = fnma(twice_u, a, one), inverse = one / y;
    const Lanes central = df * a * inverse;
    const Lanes noncentral = twice_u * load(problem.linear2 + k) * inverse * inverse;
    exponent = fma(twice_u, noncentral + central, exponent);
    cutoff += fma(noncentral, one + y, central);
    determinant.multiply(y, df);
  }
  return {-0.5 * (u * u * variance + sum_lanes(exponent) + determinant.logarithm()),
          u * variance + sum_lanes(cutoff)};
}

/// The logarithm of a bound on the error of ending the Fourier integral at u.
///
/// With x_k = (2 u a_k)^2, |phi(u)|^-4 = exp(decay) prod (1 + x_k)^df_k. The error is at most
/// |phi(u)| / pi times the least of three factors, each from one way that phi falls beyond u.
template <bool kAllDfOne>
double log_truncation_bound(const DaviesProblem& problem, double variance, double u) {
  const Lanes one(1.0), four_u2(4 * u * u);
  Lanes noncentral(0.0), steep_df(0.0);
  PowerProduct<kAllDfOne> modulus, steep_share;
  for (int k = 0; k < problem.count; k += kLanes) {
    const Lanes a = load(problem.weight + k), df = load(problem.df + k);
    const Lanes x = four_u2 * a * a, inverse = one / (one + x);
    const Mask steep = x > one;
    noncentral = fma(load(problem.linear2 + k), inverse, noncentral);
    steep_df += select(steep, df, Lanes(0.0));
    modulus.multiply(one + x, df);
    steep_share.multiply(select(steep, x * inverse, one), df);
  }
  const double normal = variance * u * u;
  const double decay = 8 * u * u * sum_lanes(noncentral) + 2 * normal;
  const auto fourth_power = [](double value) { return (value * value) * (value * value); };

  // Each candidate is a factor to the power -4.
  double best = fourth_power(sum_lanes(steep_df) / 2) * steep_share.factor();
  if (const double exponent = steep_share.exponent(); exponent != 0) best *= std::exp(exponent);
  const double by_normal_part = fourth_power(normal / 2);
  best = by_normal_part > best ? by_normal_part : best;
  if (best < fourth_power(0.4) && 2 * normal + modulus.logarithm() > 1) best = fourth_power(0.4);
  return -0.25 *
         (decay + modulus.exponent() + std::log(fourth_power(kPi) * best * modulus.factor()));
}

/// Adding N(0, tau^2) to X changes its distribution function at x by at most tau^2 times this.
/// Zero if there is no useful bound.
///
/// Terms of the sign of x, smallest first, move the singular point towards x by their means, until
/// one is too wide for the gap that it leaves. That term and the larger ones cost a power of two.
inline double smoothing_error_rate(const DaviesProblem& problem, double x) {
  constexpr double kWidthPerWeight = 1 / 0.0866;  // 8 / log 2, to Davies' digits
  const double side = x > 0 ? 1 : -1;
  const auto gap_after = [&](double widest) {
    Lanes means(0.0);
    for (int k = 0; k < problem.count; k += kLanes) {
      const Lanes a = Lanes(side) * load(problem.weight + k);
      const Lanes mean = fma(a, load(problem.df + k), load(problem.linear2 + k) / a);
      means += select((a > Lanes(0.0)) & (a <= Lanes(widest)), mean, Lanes(0.0));
    }
    return std::fabs(x) - sum_lanes(means);
  };

  // The gap falls as the weights rise, so each trial rules out one side and no sort is needed.
  double gap = std::fabs(x), passed = 0, stop = INFINITY;
  int stop_index = 0;
  for (int stride = 1 << (31 - __builtin_clz(problem.count)); stride > 0; stride /= 2) {
    for (int k = stride - 1; k < problem.count; k += 2 * stride) {
      const double a = side * problem.weight[k];
      if (a <= passed || a >= stop) continue;
      if (const double left = gap_after(a); left > kWidthPerWeight * a) {
        gap = left;
        passed = a;
      } else {
        stop = a;
        stop_index = k;
      }
    }
  }
  if (stop == INFINITY) return 1 / (kPi * gap * gap);

  double exponent = 0;
  for (int k = 0; k < problem.count; ++k) {
    const double a = side * problem.weight[k];
    const bool counts = a >= stop || -a > stop || (-a == stop && k < stop_index);
    exponent += counts ? problem.df[k] + problem.linear2[k] / (a * a) : 0;
  }
  if (gap > kWidthPerWeight * stop) {
    exponent -= gap / stop - kWidthPerWeight;
    gap = kWidthPerWeight * stop;
  }
  return exponent > 100 ? 0 : std::exp2(exponent / 4) / (kPi * gap * gap);
}

}  // namespace
}  // namespace mixsim
