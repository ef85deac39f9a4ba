#include "quadform/saddle.hpp"

#include <algorithm>
#include <limits>

namespace mixsim {
namespace {

/// -log(1 - u) - u for |u| <= 1/2, from the series of 2 atanh(u / (2 - u)).
double log_remainder(double u) {
  const double ratio = u / (2 - u);
  double sum = u * ratio;
  double power = 2 * ratio;
  for (int order = 3; std::abs(power) > 1e-17 * sum; order += 2) {
    power *= ratio * ratio;
    sum += power / order;
  }
  return sum;
}

/// side x, less the means of the centred terms.
double centred_point(const Saddle& saddle, DoubleDouble x) {
  const QuadraticForm& form = saddle.form;
  for (std::size_t k = 0; k < form.weights.size(); ++k) {
    if (!saddle.is_centred(k)) continue;
    x = x - exact_product(form.weights[k], form.noncentrality[k]) -
        exact_product(form.weights[k], form.df[k]);
  }
  return saddle.side * x.high;
}

/// c times the derivative of the log integrand is rise - fall, each a sum of positive parts.
/// As log(gap) grows, rise / c shrinks at rise_rate / c and fall / c grows at fall_rate / c.
struct Balance {
  double rise = 0, fall = 0, rise_rate = 0, fall_rate = 0;
};

/// Also sets the drift. `top_padding` is added to half the df of the largest weight.
Balance weigh(Saddle& saddle, DoubleDouble x, double top_padding) {
  const QuadraticForm& form = saddle.form;
  const double scale = saddle.scale();
  const double share = saddle.gap / scale;
  const double spread = form.sigma / (2 * scale);
  const double top_slope = saddle.top / saddle.gap;

  Balance balance;
  balance.rise = spread * spread + top_padding * top_slope;
  balance.rise_rate = (spread * spread + top_padding * top_slope * top_slope) * share;
  balance.fall = 1;
  balance.fall_rate = share;
  saddle.drift = spread * form.sigma / 2;
  bool any_centred = false;
  for (std::size_t k = 0; k < form.weights.size(); ++k) {
    const auto [slope, half_df, half_nc] = saddle.term(k);
    const double rate = (half_df + 2 * half_nc) * slope * (slope * share);
    if (saddle.is_centred(k)) {
      const double beyond_mean =
          saddle.weight(k) * slope * (half_df + form.noncentrality[k] / 2 * (2 + slope));
      saddle.drift += beyond_mean;
      balance.rise += beyond_mean / scale;
      balance.rise_rate += rate;
      any_centred = true;
    } else {
      const double pull = (half_df + half_nc) * slope;
      const double rising = slope > 0;
      balance.rise += rising * pull;
      balance.fall -= (1 - rising) * pull;
      balance.rise_rate += rising * rate;
      balance.fall_rate += (1 - rising) * rate;
    }
  }
  const double point = any_centred ? centred_point(saddle, x) : saddle.side * x.high;
  saddle.drift -= point / 2;
  (point > 0 ? balance.fall : balance.rise) += std::abs(point) / (2 * scale);
  return balance;
}

double exponent_at(const Saddle& saddle, DoubleDouble x) {
  const QuadraticForm& form = saddle.form;
  const std::size_t count = form.weights.size();
  const double scale = saddle.scale();
  const double spread = form.sigma / (2 * scale);
  double sum = spread * spread / 2 - centred_point(saddle, x) / (2 * scale);
  double product = 1;  // terms of equal df share one logarithm
  for (std::size_t k = 0; k < count; ++k) {
    const double half_df = form.df[k] / 2;
    const double clearance = saddle.clearance(k);
    const double shift = form.noncentrality[k] / 2 * (saddle.weight(k) / clearance);
    if (saddle.is_centred(k)) {
      const double u = saddle.weight(k) / scale;
      sum += half_df * log_remainder(u) + shift * u;
    } else if (const double ratio = scale / clearance; ratio > 1e-150) {
      sum += shift;
      product *= ratio;
    } else {
      sum += shift + half_df * (std::log(scale) - std::log(clearance));
    }
    if (k + 1 == count || form.df[k + 1] != form.df[k] || product < 1e-150 || product > 1e150) {
      sum += half_df * std::log(product);
      product = 1;
    }
  }
  return sum;
}

}  // namespace

Saddle find_saddle(const QuadraticForm& form, double side, DoubleDouble x, double excess,
                   double deviation) {
  Saddle saddle{form, side, 0, 0, 0, 0, 0};
  // A branch point of small df repels the saddle too weakly; the contour keeps away as from df 1.
  double top_padding = 0;
  for (std::size_t k = 0; k < form.weights.size(); ++k) {
    if (saddle.weight(k) <= saddle.top) continue;
    saddle.top = saddle.weight(k);
    top_padding = std::max(0.0, (1 - form.df[k]) / 2);
  }

  // Nearer to the branch point than `closest`, the exponent changes by less than its rounding.
  // With a scale below `overflow`, the exponent is beyond the range of a double.
  const double closest = std::max(saddle.top * 0x1p-200, std::numeric_limits<double>::min());
  const double overflow = std::max(side * x.high / 0x1p1023, form.sigma / 0x1p512);
  const double least = std::max(closest, overflow > saddle.top ? overflow : 0);
  double low = least, high = 0x1p1000;

  // Start from the saddle of the normal law with the same mean and variance.
  const double z = std::clamp(excess / deviation, -1e150, 1e150);
  const double root = std::abs(z) + std::sqrt(z * z + 4);
  saddle.gap = std::clamp(z > 0 ? deviation / root : deviation * root / 4, low, high);

  // Newton's method for log(rise / fall) in log(gap), which is near linear in every limit.
  for (double longest_step = 4;; longest_step *= 2) {
    const Balance balance = weigh(saddle, x, top_padding);
    saddle.width =
        std::sqrt(saddle.gap / saddle.scale()) / std::sqrt(balance.rise_rate + balance.fall_rate);
    if (std::abs(balance.rise - balance.fall) * saddle.width < 0.2) break;
    (balance.rise > balance.fall ? low : high) = saddle.gap;
    if (high <= low * (1 + 1e-14)) break;
    const double step = std::log(balance.rise / balance.fall) /
                        (balance.rise_rate / balance.rise + balance.fall_rate / balance.fall);
    if (std::abs(step) < 1e-14) break;
    const double next = saddle.gap * std::exp(std::clamp(step, -longest_step, longest_step));
    const bool trusted = next > low && next < high && longest_step < 0x1p20;
    saddle.gap = trusted ? next : std::sqrt(low) * std::sqrt(high);
  }
  const bool overflows = least == overflow && high <= least * (1 + 1e-13);
  saddle.exponent = overflows ? -std::numeric_limits<double>::infinity() : exponent_at(saddle, x);
  return saddle;
}

}  // namespace mixsim
