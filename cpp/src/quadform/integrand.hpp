// The integrand of contour.cpp, in the variable z of its hyperbola.
#pragma once

#include <algorithm>
#include <complex>
#include <limits>
#include <utility>
#include <vector>

#include "base/constants.hpp"
#include "quadform/contour_kernel.hpp"

namespace mixsim::contour {

using Complex = std::complex<double>;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The unit of z, in distances to the nearest singularity and in widths of the peak.
constexpr double kUnitPerDistance = 2.7;
constexpr double kUnitPerWidth = 5.5;
// Beyond kFar, z is a ray and 1 - z is -z. Every factor kFar after that, z gets a new unit.
constexpr double kFar = 0x1p64;

/// 1 - exp(-z)
inline Complex complement_of_exp(Complex z) {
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

}  // namespace mixsim::contour
