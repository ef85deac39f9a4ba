// MT19937 (Matsumoto and Nishimura 1998).
#pragma once

#include <cstdint>

#include "base/dispatch.hpp"

namespace mixsim {

static inline std::uint32_t temper(std::uint32_t word) {
  word ^= word >> 11;
  word ^= (word << 7) & 0x9d2c5680u;
  word ^= (word << 15) & 0xefc60000u;
  return word ^ (word >> 18);
}

/// R's stand-in for a word of zero.
constexpr double kLeastUniform = 0.5 * 2.328306437080797e-10;

/// word / 2^32, inside the unit interval.
static inline double to_uniform(std::uint32_t word) {
  // Only signed integers convert in one vector instruction.
  const double value = static_cast<std::int32_t>(word ^ 0x80000000u) * 0x1p-32 + 0.5;
  return value > kLeastUniform ? value : kLeastUniform;
}

/// Replaces the 624 words of the state by the next 624.
template <VectorLevel>
struct TwistKernel {
  static void run(std::uint32_t* words);
};

template <VectorLevel>
struct UniformKernel {
  static void run(const std::uint32_t* words, int count, double* uniforms);
};

}  // namespace mixsim
