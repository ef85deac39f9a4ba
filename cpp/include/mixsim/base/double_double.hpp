// About 31 significant digits as the unevaluated sum of two doubles (Dekker 1971).
#pragma once

#include <cmath>

namespace mixsim {

struct DoubleDouble {
  double high = 0;  ///< the value rounded to double
  double low = 0;

  constexpr DoubleDouble(double high_part = 0, double low_part = 0)
      : high(high_part), low(low_part) {}
};

inline DoubleDouble exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_share = sum - a;
  return {sum, (a - (sum - b_share)) + (b - b_share)};
}

inline DoubleDouble exact_product(double a, double b) {
  const double product = a * b;
  return {product, std::fma(a, b, -product)};
}

inline DoubleDouble operator-(DoubleDouble a) { return {-a.high, -a.low}; }

inline DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

inline DoubleDouble operator-(DoubleDouble a, DoubleDouble b) { return a + -b; }

inline DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

inline DoubleDouble operator/(DoubleDouble a, DoubleDouble b) {
  const double quotient = a.high / b.high;
  return exact_sum(quotient, (a - b * quotient).high / b.high);
}

inline DoubleDouble square_root(DoubleDouble a) {
  const double root = std::sqrt(a.high);
  return exact_sum(root, (a - exact_product(root, root)).high / (2 * root));
}

}  // namespace mixsim
