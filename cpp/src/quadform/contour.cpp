// The contour is s = c (1 + unit z), z = i sinh t + bend (cosh t - 1). Steps in t are even near the
// saddle and geometric far from it, so each scale of the weights costs the same, and the trapezoid
// rule converges geometrically (Trefethen and Weideman 2014).
#include "quadform/contour.hpp"

#include <algorithm>
#include <complex>
#include <limits>
#include <optional>
#include <stdexcept>
#include <utility>

#include "mixsim/base/interrupt.hpp"
#include "quadform/contour_kernel.hpp"

namespace mixsim {
namespace {

using Complex = std::complex<double>;

constexpr double kPi = 3.14159265358979323846;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// exp(-s x) decays on one side of the vertical, and a normal term within pi / 4 of it. The arms
// take the middle, which leaves a strip of pi / 8 in t and an error of exp(-pi^2 / (4 step)).
constexpr double kBend = 0.41421356237309503;
constexpr double kStep = 0.085;
// The unit of z, in distances to the nearest singularity and in widths of the peak.
constexpr double kUnitPerDistance = 2.7;
constexpr double kUnitPerWidth = 5.5;

constexpr double kNegligible = 1e-13;
constexpr double kTolerance = 1e-11;
// A contour is given up once the log integrand has risen by this much.
constexpr double kMostGrowth = 4;
constexpr double kFullTurn = 5.6;
// Beyond kFar, z is a ray and 1 - z is -z. Every factor kFar after that, z gets a new unit.
constexpr double kFar = 0x1p64;

/// 1 - exp(-z)
Complex complement_of_exp(Complex z) {
  const double half_sine = std::sin(z.imag() / 2);
  return {2 * half_sine * half_sine - std::expm1(-z.real()) * std::cos(z.imag()),
          std::exp(-z.real()) * std::sin(z.imag())};
}

/// Far out, terms multiply to a power of z. These are half their df on each side.
struct Power {
  double left = 0, right = 0;

  double decay() const { return left + right; }
  double phase(double angle) const { return right * (kPi - angle) - left * angle; }
};

/// exp(K(s) - s x), relative to its value at the saddle, as a function of z.
class Integrand {
 public:
  Integrand(const Saddle& saddle, const std::vector<std::size_t>& excluded)
      : saddle_(saddle), excluded_(excluded), terms_(saddle.form.weights.size()) {
    const double nearest = std::max(1.0, saddle.top / saddle.gap) * saddle.width;
    unit_ = saddle.width / std::sqrt(nearest * nearest / (kUnitPerDistance * kUnitPerDistance) +
                                     1 / (kUnitPerWidth * kUnitPerWidth));
    set_zoom(0);
  }

  double unit() const { return unit_; }
  Exponent& exponent() { return exponent_; }
  bool has_excluded() const { return !excluded_.empty(); }

  /// Measures z in units of exp(log_zoom). A term that is a pure power by then is kept in range
  /// by moving a constant factor to the offset.
  void set_zoom(double log_zoom) {
    const auto zoomed = [&](double numerator, double denominator) {
      if (log_zoom == 0) return numerator / denominator * unit_;
      return std::copysign(std::exp(log_size(numerator, denominator) + log_zoom), numerator);
    };
    const double spread = zoomed(saddle_.form.sigma / 2, saddle_.scale());
    exponent_ = {terms_.data(),      0, terms_.size(), 0, zoomed(saddle_.drift, saddle_.scale()),
                 spread * spread / 2};
    log_zoom_ = log_zoom;
    std::size_t centred_start = terms_.size();
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      TiltedTerm term = saddle_.term(k);
      term.slope *= unit_;
      if (log_zoom > 0) exponent_.offset -= term.half_df * zoom_slope(k, term.slope);
      terms_[saddle_.is_centred(k) ? --centred_start : exponent_.plain_count++] = term;
    }
  }

  /// The side on which the integrand falls off, from the turning of its phase well above the peak.
  /// Terms whose branch points lie farther out than that act as a shift of x.
  double falling_side() const {
    const double height = 30 * saddle_.width / unit_;
    double turning = exponent_.linear;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const auto [slope, half_df, half_nc] = terms_[k];
      const bool farther = std::abs(slope) * height < 1;
      if (farther && k < exponent_.plain_count) turning += (half_df + half_nc) * slope;
    }
    return turning > 0 ? -1 : 1;
  }

  /// With few df the density has a spike at 0, so its integrand can grow again after it has
  /// become small: at most in proportion to |z|, and not beyond this radius.
  double growth_radius() const {
    if (exponent_.plain_count < exponent_.count) return 0;
    const double decay = std::abs(exponent_.linear) + std::sqrt(exponent_.quadratic);
    return 1 / std::max(decay, half_df() >= 1.25 ? least_slope() : 0);
  }

  /// Whether the integrand is a pure power of z from this radius on.
  bool is_power_from(double radius) const {
    return saddle_.drift == 0 && saddle_.form.sigma == 0 && radius > kFar &&
           least_slope() * radius > kFar;
  }

  double half_df() const {
    double sum = 0;
    for (const TiltedTerm& term : terms_) sum += term.half_df;
    return sum;
  }

  /// Of the excluded terms and of the others, each with all its digits.
  std::pair<Power, Power> split_power() const {
    Power excluded, others;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      Power& power = std::binary_search(excluded_.begin(), excluded_.end(), k) ? excluded : others;
      (saddle_.weight(k) > 0 ? power.right : power.left) += saddle_.form.df[k] / 2;
    }
    return {excluded, others};
  }

  /// log(M exp(sum of noncentrality / 2)) of the excluded terms.
  Complex excluded_log(Complex z) const {
    Complex sum = 0;
    for (const std::size_t k : excluded_) {
      TiltedTerm term = saddle_.term(k);
      term.slope *= unit_;
      const double log_factor = std::log(saddle_.clearance(k)) - std::log(saddle_.scale());
      const double moved = log_zoom_ > 0 ? zoom_slope(k, term.slope) : 0;
      const Complex rest = 1.0 - term.slope * z;
      sum += term.half_nc * std::exp(-moved) / rest -
             term.half_df * (log_factor + moved + std::log(rest));
    }
    return sum;
  }

  /// Applies the exclusion to the cosines and sines. Returns the log of the factor by which that
  /// enlarged the last, or 0.
  double exclude(Nodes& nodes) const {
    Complex value;
    for (int j = 0; j < kNodes; ++j) {
      value = Complex(nodes.cosine[j], nodes.sine[j]) *
              complement_of_exp(excluded_log({nodes.real[j], nodes.imag[j]}));
      nodes.cosine[j] = value.real();
      nodes.sine[j] = value.imag();
    }
    return std::log(std::max(std::abs(value), 1.0));
  }

 private:
  double log_size(double numerator, double denominator) const {
    return std::log(std::abs(numerator)) - std::log(denominator) + std::log(unit_);
  }

  /// Sets the zoomed slope, capped at 1, and returns the log of the factor that the cap removed.
  double zoom_slope(std::size_t k, double& slope) const {
    const double log_slope = log_size(saddle_.weight(k), saddle_.clearance(k)) + log_zoom_;
    slope = std::copysign(std::exp(std::min(log_slope, 0.0)), saddle_.weight(k));
    return std::max(log_slope, 0.0);
  }

  double least_slope() const {
    double least = kInfinity;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      least = std::min(least, std::abs(terms_[k].slope));
    }
    return least;
  }

  const Saddle& saddle_;
  const std::vector<std::size_t>& excluded_;
  std::vector<TiltedTerm> terms_;
  Exponent exponent_;
  double unit_, log_zoom_;
};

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
