#pragma once

#include "mixsim/quadform/distribution.hpp"

namespace mixsim {

struct TailsAndDensity {
  LogTails tails;
  /// A by-product that is good enough for Newton's method, or else NaN or infinite.
  double rough_log_density;
};

TailsAndDensity tails_and_density(const QuadraticForm& form, DoubleDouble x);

}  // namespace mixsim
