#pragma once

#include <cstdint>

#include "base/dispatch.hpp"

namespace mixsim {

/// Replaces the 624 words of a Mersenne Twister by its next 624.
template <VectorLevel>
struct TwistKernel {
  static void run(std::uint32_t* words);
};

/// Tempers `count` words and maps them into (0, 1) as R does.
template <VectorLevel>
struct UniformKernel {
  static void run(const std::uint32_t* words, int count, double* uniforms);
};

}  // namespace mixsim
