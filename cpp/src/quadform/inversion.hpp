#pragma once

#include "mixsim/quadform/distribution.hpp"

namespace mixsim {

struct TailsAndHazards {
  LogTails tails;
  /// log(density / tail): by-products that are good enough for Newton's method, or else NaN.
  double lower_log_hazard, upper_log_hazard;
};

TailsAndHazards tails_and_hazards(const QuadraticForm& form, DoubleDouble x);

}  // namespace mixsim
