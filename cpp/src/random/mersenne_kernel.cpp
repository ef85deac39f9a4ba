// Plain loops that the compiler vectorises.
#include "random/mersenne_kernel.hpp"

#include "base/lanes.hpp"

namespace mixsim {
namespace {

constexpr int kWords = 624;
constexpr int kShift = 397;

inline std::uint32_t recur(std::uint32_t word, std::uint32_t next, std::uint32_t shifted) {
  const std::uint32_t joined = (word & 0x80000000u) | (next & 0x7fffffffu);
  return shifted ^ (joined >> 1) ^ (-(next & 1u) & 0x9908b0dfu);
}

}  // namespace

template <VectorLevel level>
void TwistKernel<level>::run(std::uint32_t* words) {
  constexpr int kWrap = kWords - kShift;
  for (int i = 0; i < kWrap; ++i) words[i] = recur(words[i], words[i + 1], words[i + kShift]);
  for (int i = kWrap; i < kWords - 1; ++i) {
    words[i] = recur(words[i], words[i + 1], words[i - kWrap]);
  }
  words[kWords - 1] = recur(words[kWords - 1], words[0], words[kShift - 1]);
}

template <VectorLevel level>
void UniformKernel<level>::run(const std::uint32_t* words, int count, double* uniforms) {
  for (int i = 0; i < count; ++i) uniforms[i] = to_uniform(temper(words[i]));
}

template struct TwistKernel<kLevel>;
template struct UniformKernel<kLevel>;

}  // namespace mixsim
