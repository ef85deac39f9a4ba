#include "mixsim/agreement/permutations.hpp"

#include <algorithm>
#include <numeric>

#include "mixsim/base/errors.hpp"
#include "mixsim/base/threads.hpp"

namespace mixsim {
namespace {

constexpr std::size_t kRowsPerTask = 4096;
constexpr double kNanosecondsPerRow = 10;

/// The digits of `rank` in the factorial number system say which remaining item comes next.
void write_permutation(int n, std::size_t rank, std::int32_t* items) {
  std::iota(items, items + n, 1);
  std::size_t place_value = count_permutations(n);
  for (int i = 0; i < n; ++i) {
    place_value /= n - i;
    std::int32_t* const next = items + i + rank / place_value;
    std::rotate(items + i, next, next + 1);
    rank %= place_value;
  }
}

}  // namespace

std::size_t count_permutations(int n) {
  require(n >= 1 && n <= kMaxPermutedItems, "`n` must be between 1 and ", kMaxPermutedItems,
          ", not ", n);
  std::size_t count = 1;
  for (int factor = 2; factor <= n; ++factor) count *= factor;
  return count;
}

void write_permutations(int n, std::int32_t* rows) {
  const std::size_t count = count_permutations(n);
  const std::size_t tasks = (count + kRowsPerTask - 1) / kRowsPerTask;
  parallel_for(tasks, kRowsPerTask * kNanosecondsPerRow, [&](std::size_t task) {
    const std::size_t begin = task * kRowsPerTask, end = std::min(count, begin + kRowsPerTask);
    std::int32_t items[kMaxPermutedItems];
    write_permutation(n, begin, items);
    for (std::size_t row = begin; row < end; ++row) {
      std::copy_n(items, n, rows + row * n);
      std::next_permutation(items, items + n);
    }
  });
}

}  // namespace mixsim
