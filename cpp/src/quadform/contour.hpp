// The inversion integral along a hyperbola through the saddle point.
#pragma once

#include <cstddef>
#include <vector>

#include "quadform/saddle.hpp"

namespace mixsim {

enum class Quantity { tail, density };

/// The tail or the density is value exp(log_unit).
struct Integral {
  double value, log_unit;
  double magnitude;  ///< the integral of the modulus: far above `value` if digits were lost
  double hazard;     ///< for a tail, roughly the density over it, times Saddle::scale()
};

/// Leaves out the event that the terms `excluded_at_zero`, in order, all vanish: their generating
/// function M becomes M - exp(-sum of noncentrality / 2).
Integral integrate(const Saddle& saddle, Quantity quantity,
                   const std::vector<std::size_t>& excluded_at_zero = {});

}  // namespace mixsim
