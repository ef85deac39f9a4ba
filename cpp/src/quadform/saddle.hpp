// Where the inversion contour crosses the real axis.
//
// With K the cumulant generating function, P(X > x) is the integral of exp(K(s) - s x) / s over
// Re s = c > 0, divided by 2 pi i. Its terms hardly cancel if c minimises the integrand on the
// real axis (Rice 1980). The lower tail is the upper one of -X, so weights here are multiplied by
// `side`.
#pragma once

#include <cmath>
#include <cstddef>

#include "mixsim/base/double_double.hpp"
#include "mixsim/quadform/quadratic_form.hpp"

namespace mixsim {

/// One term as seen from c. At s = c (1 + e), its K(s) - K(c) is
/// -half_df log(1 - y) + half_nc y / (1 - y), with y = slope e.
struct TiltedTerm {
  double slope, half_df, half_nc;
};

struct Saddle {
  const QuadraticForm& form;
  double side;  ///< 1 for the upper tail, -1 for the lower
  double top;   ///< the largest weight, or 0 if none is positive
  /// 1 / (2 c) - top. Unlike c it keeps its digits next to the branch point, and it has the scale
  /// of the weights, so that only ratios are ever formed.
  double gap;
  double drift;     ///< drift / scale() is the part of the exponent that is linear in e
  double width;     ///< of the integrand's peak, in e
  double exponent;  ///< K(c) - c x

  double scale() const { return top + gap; }
  double weight(std::size_t k) const { return side * form.weights[k]; }
  /// scale() (1 - 2 weight c)
  double clearance(std::size_t k) const { return gap + (top - weight(k)); }

  TiltedTerm term(std::size_t k) const {
    const double inverse = 1 / clearance(k);
    return {weight(k) * inverse, form.df[k] / 2, form.noncentrality[k] / 2 * (scale() * inverse)};
  }

  /// A term that is all but normal has a mean far beyond its spread. Its linear part goes into
  /// `drift`, where it cancels against x exactly.
  bool is_centred(std::size_t k) const {
    return form.df[k] + form.noncentrality[k] > 4000 && 2 * std::abs(form.weights[k]) < scale();
  }
};

/// `x` lies inside the support; `excess` is side (x - mean), and `deviation` the form's.
Saddle find_saddle(const QuadraticForm& form, double side, DoubleDouble x, double excess,
                   double deviation);

}  // namespace mixsim
