// Newton's method on the logarithm of the smaller tail, inside a bracket.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "mixsim/base/interrupt.hpp"
#include "quadform/inversion.hpp"

namespace mixsim {
namespace {

constexpr double kSmallest = std::numeric_limits<double>::denorm_min();

/// The double with as many doubles between it and `low` as between it and `high`.
double middle(double low, double high) {
  if (low < 0 && high > 0) return 0;
  const double sizes[2] = {std::abs(low), std::abs(high)};
  std::uint64_t bits[2];
  std::memcpy(bits, sizes, sizeof bits);
  bits[0] = (bits[0] + bits[1]) / 2;
  double size;
  std::memcpy(&size, bits, sizeof size);
  return low < 0 ? -size : size;
}

/// A guess from two moments: the normal law, or on a half line Wilson and Hilferty's (1931).
double first_guess(const QuadraticForm& form, double side, double log_probability, bool half_line) {
  const double t = std::sqrt(-2 * log_probability);  // Abramowitz and Stegun, 26.2.22
  const double z = t - (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t));
  const double centre = mean(form).high;
  const double deviation = standard_deviation(form);
  if (!half_line) return centre + side * std::max(z - 1e-3, 0.0) * deviation;
  const double spread = deviation / (3 * centre);
  const double root = std::max(1 - spread * spread + side * z * spread, 0.1);
  return centre * root * root * root;
}

/// The point beyond which, on this side, lies the given probability.
double quantile(const QuadraticForm& form, double side, double probability) {
  if (!(probability >= 0 && probability <= 1)) return std::numeric_limits<double>::quiet_NaN();
  if (probability > 0.5) return quantile(form, -side, 1 - probability);
  const Support range = support(form);
  const double end = side > 0 ? range.upper : range.lower;
  if (probability == 0 || range.lower == range.upper) return end;

  const double target = std::log(probability);
  double low = range.lower, high = range.upper;
  double x = first_guess(form, side, target, low == 0 || high == 0);
  if (!(x > low && x < high)) x = middle(low, high);
  double last_x = x, last_miss = 0;
  for (int iteration = 1;; ++iteration) {
    const auto [tails, lower_log_hazard, upper_log_hazard] = tails_and_hazards(form, x);
    const double log_hazard = side > 0 ? upper_log_hazard : lower_log_hazard;
    const double miss = (side > 0 ? tails.upper : tails.lower) - target;
    (side * miss > 0 ? low : high) = x;

    double step = side * miss * std::exp(-log_hazard);
    if (std::isnan(log_hazard)) step = miss * (x - last_x) / (last_miss - miss);
    // Near 0 a tail goes as a power of x.
    const bool near_zero = end == 0 || (low >= 0 && high > 100 * low && !std::isinf(high)) ||
                           (high <= 0 && low < 100 * high && !std::isinf(low));
    double next = x + step;
    if (near_zero && x != 0) {
      next = std::copysign(std::max(std::abs(x) * std::exp(step / x), kSmallest), x);
    }
    const bool inside = next > low && next < high;
    if (std::abs(miss) < 1e-8 && std::abs(step) < 1e-8 * std::abs(x)) return inside ? next : x;
    if (std::abs(miss) < 1e-14 || (x == 0 && std::abs(miss) < 1e-12)) return x;
    if (iteration > 8 && iteration % 2 == 0) {
      next = middle(low, high);
    } else if (!inside) {
      next = next == x && step != 0 ? std::nextafter(x, x == low ? high : low) : middle(low, high);
    }
    if (next == low || next == high) {  // no double lies between them
      if (std::isinf(low) || std::isinf(high)) return std::isinf(low) ? low : high;
      return low == 0 || high == 0 ? 0 : high;
    }
    last_x = x;
    last_miss = miss;
    x = next;
    if (iteration % 8 == 0) check_interrupt();
  }
}

}  // namespace

double lower_quantile(const QuadraticForm& form, double probability) {
  return quantile(form, -1, probability);
}

double upper_quantile(const QuadraticForm& form, double probability) {
  return quantile(form, 1, probability);
}

}  // namespace mixsim
