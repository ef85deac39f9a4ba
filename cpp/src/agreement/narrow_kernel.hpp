#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dispatch.hpp"
#include "mixsim/agreement/labels.hpp"

namespace mixsim {

/// The least and greatest of some labels, if all are `whole`: integers that fit 32 bits.
struct LabelRange {
  std::int32_t low = INT32_MAX;
  std::int32_t high = INT32_MIN;
  bool whole = true;

  void include(const LabelRange& other) {
    low = std::min(low, other.low);
    high = std::max(high, other.high);
    whole &= other.whole;
  }
  std::size_t width() const { return static_cast<std::size_t>(std::int64_t{high} - low + 1); }
  bool fits(std::size_t limit) const { return whole && width() <= limit; }
};

/// Writes the labels as 32-bit integers, which mean nothing unless the range is whole.
template <VectorLevel>
struct NarrowKernel {
  static LabelRange run(const std::int8_t* labels, std::size_t count, std::uint32_t* out);
  static LabelRange run(const std::int32_t* labels, std::size_t count, std::uint32_t* out);
  static LabelRange run(const std::int64_t* labels, std::size_t count, std::uint32_t* out);
  static LabelRange run(const double* labels, std::size_t count, std::uint32_t* out);
};

/// Runs the kernel on `count` labels from `begin` on.
LabelRange narrow(const Labels& labels, std::size_t begin, std::size_t count, std::uint32_t* out);

}  // namespace mixsim
