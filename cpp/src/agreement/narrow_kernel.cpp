// Plain loops that the compiler vectorises.
#include "agreement/narrow_kernel.hpp"

#include <cstring>

#include "base/lanes.hpp"

namespace mixsim {
namespace {

inline std::int32_t low_word(std::int64_t label) { return static_cast<std::int32_t>(label); }

/// Adding 1.5 * 2^52 leaves the integer in the low bits; a cast is undefined out of range.
inline std::int32_t low_word(double label) {
  const double shifted = label + 0x1.8p52;
  std::int64_t bits;
  std::memcpy(&bits, &shifted, sizeof bits);
  return low_word(bits);
}

/// Zero if the word equals the label.
inline std::uint64_t loss(std::int64_t label, std::int32_t) {
  return (static_cast<std::uint64_t>(label) + 0x80000000u) >> 32;
}

inline std::uint64_t loss(double label, std::int32_t word) {
  const double difference = label - word;
  std::uint64_t bits;
  std::memcpy(&bits, &difference, sizeof bits);
  return bits << 1;
}

template <class Wide, class Label>
LabelRange narrow_each(const Label* __restrict labels, std::size_t count,
                       std::uint32_t* __restrict out) {
  std::int32_t low = INT32_MAX, high = INT32_MIN;
  std::uint64_t lost = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Wide label = labels[i];
    const std::int32_t word = low_word(label);
    if constexpr (sizeof(Label) > sizeof word) lost |= loss(label, word);
    low = word < low ? word : low;
    high = word > high ? word : high;
    out[i] = static_cast<std::uint32_t>(word);
  }
  return {low, high, lost == 0};
}

}  // namespace

template <VectorLevel level>
LabelRange NarrowKernel<level>::run(const std::int8_t* labels, std::size_t count,
                                    std::uint32_t* out) {
  return narrow_each<std::int64_t>(labels, count, out);
}

template <VectorLevel level>
LabelRange NarrowKernel<level>::run(const std::int32_t* labels, std::size_t count,
                                    std::uint32_t* out) {
  return narrow_each<std::int64_t>(labels, count, out);
}

template <VectorLevel level>
LabelRange NarrowKernel<level>::run(const std::int64_t* labels, std::size_t count,
                                    std::uint32_t* out) {
  return narrow_each<std::int64_t>(labels, count, out);
}

template <VectorLevel level>
LabelRange NarrowKernel<level>::run(const double* labels, std::size_t count, std::uint32_t* out) {
  return narrow_each<double>(labels, count, out);
}

template struct NarrowKernel<kLevel>;

}  // namespace mixsim
