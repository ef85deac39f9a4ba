// The vector type of the level being compiled. For *_kernel.cpp files only.
#pragma once

#include <xsimd/xsimd.hpp>

#include "base/dispatch.hpp"

namespace mixsim {
namespace {

constexpr VectorLevel kLevel = VectorLevel::MIXSIM_LEVEL;

using Lanes = xsimd::batch<double>;
using Mask = Lanes::batch_bool_type;
constexpr int kLanes = Lanes::size;

inline Lanes load(const double* from) { return Lanes::load_unaligned(from); }
inline void store(double* to, Lanes value) { value.store_unaligned(to); }

/// 0, 1, 2, ...
inline Lanes lane_numbers() {
  static constexpr double numbers[kMaxLanes] = {0, 1, 2, 3, 4, 5, 6, 7};
  return load(numbers);
}

inline double sum_lanes(Lanes value) {
  double parts[kLanes];
  store(parts, value);
  for (int half = kLanes / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) parts[i] += parts[i + half];
  }
  return parts[0];
}

}  // namespace
}  // namespace mixsim
