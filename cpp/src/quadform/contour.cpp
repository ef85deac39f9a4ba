// The contour is s = c (1 + unit z), z = i sinh t + bend (cosh t - 1). Steps in t are even near the
// saddle and geometric far from it, so each scale of the weights costs the same, and the trapezoid
// rule converges geometrically (Trefethen and Weideman 2014).
#include "quadform/contour.hpp"

#include <algorithm>
#include <complex>
#include <limits>
#include <optional>
#include <stdexcept>

#include "mixsim/base/interrupt.hpp"
#include "quadform/integrand.hpp"

namespace mixsim {
namespace {

using namespace contour;

// exp(-s x) decays on one side of the vertical, and a normal term within pi / 4 of it. The arms
// take the middle, which leaves a strip of pi / 8 in t and an error of exp(-pi^2 / (4 step)).
constexpr double kBend = 0.41421356237309503;
constexpr double kStep = 0.085;

constexpr double kNegligible = 1e-13;
constexpr double kTolerance = 1e-11;
// A contour is given up once the log integrand has risen by this much.
constexpr double kMostGrowth = 4;
constexpr double kFullTurn = 5.6;

/// Trapezoid sums. Node j goes to parts[j % kNodes], which gives their spectrum too.
struct Sums {
  double parts[kNodes] = {};
  double magnitude = 0, density = 0, log_unit = 0;
  double growth = 0;   ///< the most that the log integrand rose
  double aliased = 0;  ///< the largest term at which the phase took nearly a full turn or more

  double total() const {
    return ((parts[0] + parts[1]) + (parts[2] + parts[3])) +
           ((parts[4] + parts[5]) + (parts[6] + parts[7]));
  }

  /// What errors are measured against: the total, unless it has all but cancelled.
  double reference() const { return std::max(std::abs(total()), 1e-4 * magnitude); }

  /// The error of the rule is the integrand's Fourier transform at 2 pi / step. That falls off
  /// exponentially, so its values at 2, 3 and 4 eighths of this frequency foretell it. All three
  /// are asked, as one may be small by chance. None shows a faint stretch that turns too quickly.
  bool converged(double tolerance) const {
    const double* p = parts;
    const double two = p[0] - p[2] + p[4] - p[6];
    const double three = p[0] - p[4] + std::sqrt(0.5) * (p[3] + p[5] - p[1] - p[7]);
    const double four = p[0] - p[1] + p[2] - p[3] + p[4] - p[5] + p[6] - p[7];
    const double half = std::sqrt(tolerance * reference() / magnitude), quarter = std::sqrt(half);
    return aliased < 3 * tolerance * reference() && std::abs(four) < half * magnitude &&
           std::abs(three) < 2 * quarter * std::sqrt(quarter) * magnitude &&
           std::abs(two) < 4 * quarter * magnitude;
  }

  void normalise() {
    for (double& part : parts) part /= magnitude;
    aliased /= magnitude;
    density = std::numeric_limits<double>::quiet_NaN();  // not kept from one unit to the next
    log_unit += std::log(magnitude);
    magnitude = 1;
  }
};

/// The sum over the nodes after z of an integrand that is a pure power, a geometric series.
double power_series_rest(const Integrand& integrand, Quantity quantity, Complex z, double size,
                         double step) {
  const double angle = std::arg(z);
  const bool density = quantity == Quantity::density;
  const auto [excluded, others] = integrand.split_power();
  const double others_decay = (others.decay() - density) * step;
  const double decay = others_decay + excluded.decay() * step;
  const double others_phase = others.phase(angle) + density * angle;
  const double phase = others_phase + excluded.phase(angle);
  const double whole = size * std::sin(phase) / std::expm1(decay);
  if (!integrand.has_excluded()) return whole;

  // Less the like series of the other terms; where the two are close, so that they do not cancel.
  const Complex log(integrand.excluded_log(z).real(), excluded.phase(angle));
  if (decay > 2 * others_decay) {
    return whole - size * std::exp(-log.real()) * std::sin(others_phase) / std::expm1(others_decay);
  }
  const Complex share =
      complement_of_exp(log) - std::expm1(-excluded.decay() * step) / std::expm1(-decay);
  return (std::polar(size, phase) * share).imag() / std::expm1(others_decay);
}

/// Sums the upper arm, the lower being its mirror image. Returns nothing if the integrand grows.
std::optional<Sums> sum_arm(Integrand& integrand, Quantity quantity, double bend, double step) {
  const bool density = quantity == Quantity::density;
  double rising[kNodes], falling[kNodes];  // exp(t) / 2 and exp(-t) / 2
  const double ratio = std::exp(step), inverse_ratio = 1 / ratio;
  rising[0] = falling[0] = 0.5;
  for (int j = 1; j < kNodes; ++j) {
    rising[j] = rising[j - 1] * ratio;
    falling[j] = falling[j - 1] * inverse_ratio;
  }
  const double advance = 2 * rising[kNodes - 1] * ratio, retreat = 1 / advance;

  // The exclusion scales the integrand by about this much, if only far out.
  const double excluded_size = integrand.has_excluded() ? integrand.split_power().first.decay() : 0;
  // With few df in all, such a remnant lasts long.
  const double excluded_share =
      excluded_size > 0 ? excluded_size / std::min(1.0, integrand.half_df()) : 0;
  Sums sums;
  sums.magnitude = excluded_size / 100;
  Nodes nodes;
  double log_zoom = 0, lowest = 0, last_phase = 0;
  double pole = 1 / integrand.unit();  // 1 / s has its pole at z = -pole
  for (double first_weight = 0.5;; first_weight = 1) {
    for (int j = 0; j < kNodes; ++j) {
      nodes.real[j] = bend * (rising[j] + falling[j] - 1);
      nodes.imag[j] = rising[j] - falling[j];
    }
    dispatch<ContourKernel>(integrand.exponent(), nodes);
    const Complex last(nodes.real[kNodes - 1], nodes.imag[kNodes - 1]);
    double last_log = nodes.log_modulus[kNodes - 1];
    const double last_modulus = nodes.modulus[kNodes - 1];
    nodes.modulus[0] *= first_weight;
    if (integrand.has_excluded()) last_log += integrand.exclude(nodes);
    if (!(last_log < lowest + kMostGrowth)) return std::nullopt;
    sums.growth = std::max(sums.growth, last_log - lowest);
    lowest = std::min(lowest, last_log);

    double sizes[kNodes], densities[kNodes];
    for (int j = 0; j < kNodes; ++j) {
      // The integrand times dz / dt, then over z + pole for a tail.
      const double along = bend * nodes.imag[j] * nodes.modulus[j];
      const double up = (rising[j] + falling[j]) * nodes.modulus[j];
      const double real = nodes.cosine[j] * along - nodes.sine[j] * up;
      const double imag = nodes.cosine[j] * up + nodes.sine[j] * along;
      const double s_real = density ? 1 : nodes.real[j] + pole;
      const double s_imag = density ? 0 : nodes.imag[j];
      const double inverse = 1 / (s_real * s_real + s_imag * s_imag);
      const double value = (imag * s_real - real * s_imag) * inverse;
      sums.parts[j] += value;
      sizes[j] = std::abs(value) + std::abs(real * s_real + imag * s_imag) * inverse;
      densities[j] = imag;
      rising[j] *= advance;
      falling[j] *= retreat;
    }
    for (int j = 0; j < kNodes; ++j) {
      sums.magnitude += sizes[j];
      sums.density += densities[j];
      if (std::abs(nodes.phase[j] - last_phase) > kFullTurn) {
        sums.aliased = std::max(sums.aliased, sizes[j]);
      }
      last_phase = nodes.phase[j];
    }

    const double least_size = excluded_share * last_modulus * (density ? last.imag() : 1);
    const double limit = kNegligible * sums.reference();
    if (const double size = std::max(sizes[kNodes - 1], least_size); size <= limit) {
      if (!density || size == 0 || size * integrand.growth_radius() < limit * last.imag()) {
        return sums;
      }
    }
    if (integrand.is_power_from(last.imag())) {
      // Each part goes on as a series of its own.
      const double size = last_modulus * (density ? std::abs(last) : 1);
      for (int j = 0; j < kNodes; ++j) {
        const double back = (kNodes - 1 - j) * step;
        const double growth = std::exp(back * (integrand.half_df() - density));
        sums.parts[j] += power_series_rest(integrand, quantity, last * std::exp(-back),
                                           size * growth, kNodes * step);
      }
      sums.magnitude = std::max(sums.magnitude, std::abs(sums.total()));
      return sums;
    }
    if (last.imag() > kFar * kFar) {
      for (int j = 0; j < kNodes; ++j) {
        rising[j] /= kFar;
        falling[j] = 0;
      }
      pole /= kFar;
      log_zoom += std::log(kFar);
      const double before = sums.log_unit;
      sums.normalise();
      lowest += before - sums.log_unit + density * std::log(kFar);
      integrand.set_zoom(log_zoom);
      integrand.exponent().offset += density * log_zoom - sums.log_unit;
    }
    if (integrand.exponent().count > 1000) check_interrupt();
  }
}

}  // namespace

Integral integrate(const Saddle& saddle, Quantity quantity,
                   const std::vector<std::size_t>& excluded_at_zero) {
  Integrand integrand(saddle, excluded_at_zero);
  // Rounding in the exponent grows with its size, and so may the error of its logarithm.
  const double noise = 1e-13 * saddle.exponent;
  const double tolerance = kTolerance + noise * noise;
  double bend = kBend * integrand.falling_side();
  double step = kStep;
  bool other_side_failed = false;
  while (step > kStep / 1000) {
    const std::optional<Sums> sums = sum_arm(integrand, quantity, bend, step);
    // Where the integrand rises it also turns quickly, and the spectrum is a poorer guide.
    if (sums && sums->converged(sums->growth > 0 ? tolerance / 1e4 : tolerance)) {
      const double factor = step / kPi;
      const double log_c_unit = quantity == Quantity::density
                                    ? std::log(integrand.unit() / 2) - std::log(saddle.scale())
                                    : 0;
      return {factor * sums->total(), saddle.exponent + sums->log_unit + log_c_unit,
              factor * sums->magnitude, sums->density / sums->total() * integrand.unit() / 2};
    }
    if (sums) {
      step /= 2;
    } else if (other_side_failed) {
      // The integrand falls to one side first and to the other later: stay nearer the vertical.
      bend /= -2;
      step /= 2;
      other_side_failed = false;
    } else {
      bend = -bend;
      other_side_failed = true;
    }
    integrand.set_zoom(0);
  }
  throw std::runtime_error("the inversion integral of a quadratic form did not converge");
}

}  // namespace mixsim
