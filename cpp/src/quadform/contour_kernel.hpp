#pragma once

#include <cstddef>

#include "base/dispatch.hpp"
#include "quadform/saddle.hpp"

namespace mixsim {

/// offset + linear z + quadratic z^2 + the terms at y = slope z, centred ones less their linear
/// part. Slopes are at most 4 in size.
struct Exponent {
  const TiltedTerm* terms;  ///< the plain ones, then the centred ones
  std::size_t plain_count, count;
  double offset, linear, quadratic;
};

constexpr int kNodes = 8;

/// Points z on the contour, in the upper half plane and in order of size, and the values there.
struct Nodes {
  double real[kNodes], imag[kNodes];
  double log_modulus[kNodes], phase[kNodes], modulus[kNodes], cosine[kNodes], sine[kNodes];
};

/// Evaluates exp(exponent) at the nodes.
template <VectorLevel>
struct ContourKernel {
  static void run(const Exponent& exponent, Nodes& nodes);
};

}  // namespace mixsim
