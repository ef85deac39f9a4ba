#include "mixsim/base/vector_level.hpp"

#include <atomic>

#include "mixsim/base/errors.hpp"

namespace mixsim {
namespace {

std::atomic<VectorLevel> active_level{supported_vector_levels().back()};

}  // namespace

std::vector<VectorLevel> supported_vector_levels() {
  std::vector<VectorLevel> levels{VectorLevel::baseline};
#ifdef MIXSIM_X86_LEVELS
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return levels;
  levels.push_back(VectorLevel::avx2);
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    levels.push_back(VectorLevel::avx512);
  }
#endif
  return levels;
}

VectorLevel vector_level() { return active_level.load(std::memory_order_relaxed); }

void set_vector_level(VectorLevel level) {
  require(level <= supported_vector_levels().back(), "this processor cannot run that `level`");
  active_level = level;
}

}  // namespace mixsim
