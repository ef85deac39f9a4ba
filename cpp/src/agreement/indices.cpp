#include "mixsim/agreement/indices.hpp"

#include <cmath>

#include "mixsim/base/double_double.hpp"

namespace mixsim {
namespace {

__extension__ typedef __int128 Int128;

struct ClusterSizes {
  std::vector<std::uint32_t> rows, columns;

  explicit ClusterSizes(const ContingencyTable& table) : rows(table.rows), columns(table.columns) {
    for (const auto& cell : table.cells) {
      rows[cell.row] += cell.count;
      columns[cell.column] += cell.count;
    }
  }
};

std::uint64_t pairs_among(std::uint64_t points) { return points * (points - 1) / 2; }

std::uint64_t pairs_within(const std::vector<std::uint32_t>& sizes) {
  std::uint64_t pairs = 0;
  for (const std::uint32_t size : sizes) pairs += pairs_among(size);
  return pairs;
}

double ratio(Int128 numerator, Int128 denominator) {
  return static_cast<double>(numerator) / static_cast<double>(denominator);
}

}  // namespace

PairIndices pair_indices(const ContingencyTable& table) {
  // Pairs of points: in all, and joined by the first partition, the second, and both.
  const ClusterSizes sizes(table);
  const Int128 all = pairs_among(table.total());
  const Int128 first = pairs_within(sizes.rows), second = pairs_within(sizes.columns);
  Int128 both = 0;
  for (const auto& cell : table.cells) both += pairs_among(cell.count);

  const Int128 discordant = first + second - 2 * both;
  if (discordant == 0) return {1, 1, 1, 0};
  return {ratio(all - discordant, all),
          ratio(2 * (all * both - first * second), first * (all - second) + second * (all - first)),
          both == 0 ? 0 : std::sqrt(ratio(both * both, first * second)),
          static_cast<std::uint64_t>(2 * discordant)};
}

double variation_of_information(const ContingencyTable& table) {
  // The sum of n_ij log(n_i n_j / n_ij^2) has no negative term, so nothing cancels. Each term is
  // a multiple of 2^-53, so their double-double sum is exact and free of their order.
  const ClusterSizes sizes(table);
  DoubleDouble sum;
  for_each_point(table.cells.size(), [&](std::size_t at) {
    const auto& cell = table.cells[at];
    const std::uint64_t square = std::uint64_t{cell.count} * cell.count;
    const std::uint64_t excess =
        std::uint64_t{sizes.rows[cell.row]} * sizes.columns[cell.column] - square;
    if (excess == 0) return;
    sum = sum + cell.count * std::log1p(static_cast<double>(excess) / static_cast<double>(square));
  });
  return sum.high / static_cast<double>(table.total());
}

}  // namespace mixsim
