// The labels of a partition. Only their equality matters.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "mixsim/base/interrupt.hpp"

namespace mixsim {

/// With no more points than this, counts fit 32 bits and counts of pairs 63.
constexpr std::size_t kMaxLabels = UINT32_MAX;

/// Labels of `width` bytes each, such as padded strings.
struct ByteStrings {
  const char* bytes;
  std::size_t width;
};

/// A view of one label per point. Unsigned integers may be passed as signed ones.
struct Labels {
  std::variant<const std::int8_t*, const std::int32_t*, const std::int64_t*, const double*,
               ByteStrings>
      data;
  std::size_t size;
  std::string_view name = "labels";  ///< for messages
};

/// The cluster of each point, as a number below `bound`. Some numbers may be unused.
struct ClusterCodes {
  std::vector<std::uint32_t> codes;
  std::size_t bound = 0;
};

/// Throws InvalidArgument at a NaN.
ClusterCodes encode(const Labels& labels);

[[noreturn]] void throw_missing_label(std::string_view name, std::size_t point);

/// Calls visit(0), ..., visit(size - 1) in order, and checks for interrupts now and then.
template <class Visit>
void for_each_point(std::size_t size, const Visit& visit) {
  constexpr std::size_t kBetweenChecks = 1 << 16;
  for (std::size_t point = 0; point < size;) {
    if (point > 0) check_interrupt();
    for (const std::size_t end = std::min(size, point + kBetweenChecks); point < end; ++point) {
      visit(point);
    }
  }
}

namespace detail {
struct LabelSlot {
  std::uint64_t hash = 0;
  std::uint32_t first_point = 0;
  std::uint32_t code = UINT32_MAX;

  bool empty() const { return code == UINT32_MAX; }
};
}  // namespace detail

/// Numbers labels of any type in order of first appearance, in a table with linear probing.
/// `hash(i)` gives 64 bits, `equal(i, j)` compares two points whose hashes agree, and
/// `on_first(i)` sees the first point of each cluster.
template <class Hash, class Equal, class OnFirst>
ClusterCodes encode_by_hash(std::size_t size, const Hash& hash, const Equal& equal,
                            const OnFirst& on_first) {
  using Slot = detail::LabelSlot;
  int bits = 7;
  std::vector<Slot> slots(std::size_t{1} << bits);
  const auto find = [&](std::uint64_t key, const auto& matches) -> Slot& {
    // Two rounds of multiplication, so that evenly spaced keys do not crowd together.
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    key *= kGoldenRatio;
    std::size_t at = ((key ^ (key >> 32)) * kGoldenRatio) >> (64 - bits);
    while (!slots[at].empty() && !matches(slots[at])) at = (at + 1) & (slots.size() - 1);
    return slots[at];
  };
  const auto grow = [&] {
    std::vector<Slot> old(std::size_t{1} << ++bits);
    old.swap(slots);
    for_each_point(old.size(), [&](std::size_t at) {
      if (!old[at].empty()) find(old[at].hash, [](const Slot&) { return false; }) = old[at];
    });
  };

  ClusterCodes result{std::vector<std::uint32_t>(size)};
  for_each_point(size, [&](std::size_t point) {
    const std::uint64_t key = hash(point);
    Slot& slot = find(key, [&](const Slot& candidate) {
      return candidate.hash == key && equal(candidate.first_point, point);
    });
    if (slot.empty()) {
      on_first(point);
      slot = {key, static_cast<std::uint32_t>(point), static_cast<std::uint32_t>(result.bound++)};
    }
    result.codes[point] = slot.code;
    if (2 * result.bound > slots.size()) grow();
  });
  return result;
}

}  // namespace mixsim
