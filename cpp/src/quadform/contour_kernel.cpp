#include "quadform/contour_kernel.hpp"

#include "base/constants.hpp"
#include "base/lanes.hpp"

namespace mixsim {
namespace {

using xsimd::fma;
using xsimd::fnma;
using xsimd::select;

constexpr int kVectors = kNodes / kLanes;

struct Complex {
  Lanes real, imag;
};

inline Complex operator*(Complex a, Complex b) {
  return {fnma(a.imag, b.imag, a.real * b.real), fma(a.imag, b.real, a.real * b.imag)};
}

inline Lanes norm(Complex a) { return fma(a.real, a.real, a.imag * a.imag); }

/// factor y / (pole - y)
inline Complex fraction(double factor, Complex y, double pole) {
  const Lanes rest = pole - y.real;
  const Lanes square = y.imag * y.imag;
  const Lanes scale = factor / fma(rest, rest, square);
  return {xsimd::fms(y.real, rest, square) * scale, pole * y.imag * scale};
}

/// A product of factors that each turn by less than pi. Counting its crossings of the real axis
/// gives the sum of their logarithms for the price of one.
struct Product {
  Complex value{Lanes(1.0), Lanes(0.0)};
  Lanes half_turns = Lanes(0.0);

  void multiply(Complex factor, double direction) {
    const Mask was_below = value.imag < Lanes(0.0);
    value = value * factor;
    half_turns += select(differ(was_below, value.imag < Lanes(0.0)), Lanes(direction), Lanes(0.0));
  }

  Complex log() const {
    const Lanes across = xsimd::abs(value.imag), along = xsimd::abs(value.real);
    Lanes angle = xsimd::atan(xsimd::min(across, along) / xsimd::max(across, along));
    angle = select(across > along, kPi / 2 - angle, angle);
    angle = select(value.real < Lanes(0.0), kPi - angle, angle);
    return {0.5 * xsimd::log(norm(value)),
            select(value.imag < Lanes(0.0), (half_turns + 1.0) * kPi - angle,
                   half_turns * kPi + angle)};
  }
};

/// Adds the terms from `first` on that have its df, as many as a product holds; returns their end.
std::size_t add_plain_terms(const Exponent& exponent, std::size_t first, double radius,
                            const Complex* z, Complex* sum) {
  const double half_df = exponent.terms[first].half_df;
  Product products[kVectors];
  double bound = 1;
  std::size_t k = first;
  for (; k < exponent.plain_count && k < first + 1024 && bound < 1e100; ++k) {
    const TiltedTerm& term = exponent.terms[k];
    if (term.half_df != half_df) break;
    bound *= 1 + __builtin_fabs(term.slope) * radius;
    const double direction = __builtin_copysign(1.0, -term.slope);
    for (int v = 0; v < kVectors; ++v) {
      const Complex y{term.slope * z[v].real, term.slope * z[v].imag};
      products[v].multiply({1.0 - y.real, -y.imag}, direction);
      if (term.half_nc == 0) continue;
      const Complex shift = fraction(term.half_nc, y, 1);
      sum[v] = {sum[v].real + shift.real, sum[v].imag + shift.imag};
    }
  }
  for (int v = 0; v < kVectors; ++v) {
    const Complex log = products[v].log();
    sum[v] = {sum[v].real - half_df * log.real, sum[v].imag - half_df * log.imag};
  }
  return k;
}

/// half_nc y^2 / (1 - y) - half_df (log(1 - y) + y), the latter by the series of
/// 2 atanh(y / (2 - y)). The integrand is negligible before |y| reaches 0.3.
inline Complex centred_term(const TiltedTerm& term, double radius, Complex z) {
  const Complex y{term.slope * z.real, term.slope * z.imag};
  const Complex ratio = fraction(1, y, 2);
  const Complex shift = fraction(term.half_nc, y, 1);
  Complex sum =
      y * Complex{shift.real + term.half_df * ratio.real, shift.imag + term.half_df * ratio.imag};
  const Complex square = ratio * ratio;
  const double size = __builtin_fmin(0.25, __builtin_fabs(term.slope) * radius / 2);
  Complex power = ratio;
  double bound = term.half_df * size * size * size;
  for (int order = 3; bound > 1e-16; order += 2, bound *= size * size) {
    power = power * square;
    const double factor = 2 * term.half_df / order;
    sum = {sum.real + factor * power.real, sum.imag + factor * power.imag};
  }
  return sum;
}

}  // namespace

template <VectorLevel level>
void ContourKernel<level>::run(const Exponent& exponent, Nodes& nodes) {
  const double radius = __builtin_fabs(nodes.real[kNodes - 1]) + nodes.imag[kNodes - 1];
  Complex z[kVectors], sum[kVectors];
  for (int v = 0; v < kVectors; ++v) {
    z[v] = {load(nodes.real + v * kLanes), load(nodes.imag + v * kLanes)};
    sum[v] = z[v] * Complex{exponent.linear + exponent.quadratic * z[v].real,
                            exponent.quadratic * z[v].imag};
  }
  for (std::size_t k = 0; k < exponent.plain_count;) {
    k = add_plain_terms(exponent, k, radius, z, sum);
  }
  for (std::size_t k = exponent.plain_count; k < exponent.count; ++k) {
    for (int v = 0; v < kVectors; ++v) {
      const Complex term = centred_term(exponent.terms[k], radius, z[v]);
      sum[v] = {sum[v].real + term.real, sum[v].imag + term.imag};
    }
  }
  for (int v = 0; v < kVectors; ++v) {
    const Lanes log_modulus = sum[v].real + exponent.offset;
    const auto [sine, cosine] = xsimd::sincos(sum[v].imag);
    store(nodes.log_modulus + v * kLanes, log_modulus);
    store(nodes.phase + v * kLanes, sum[v].imag);
    store(nodes.modulus + v * kLanes, xsimd::exp(log_modulus));
    store(nodes.cosine + v * kLanes, cosine);
    store(nodes.sine + v * kLanes, sine);
  }
}

template struct ContourKernel<kLevel>;

}  // namespace mixsim
