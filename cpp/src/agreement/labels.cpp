#include "mixsim/agreement/labels.hpp"

#include <cmath>
#include <cstring>
#include <type_traits>

#include "agreement/narrow_kernel.hpp"
#include "mixsim/base/errors.hpp"

namespace mixsim {
namespace {

constexpr std::size_t kBlock = 1 << 16;

template <class Word>
std::uint64_t read(const void* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// A number's bits are its own hash, so numbers with equal hashes are equal.
template <class Number>
ClusterCodes encode_any(const Number* values, const Labels& labels) {
  const auto bits = [&](std::size_t point) {
    if constexpr (std::is_integral_v<Number>) {
      return static_cast<std::uint64_t>(values[point]);
    } else {
      const double value = values[point] + 0.0;  // -0 becomes 0
      return read<std::uint64_t>(&value);
    }
  };
  return encode_by_hash(
      labels.size, bits, [](std::size_t, std::size_t) { return true; },
      [&](std::size_t point) {
        if (std::isnan(values[point])) throw_missing_label(labels.name, point);
      });
}

std::uint64_t hash_bytes(const char* bytes, std::size_t width) {
  std::uint64_t hash = 0;
  const auto absorb = [&](std::uint64_t word) {
    hash = (hash ^ word) * 0xff51afd7ed558ccd;
    hash ^= hash >> 32;
  };
  if (width < 4) {
    for (std::size_t at = 0; at < width; ++at) absorb(read<std::uint8_t>(bytes + at));
  } else if (width < 8) {
    absorb(read<std::uint32_t>(bytes) << 32 | read<std::uint32_t>(bytes + width - 4));
  } else {
    for (std::size_t at = 0; at + 8 < width; at += 8) absorb(read<std::uint64_t>(bytes + at));
    absorb(read<std::uint64_t>(bytes + width - 8));
  }
  return hash;
}

ClusterCodes encode_any(ByteStrings strings, const Labels& labels) {
  const auto at = [=](std::size_t point) { return strings.bytes + point * strings.width; };
  return encode_by_hash(
      labels.size, [=](std::size_t point) { return hash_bytes(at(point), strings.width); },
      [=](std::size_t i, std::size_t j) { return std::memcmp(at(i), at(j), strings.width) == 0; },
      [](std::size_t) {});
}

/// Integers that span no more values than there are points need no hashing. Others give bound 0.
ClusterCodes encode_by_offset(const Labels& labels) {
  ClusterCodes result;
  LabelRange range;
  result.codes.reserve(labels.size);
  for (std::size_t begin = 0; begin < labels.size; begin += kBlock) {
    if (begin > 0) check_interrupt();
    const std::size_t count = std::min(kBlock, labels.size - begin);
    result.codes.resize(begin + count);
    range.include(narrow(labels, begin, count, &result.codes[begin]));
    if (!range.fits(labels.size)) return {};
  }
  for (auto& code : result.codes) code -= static_cast<std::uint32_t>(range.low);
  result.bound = result.codes.empty() ? 0 : range.width();
  return result;
}

}  // namespace

LabelRange narrow(const Labels& labels, std::size_t begin, std::size_t count, std::uint32_t* out) {
  return std::visit(
      [&](auto data) -> LabelRange {
        if constexpr (std::is_pointer_v<decltype(data)>) {
          return dispatch<NarrowKernel>(data + begin, count, out);
        } else {
          return {0, 0, false};
        }
      },
      labels.data);
}

ClusterCodes encode(const Labels& labels) {
  if (ClusterCodes result = encode_by_offset(labels); result.bound > 0) return result;
  return std::visit([&](auto data) { return encode_any(data, labels); }, labels.data);
}

void throw_missing_label(std::string_view name, std::size_t point) {
  throw InvalidArgument(concatenate("`", name, "` has a missing value at index ", point,
                                    "; drop such points, or give them a label of their own"));
}

}  // namespace mixsim
