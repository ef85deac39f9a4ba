// The distribution of a quadratic form, with relative accuracy in both tails.
//
// These functions are reentrant and start no threads. They take the form as valid: finite, with
// df > 0 and noncentrality, sigma >= 0. Terms of equal df are quickest next to each other.
#pragma once

#include "mixsim/base/double_double.hpp"
#include "mixsim/quadform/quadratic_form.hpp"

namespace mixsim {

/// log P(X <= x) and log P(X > x); minus infinity where the probability is zero.
struct LogTails {
  double lower, upper;
};

/// `x` has extra digits for forms whose mean is many standard deviations from zero.
LogTails log_tails(const QuadraticForm& form, DoubleDouble x);

double log_density(const QuadraticForm& form, double x);

/// The x with P(X <= x) = probability; NaN unless that lies in [0, 1].
double lower_quantile(const QuadraticForm& form, double probability);

/// The x with P(X > x) = probability; NaN unless that lies in [0, 1].
double upper_quantile(const QuadraticForm& form, double probability);

struct Support {
  double lower, upper;
};

Support support(const QuadraticForm& form);
DoubleDouble mean(const QuadraticForm& form);
double standard_deviation(const QuadraticForm& form);

}  // namespace mixsim
