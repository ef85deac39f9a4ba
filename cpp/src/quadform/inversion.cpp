// Tails and density: the special cases, the choice of tail, and the repair of cancellation.
#include "quadform/inversion.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "mixsim/base/interrupt.hpp"
#include "quadform/contour.hpp"
#include "quadform/saddle.hpp"

namespace mixsim {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kLogTwo = 0.69314718055994531;
constexpr double kLogRootTwoPi = 0.91893853320467274;

// From this size of the logarithm on, the saddle-point approximation gives all but its last digits.
constexpr double kHugeExponent = 1e13;
constexpr double kMostCancellation = 500;
constexpr double kFaintMass = 0.02;

/// log(1 - exp(a))
double log_complement(double a) {
  return a > -kLogTwo ? std::log(-std::expm1(a)) : std::log1p(-std::exp(a));
}

/// The form without zero weights and x, both times 2^power.
struct Rescaled {
  QuadraticForm form;
  DoubleDouble x;
  int power;
};

/// Returns nothing if there is no zero weight, and room enough above and below all sizes.
std::optional<Rescaled> rescale(const QuadraticForm& form, DoubleDouble x) {
  double largest = std::max(form.sigma, std::abs(x.high));
  double smallest = std::min(form.sigma > 0 ? form.sigma : 1, x.high != 0 ? std::abs(x.high) : 1);
  for (const double weight : form.weights) {
    largest = std::max(largest, std::abs(weight));
    smallest = std::min(smallest, std::abs(weight));
  }
  if (smallest > 0x1p-400 && largest < 0x1p600) return std::nullopt;

  double mass = 1;
  for (std::size_t k = 0; k < form.df.size(); ++k) mass += form.df[k] + form.noncentrality[k];
  const int power = 980 - std::ilogb(largest) - std::ilogb(mass);
  const auto scaled = [power](double value) {
    const double least = value == 0 ? 0 : 0x1p-1000;
    return std::copysign(std::max(std::ldexp(std::abs(value), power), least), value);
  };
  Rescaled result{
      {{}, {}, {}, scaled(form.sigma)}, {scaled(x.high), std::ldexp(x.low, power)}, power};
  for (std::size_t k = 0; k < form.weights.size(); ++k) {
    if (form.weights[k] == 0) continue;
    result.form.weights.push_back(scaled(form.weights[k]));
    result.form.df.push_back(form.df[k]);
    result.form.noncentrality.push_back(form.noncentrality[k]);
  }
  return result;
}

/// Faint terms have so few df that their generating function hardly varies, at least far out.
/// Returns the faintest of them and those within a factor of 100.
std::vector<std::size_t> faintest_terms(const Saddle& saddle, double x, Quantity quantity) {
  // A tail is decided near the saddle, and only by the terms that push towards it. A density is
  // decided as far out as the integrand reaches, which is |s| = 1 / reach.
  const bool tail = quantity == Quantity::tail;
  const double reach = tail ? saddle.scale() : std::abs(x) + saddle.form.sigma;
  const std::size_t count = saddle.form.weights.size();
  const auto mass = [&](std::size_t k) {
    const TiltedTerm term = saddle.term(k);
    if (saddle.is_centred(k) || (tail && saddle.weight(k) < 0)) return kInfinity;
    const double log_tilt = std::log(saddle.clearance(k)) - std::log(saddle.scale());
    const double far_nc = saddle.form.noncentrality[k] * (reach / std::abs(saddle.weight(k)));
    return term.half_df * std::max(1.0, log_tilt / 100) +
           std::min({term.half_nc, far_nc, kFaintMass / 2});
  };
  double most_mass = kFaintMass;
  for (std::size_t k = 0; k < count; ++k) most_mass = std::min(most_mass, 100 * mass(k));
  std::vector<std::size_t> faint;
  for (std::size_t k = 0; k < count; ++k) {
    if (mass(k) <= most_mass) faint.push_back(k);
  }
  return faint;
}

struct Estimate {
  double log_value;
  double log_hazard;  ///< for a tail, of the density over it; rough
};

/// The integrand hardly feels a faint term, though the far tail may be all its doing. So the
/// event that the faint terms vanish is taken out of the integral, and added as a smaller form.
std::optional<double> invert_in_two_parts(const Saddle& saddle, DoubleDouble x, Quantity quantity) {
  const QuadraticForm& form = saddle.form;
  const std::vector<std::size_t> faint = faintest_terms(saddle, x.high, quantity);
  if (faint.empty()) return std::nullopt;
  check_interrupt();
  QuadraticForm rest = form;
  double log_rest = 0;
  for (const std::size_t k : faint) {
    rest.weights[k] = 0;
    log_rest -= form.noncentrality[k] / 2;
  }
  if (quantity == Quantity::density) {
    log_rest += log_density(rest, x.high);
    if (log_rest == kInfinity) return std::nullopt;
  } else {
    const LogTails tails = log_tails(rest, x);
    log_rest += saddle.side > 0 ? tails.upper : tails.lower;
  }
  const Integral part = integrate(saddle, quantity, faint);
  const double log_part = part.log_unit + std::log(std::abs(part.value));
  const double larger = std::max(log_part, log_rest);
  return larger + std::log(std::copysign(std::exp(log_part - larger), part.value) +
                           std::exp(log_rest - larger));
}

Estimate invert(const QuadraticForm& form, double side, DoubleDouble x, double excess,
                Quantity quantity) {
  const Saddle saddle = find_saddle(form, side, x, side * excess, standard_deviation(form));
  if (saddle.exponent < -kHugeExponent) {
    const double log_c = -std::log(2 * saddle.scale());
    const double log_tail = saddle.exponent + std::log(saddle.width) - kLogRootTwoPi;
    if (saddle.exponent == -kInfinity) return {-kInfinity, kNaN};
    return {quantity == Quantity::tail ? log_tail : log_tail + log_c, log_c};
  }
  const Integral whole = integrate(saddle, quantity);
  if (whole.value * kMostCancellation < whole.magnitude) {
    if (const auto sum = invert_in_two_parts(saddle, x, quantity)) return {*sum, kNaN};
  }
  return {whole.log_unit + std::log(whole.value), std::log(whole.hazard / saddle.scale())};
}

TailsAndHazards invert_tails(const QuadraticForm& form, DoubleDouble x) {
  const double excess = (x - mean(form)).high;
  double side = excess > 0 ? 1 : -1;
  Estimate tail = invert(form, side, x, excess, Quantity::tail);
  if (tail.log_value > -0.05) {  // so skewed that the mean is far from the median
    side = -side;
    tail = invert(form, side, x, excess, Quantity::tail);
  }
  const double other = log_complement(tail.log_value);
  const double other_hazard = tail.log_hazard + tail.log_value - other;
  if (side > 0) return {{other, tail.log_value}, other_hazard, tail.log_hazard};
  return {{tail.log_value, other}, tail.log_hazard, other_hazard};
}

double invert_density(const QuadraticForm& form, DoubleDouble x) {
  const double excess = (x - mean(form)).high;
  return invert(form, excess > 0 ? 1 : -1, x, excess, Quantity::density).log_value;
}

/// Without a normal term the density near 0 goes as |x|^(df / 2 - 1), df being the total.
/// Returns nothing where it is finite and 0 is inside the support.
std::optional<double> log_density_at_zero(const QuadraticForm& form, bool on_edge) {
  double df = 0, log_factor = 0;
  for (std::size_t k = 0; k < form.weights.size(); ++k) {
    if (form.weights[k] == 0) continue;
    df += form.df[k];
    log_factor -=
        (form.df[k] * (kLogTwo + std::log(std::abs(form.weights[k]))) + form.noncentrality[k]) / 2;
  }
  if (df < 2) return kInfinity;
  if (df == 2) return on_edge ? log_factor : kInfinity;
  return on_edge ? std::optional(-kInfinity) : std::nullopt;
}

}  // namespace

TailsAndHazards tails_and_hazards(const QuadraticForm& form, DoubleDouble x) {
  if (std::isnan(x.high)) return {{kNaN, kNaN}, kNaN, kNaN};
  const Support range = support(form);
  if (x.high >= range.upper) return {{0, -kInfinity}, kNaN, kNaN};
  if (x.high <= range.lower) return {{-kInfinity, 0}, kNaN, kNaN};
  const std::optional<Rescaled> rescaled = rescale(form, x);
  if (!rescaled) return invert_tails(form, x);
  TailsAndHazards result = invert_tails(rescaled->form, rescaled->x);
  result.lower_log_hazard += rescaled->power * kLogTwo;
  result.upper_log_hazard += rescaled->power * kLogTwo;
  return result;
}

LogTails log_tails(const QuadraticForm& form, DoubleDouble x) {
  return tails_and_hazards(form, x).tails;
}

double log_density(const QuadraticForm& form, double x) {
  if (std::isnan(x)) return kNaN;
  const Support range = support(form);
  if (std::isinf(x) || x < range.lower || x > range.upper) return -kInfinity;
  if (x == 0 && form.sigma == 0) {
    const bool on_edge = range.lower == 0 || range.upper == 0;
    if (const auto value = log_density_at_zero(form, on_edge)) return *value;
  }
  const std::optional<Rescaled> rescaled = rescale(form, x);
  if (!rescaled) return invert_density(form, x);
  return invert_density(rescaled->form, rescaled->x) + rescaled->power * kLogTwo;
}

}  // namespace mixsim
