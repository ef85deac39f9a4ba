#pragma once

#include <cstdint>

#include "base/dispatch.hpp"

namespace mixsim {

constexpr int kNormalBlock = 512;

/// Turns 2 `count` words of the state, which it overwrites, into `count` <= kNormalBlock normals by
/// inversion.
template <VectorLevel>
struct NormalKernel {
  static void run(std::uint32_t* words, int count, bool exact, double* normals);
};

}  // namespace mixsim
