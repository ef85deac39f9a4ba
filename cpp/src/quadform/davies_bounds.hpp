// The three error bounds of Davies (1980). For kernels only.
#pragma once

#include <cmath>

#include "base/lanes.hpp"
#include "quadform/davies_kernel.hpp"

namespace mixsim {
namespace {

/// For a whole exponent.
inline Lanes power(Lanes base, double exponent) {
  Lanes result(1.0);
  for (auto bits = static_cast<unsigned>(exponent); bits > 0; bits >>= 1, base *= base) {
    if (bits & 1) result *= base;
  }
  return result;
}

/// P(X is beyond `cutoff`) <= exp(log_probability)
struct TailBound {
  Lanes log_probability;
  Lanes cutoff;  ///< centred, like DaviesProblem::centred_x
};

/// Chernoff's bound at each tilt u: exp(K(u) - u K'(u)) beyond K'(u), K the cumulant function.
inline TailBound tail_bound(const DaviesProblem& problem, double variance, Lanes u) {
  const Lanes one(1.0), twice_u = u + u;
  Lanes central(0.0), noncentral(0.0), shift(0.0), product(1.0), logarithm(0.0);
  int factors = 0;
  for (int k = 0; k < problem.count; ++k) {
    const Lanes y = fnma(twice_u, Lanes(problem.weight[k]), one), inverse = one / y;
    const Lanes pull = Lanes(problem.linear2[k]) * inverse;
    central = fma(Lanes(problem.df[k] * problem.weight[k]), inverse, central);
    noncentral = fma(pull, inverse, noncentral);
    shift += pull;
    if (problem.df[k] != 1) {
      logarithm = fma(Lanes(problem.df[k]), log_of_positive(y), logarithm);
      continue;
    }
    product *= y;
    if (++factors % 4 == 0 && any((product > Lanes(1e100)) | (product < Lanes(1e-100)))) {
      logarithm += log_of_positive(product);
      product = one;
    }
  }
  if (factors > 0) logarithm += log_of_positive(product);
  const Lanes normal = Lanes(variance) * u;
  return {Lanes(-0.5) * (fma(twice_u, fma(twice_u, noncentral, central), normal * u) + logarithm),
          fma(twice_u, noncentral + shift, central + normal)};
}

/// The logarithm of a bound on the error of ending the Fourier integral at each u.
///
/// With x_k = (2 u a_k)^2, |phi(u)|^-4 = exp(decay) prod (1 + x_k)^df_k. Davies has three bounds,
/// each from one way that phi falls beyond u; they are compared to the power -4.
inline Lanes log_truncation_bound(const DaviesProblem& problem, double variance, Lanes u) {
  const Lanes one(1.0), u2 = u * u, four_u2 = Lanes(4.0) * u2;
  Lanes noncentral(0.0), steep_df(0.0), modulus(1.0), asymptote(1.0);
  for (int k = 0; k < problem.count; ++k) {
    const double df = problem.df[k];
    const Lanes x = four_u2 * Lanes(problem.weight[k] * problem.weight[k]), factor = one + x;
    const Mask steep = x > one;
    noncentral += Lanes(problem.linear2[k]) / factor;
    steep_df += select(steep, Lanes(df), Lanes(0.0));
    modulus *= df == 1 ? factor : power(factor, df);
    asymptote *= df == 1 ? select(steep, x, factor) : power(select(steep, x, factor), df);
  }
  // A product that overflows gives a bound far below any accuracy.
  modulus = min(modulus, Lanes(1e200));
  asymptote = min(asymptote, Lanes(1e200));
  const Lanes normal = Lanes(variance) * u2;
  const auto fourth_power = [](Lanes value) { return (value * value) * (value * value); };

  const Lanes by_steep_terms = asymptote * fourth_power(Lanes(0.5) * steep_df);
  const Lanes by_normal_part = modulus * fourth_power(min(Lanes(0.5) * normal, Lanes(1e10)));
  Lanes best = max(by_steep_terms, by_normal_part);
  if (const Lanes by_modulus = modulus * fourth_power(Lanes(0.4)); any(best < by_modulus)) {
    const Mask has_fallen = Lanes(2.0) * normal + log_of_positive(modulus) > one;
    best = max(best, select(has_fallen, by_modulus, Lanes(0.0)));
  }
  const Lanes decay = Lanes(2.0) * fma(four_u2, noncentral, normal);
  const Lanes logarithm = Lanes(-0.25) * (decay + log_of_positive(fourth_power(Lanes(kPi)) * best));
  return select(best > Lanes(1e-300), logarithm, Lanes(0.0));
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
