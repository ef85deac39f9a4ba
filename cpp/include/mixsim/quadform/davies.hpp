// The distribution function of a quadratic form by Davies (1980), algorithm AS 155.
//
// The error, up to the accuracy asked for, depends on the grid of the Fourier sum. The grid is
// chosen by Davies' own rules, so the results equal those of R's MixSim and CompQuadForm to
// rounding, and not just to that accuracy.
#pragma once

#include "mixsim/quadform/quadratic_form.hpp"

namespace mixsim {

/// Davies' fault codes.
enum class DaviesFault { none = 0, too_many_terms = 1, roundoff = 2, no_grid_found = 4 };

struct DaviesTrace {
  double absolute_sum = 0;
  double terms = 0;
  double integrations = 0;
  double final_step = 0;
  double first_truncation = 0;
  double first_smoothing = 0;  ///< standard deviation of the first convergence factor
  double bound_evaluations = 0;

  /// To the trace of `factor` times the variable.
  void rescale(double factor) {
    final_step /= factor;
    first_truncation /= factor;
    first_smoothing *= factor;
  }
};

struct DaviesResult {
  double cdf = 0;
  DaviesFault fault = DaviesFault::none;
  DaviesTrace trace;

  bool has_value() const { return fault == DaviesFault::none || fault == DaviesFault::roundoff; }
};

/// P(X < x) to within `accuracy`, with at most `term_limit` terms. The df must be whole numbers.
/// After a fault that leaves no value, the result holds the exact probability.
DaviesResult davies(const QuadraticForm& form, double x, double accuracy, int term_limit);

}  // namespace mixsim
