#include <algorithm>
#include <cmath>
#include <limits>

#include "mixsim/quadform/distribution.hpp"

namespace mixsim {

Support support(const QuadraticForm& form) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  bool negative = form.sigma > 0, positive = form.sigma > 0;
  for (const double weight : form.weights) {
    negative |= weight < 0;
    positive |= weight > 0;
  }
  return {negative ? -kInfinity : 0, positive ? kInfinity : 0};
}

DoubleDouble mean(const QuadraticForm& form) {
  double sum = 0, error = 0;
  for (std::size_t k = 0; k < form.weights.size(); ++k) {
    const DoubleDouble size = exact_sum(form.df[k], form.noncentrality[k]);
    const DoubleDouble term = exact_product(form.weights[k], size.high);
    const DoubleDouble next = exact_sum(sum, term.high);
    sum = next.high;
    error += next.low + (term.low + form.weights[k] * size.low);
  }
  return std::isfinite(sum) ? exact_sum(sum, error) : sum;
}

double standard_deviation(const QuadraticForm& form) {
  double largest = form.sigma;
  for (const double weight : form.weights) largest = std::max(largest, std::abs(weight));
  if (largest == 0) return 0;
  double sum = (form.sigma / largest) * (form.sigma / largest);
  for (std::size_t k = 0; k < form.weights.size(); ++k) {
    const double weight = form.weights[k] / largest;
    sum += weight * weight * (2 * form.df[k] + 4 * form.noncentrality[k]);
  }
  return largest * std::sqrt(sum);
}

}  // namespace mixsim
