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

template <std::size_t... kLane>
inline Lanes gather(const double* const* arrays, std::size_t index, std::index_sequence<kLane...>) {
  return Lanes(arrays[kLane][index]...);
}

/// Element `index` of one array per lane.
inline Lanes gather(const double* const* arrays, std::size_t index) {
  return gather(arrays, index, std::make_index_sequence<kLanes>());
}

/// 0, 1, 2, ...
inline Lanes lane_numbers() {
  static constexpr double numbers[kMaxLanes] = {0, 1, 2, 3, 4, 5, 6, 7};
  return load(numbers);
}

/// Folds the lanes pairwise.
template <class Combine>
inline double combine_lanes(Lanes value, Combine combine) {
  double parts[kLanes];
  store(parts, value);
  for (int half = kLanes / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; ++i) parts[i] = combine(parts[i], parts[i + half]);
  }
  return parts[0];
}

inline double sum_lanes(Lanes value) {
  return combine_lanes(value, [](double a, double b) { return a + b; });
}

inline double multiply_lanes(Lanes value) {
  return combine_lanes(value, [](double a, double b) { return a * b; });
}

}  // namespace
}  // namespace mixsim
