#pragma once

#include "base/dispatch.hpp"

namespace mixsim {

constexpr int kNormalBlock = 512;

/// Turns 2 `count` uniforms into `count` <= kNormalBlock normals by inversion.
template <VectorLevel>
struct NormalKernel {
  static void run(const double* uniforms, int count, double* normals);
};

}  // namespace mixsim
