// The terms of Davies' sum, phi(u) exp(-i u x) / u, with lanes across the nodes. For kernels only.
//
// With f_j = 1 + 2 i u a_j, the conjugate of phi(u) exp(-i u x) is
//     prod_j f_j^(-df_j / 2) exp(-u^2 (variance / 2 + 2 sum_j b_j^2 / f_j) + i u centred_x).
// The product and the sum are built as one complex fraction, in seven multiply-adds per term. That
// replaces a logarithm, an arctangent and a division per term.
#pragma once

#include "base/lanes.hpp"
#include "quadform/davies_kernel.hpp"

namespace mixsim {
namespace {

// Short loops over a batch let the processor overlap the long chains of different nodes.
constexpr int kBatchVectors = 8;

/// A complex number with its whole argument, atan(im / re) + pi half_turns, where re >= 0.
struct Turn {
  Lanes re, im, half_turns;

  Turn operator*(const Turn& other) const {
    const Lanes new_re = fms(re, other.re, im * other.im),
                new_im = fma(re, other.im, im * other.re);
    const Mask crossed = new_re < Lanes(0.0);
    return {abs(new_re), select(crossed, -new_im, new_im),
            half_turns + other.half_turns + select(crossed, copysign(Lanes(1.0), im), Lanes(0.0))};
  }
};

/// sum_j b_j^2 / f_j = numerator / product
struct Fraction {
  Lanes product_re, product_im, numerator_re, numerator_im;
  /// arg(product) = atan(im / re) + pi half_turns. A factor turns by less than a right angle, so
  /// each change in the sign of the real part is one half turn.
  Lanes half_turns;

  static Fraction empty() { return {Lanes(1.0), Lanes(0.0), Lanes(0.0), Lanes(0.0), Lanes(0.0)}; }

  void multiply(Lanes x, Lanes linear2, Lanes direction) {
    const Lanes re = fnma(x, product_im, product_re), im = fma(x, product_re, product_im);
    const Lanes top_re = fnma(x, numerator_im, numerator_re),
                top_im = fma(x, numerator_re, numerator_im);
    numerator_re = fma(linear2, product_re, top_re);
    numerator_im = fma(linear2, product_im, top_im);
    half_turns += select(differ(re < Lanes(0.0), product_re < Lanes(0.0)), direction, Lanes(0.0));
    product_re = re;
    product_im = im;
  }

  /// Multiplies the product and the numerator by (1 + i x)^exponent, for a whole exponent >= -1.
  void multiply_by_power(Lanes x, double exponent) {
    Turn base{Lanes(1.0), x, Lanes(0.0)}, power{Lanes(1.0), Lanes(0.0), Lanes(0.0)};
    if (exponent < 0) {
      const Lanes inverse_norm = Lanes(1.0) / fma(x, x, Lanes(1.0));
      power = {inverse_norm, -x * inverse_norm, Lanes(0.0)};
    }
    for (int bits = static_cast<int>(exponent); bits > 0; bits >>= 1) {
      if (bits & 1) power = power * base;
      if (bits > 1) base = base * base;
    }
    const Lanes sign = select(product_re < Lanes(0.0), Lanes(-1.0), Lanes(1.0));
    const Turn folded = Turn{sign * product_re, sign * product_im, half_turns} * power;
    const auto rotate = [&](Lanes& re, Lanes& im) {
      const Lanes old_re = re;
      re = fms(re, power.re, im * power.im);
      im = fma(old_re, power.im, im * power.re);
    };
    rotate(product_re, product_im);
    rotate(numerator_re, numerator_im);
    half_turns = folded.half_turns;
  }

  Lanes norm() const { return fma(product_re, product_re, product_im * product_im); }

  /// The parts of numerator / product, times norm().
  Lanes sum_re() const { return fma(numerator_re, product_re, numerator_im * product_im); }
  Lanes sum_im() const { return fms(numerator_im, product_re, numerator_re * product_im); }

  /// The imaginary part, once the product is turned into the right half-plane.
  Lanes folded_im() const { return select(product_re < Lanes(0.0), -product_im, product_im); }

  /// These terms' share of the phase.
  Lanes phase(Lanes u) const {
    return Lanes(0.5) * fma(Lanes(kPi), half_turns, atan(folded_im() / abs(product_re))) +
           Lanes(2.0) * u * u * sum_im() / norm();
  }
};

/// exp(exponent + i angle) (in_phase + i quadrature)
struct Wave {
  Lanes exponent, angle, in_phase, quadrature;
  Lanes phase_size;  ///< sum_j |phase of term j|, less its part linear in u; only if traced
};

struct Term {
  Lanes re, im;
  Lanes absolute;  ///< the modulus times the sum of the sizes of all phases; only if traced
};

/// exp(x) to 1e-14 for x <= 0, and never below 1e-87: 2^n times a Taylor series, with no division.
inline Lanes exp_of_negative(Lanes x) {
  using Bits = xsimd::batch<std::uint64_t>;
  constexpr double kLog2 = 0.6931471805599453, kShift = 0x1.8p52 + 1023;
  x = max(x, Lanes(-200.0));
  const Lanes shifted = fma(x, Lanes(1 / kLog2), Lanes(kShift));
  const Lanes r = fnma(shifted - Lanes(kShift), Lanes(kLog2), x), r2 = r * r, r4 = r2 * r2;
  // The terms of degrees n to n + 3.
  const auto four_terms = [&](double n, double factorial) {
    const double c0 = 1 / factorial, c1 = c0 / (n + 1), c2 = c1 / (n + 2), c3 = c2 / (n + 3);
    return fma(fma(Lanes(c3), r, Lanes(c2)), r2, fma(Lanes(c1), r, Lanes(c0)));
  };
  const Lanes series = fma(fma(four_terms(8, 40320), r4, four_terms(4, 24)), r4, four_terms(0, 1));
  return series * reinterpret_lanes<Lanes>(reinterpret_lanes<Bits>(shifted) << 52);
}

struct SineCosine {
  Lanes sine, cosine;
};

/// Taylor series on [-pi/2, pi/2], to 4e-15. Far quicker than a general routine for large angles.
inline SineCosine sine_cosine(Lanes angle) {
  const Lanes turns = angle * Lanes(0.5 / kPi);
  const Lanes fraction = turns - nearbyint(turns);
  const Mask behind = abs(fraction) > Lanes(0.25);
  const Lanes r =
      Lanes(2 * kPi) * select(behind, copysign(Lanes(0.5), fraction) - fraction, fraction);
  const Lanes minus_r2 = -r * r;
  constexpr int kOrder = 19;
  double factorial = 121645100408832000.0;
  Lanes sine(1 / factorial), cosine(kOrder / factorial);
#pragma GCC unroll 10
  for (int n = kOrder - 2; n >= 1; n -= 2) {
    factorial /= (n + 2) * (n + 1);
    sine = fma(sine, minus_r2, Lanes(1 / factorial));
    cosine = fma(cosine, minus_r2, Lanes(n / factorial));
  }
  return {r * sine, select(behind, -cosine, cosine)};
}

template <bool kTraced>
class Integrand {
 public:
  Integrand(const DaviesProblem& problem, const DaviesGrid& grid) : problem_(problem), grid_(grid) {
    if constexpr (kTraced) {
      phase_slope_ = __builtin_fabs(problem.x);
      for (int j = 0; j < problem.count; ++j) {
        phase_slope_ += problem.linear2[j] / __builtin_fabs(problem.weight[j]);
        has_negative_ |= problem.weight[j] < 0;
      }
    }
  }

  /// Each term is turned on by `extra_angle`. `u` must be filled to an even number of vectors.
  void evaluate(const Lanes* u, const Lanes* extra_angle, int vectors, Term* terms) const {
    Wave waves[kBatchVectors];
    make_waves(u, vectors, waves);
    Lanes size[kBatchVectors];
    for (int v = 0; v < vectors; ++v) size[v] = exp_of_negative(waves[v].exponent);
    if (grid_.taper > 0) {
      for (int v = 0; v < vectors; ++v)
        size[v] *= Lanes(1.0) - exp_of_negative(Lanes(-0.5 * grid_.taper) * u[v] * u[v]);
    }
    for (int v = 0; v < vectors; ++v) {
      const Wave& wave = waves[v];
      const auto [sine, cosine] =
          sine_cosine(extra_angle ? wave.angle + extra_angle[v] : wave.angle);
      const Lanes x = size[v] * wave.in_phase, y = size[v] * wave.quadrature;
      terms[v].re = fms(x, cosine, y * sine);
      terms[v].im = fma(x, sine, y * cosine);
      if constexpr (kTraced) {
        terms[v].absolute =
            sqrt(fma(x, x, y * y)) * fma(u[v], Lanes(phase_slope_), wave.phase_size);
      }
    }
  }

 private:
  /// Takes in the terms with weights of the sign of `side`, or all if that is 0. Two vectors go
  /// together, to hide the latency of each one's chain.
  void multiply_terms(double side, const Lanes* u, int vectors, Fraction* fractions) const {
    for (int v = 0; v < vectors; v += 2) {
      Fraction left = side < 0 ? fractions[v] : Fraction::empty();
      Fraction right = side < 0 ? fractions[v + 1] : Fraction::empty();
      const Lanes left_u = u[v] + u[v], right_u = u[v + 1] + u[v + 1];
      for (int j = 0; j < problem_.count; ++j) {
        if (kTraced && side * problem_.weight[j] < 0) continue;
        const Lanes a(problem_.weight[j]), linear2(problem_.linear2[j]);
        const Lanes direction = copysign(Lanes(1.0), a);
        if (problem_.df[j] != 1) {
          left.multiply_by_power(a * left_u, problem_.df[j] - 1);
          right.multiply_by_power(a * right_u, problem_.df[j] - 1);
        }
        left.multiply(a * left_u, linear2, direction);
        right.multiply(a * right_u, linear2, direction);
      }
      fractions[v] = left;
      fractions[v + 1] = right;
    }
  }

  /// The sum ends where |product|^(-1/2) nears the accuracy, so the product cannot overflow.
  void make_waves(const Lanes* u, int vectors, Wave* waves) const {
    Fraction fractions[kBatchVectors];
    multiply_terms(kTraced ? 1 : 0, u, vectors, fractions);
    if constexpr (kTraced) {
      for (int v = 0; v < vectors; ++v) waves[v].phase_size = fractions[v].phase(u[v]);
      if (has_negative_) {
        multiply_terms(-1, u, vectors, fractions);
        for (int v = 0; v < vectors; ++v) {
          waves[v].phase_size = Lanes(2.0) * waves[v].phase_size - fractions[v].phase(u[v]);
        }
      }
    }
    for (int v = 0; v < vectors; ++v) {
      const Fraction& f = fractions[v];
      Wave& wave = waves[v];
      // The half angle: sqrt(z) = (|z| + z) / sqrt(2 (|z| + Re z)) in the right half-plane.
      const Lanes modulus = sqrt(f.norm()), half_re = modulus + abs(f.product_re);
      const Lanes divisor = sqrt(half_re + half_re) * u[v];
      const Lanes inverse = Lanes(1.0) / (f.norm() * divisor);
      const Lanes u2 = u[v] * u[v], sum_scale = (u2 + u2) * (inverse * divisor);
      wave.exponent = fnma(sum_scale, f.sum_re(), Lanes(-0.5 * grid_.variance) * u2);
      wave.angle = fma(sum_scale, f.sum_im(),
                       fms(Lanes(kPi / 2), f.half_turns, u[v] * Lanes(problem_.centred_x)));
      wave.in_phase = half_re * (inverse * modulus);
      wave.quadrature = f.folded_im() * (inverse * modulus);
    }
  }

  const DaviesProblem& problem_;
  const DaviesGrid& grid_;
  double phase_slope_ = 0;
  bool has_negative_ = false;
};

}  // namespace

}  // namespace mixsim
