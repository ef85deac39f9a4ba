#include "mixsim/agreement/contingency_table.hpp"

#include <array>
#include <atomic>
#include <mutex>
#include <numeric>
#include <optional>

#include "agreement/narrow_kernel.hpp"
#include "mixsim/base/errors.hpp"
#include "mixsim/base/threads.hpp"

namespace mixsim {
namespace {

constexpr std::size_t kPointsPerTask = 1 << 15;
constexpr double kNanosecondsPerPoint = 2;

template <class Count>
ContingencyTable positive_cells(std::size_t rows, std::size_t columns, std::size_t points,
                                const Count& count) {
  ContingencyTable table{rows, columns, {}};
  // Each cell is written, and kept only if positive: a branch would be mispredicted.
  table.cells.resize(std::min(rows * columns, points) + 1);
  std::size_t kept = 0;
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < columns; ++column) {
      table.cells[kept] = {row, column, count(row, column)};
      kept += table.cells[kept].count > 0;
    }
  }
  table.cells.resize(kept);
  return table;
}

/// Counts integer labels by their residues modulo kSide, which tell them apart if each partition
/// spans at most kSide values. The range need not be known first, so the input is read once.
class ResidueCounts {
 public:
  /// Returns false as soon as the labels prove not to fit.
  bool add(const Labels& first, const Labels& second, std::size_t begin, std::size_t end) {
    constexpr std::size_t kBlock = 256;
    std::uint32_t rows[kBlock], columns[kBlock];
    for (; begin < end; begin += kBlock) {
      const std::size_t size = std::min(kBlock, end - begin);
      rows_.include(narrow(first, begin, size, rows));
      columns_.include(narrow(second, begin, size, columns));
      if (!fits()) return false;
      for (std::size_t i = 0; i < size; ++i) rows[i] = position(rows[i], columns[i]);
      for (std::size_t i = 0; i < size; ++i) ++counts_[rows[i]];
    }
    return true;
  }

  bool add(const ResidueCounts& other) {
    rows_.include(other.rows_);
    columns_.include(other.columns_);
    for (std::size_t at = 0; at < counts_.size(); ++at) counts_[at] += other.counts_[at];
    return fits();
  }

  ContingencyTable table(std::size_t points) const {
    return positive_cells(rows_.width(), columns_.width(), points,
                          [&](std::uint32_t row, std::uint32_t column) {
                            return counts_[position(rows_.low + row, columns_.low + column)];
                          });
  }

 private:
  static constexpr std::uint32_t kSide = 64;

  static std::uint32_t position(std::uint32_t row, std::uint32_t column) {
    return row % kSide * kSide + column % kSide;
  }
  bool fits() const { return rows_.fits(kSide) && columns_.fits(kSide); }

  LabelRange rows_, columns_;
  std::array<std::uint32_t, kSide * kSide> counts_{};
};

std::optional<ContingencyTable> tabulate_small_integers(const Labels& first, const Labels& second) {
  const std::size_t points = first.size;
  const std::size_t tasks = (points + kPointsPerTask - 1) / kPointsPerTask;
  ResidueCounts total;
  std::atomic<bool> fits{true};
  if (tasks == 1) {
    fits = total.add(first, second, 0, points);
  } else {
    std::mutex mutex;
    parallel_for(tasks, kPointsPerTask * kNanosecondsPerPoint, [&](std::size_t task) {
      if (!fits) return;
      const std::size_t begin = task * kPointsPerTask;
      ResidueCounts part;
      part.add(first, second, begin, std::min(points, begin + kPointsPerTask));
      const std::lock_guard lock(mutex);
      if (!total.add(part)) fits = false;
    });
  }
  if (!fits) return std::nullopt;
  return total.table(points);
}

ContingencyTable tabulate_dense(const ClusterCodes& rows, const ClusterCodes& columns) {
  const std::size_t points = rows.codes.size(), width = columns.bound;
  std::vector<std::uint32_t> counts(rows.bound * width);
  for_each_point(points, [&](std::size_t point) {
    ++counts[rows.codes[point] * width + columns.codes[point]];
  });
  return positive_cells(rows.bound, width, points, [&](std::size_t row, std::size_t column) {
    return counts[row * width + column];
  });
}

/// Groups the points by row with a counting sort, then counts one row at a time.
ContingencyTable tabulate_sparse(const ClusterCodes& rows, const ClusterCodes& columns) {
  const std::size_t points = rows.codes.size();
  std::vector<std::uint32_t> starts(rows.bound + 1), grouped(points), counts(columns.bound);
  for_each_point(points, [&](std::size_t point) { ++starts[rows.codes[point]]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for_each_point(points, [&](std::size_t point) {
    grouped[--starts[rows.codes[point]]] = columns.codes[point];
  });

  ContingencyTable table{rows.bound, columns.bound, {}};
  table.cells.reserve(points);
  for_each_point(rows.bound, [&](std::size_t row) {
    for (std::size_t at = starts[row]; at < starts[row + 1]; ++at) ++counts[grouped[at]];
    for (std::size_t at = starts[row]; at < starts[row + 1]; ++at) {
      const std::uint32_t column = grouped[at];
      if (counts[column] == 0) continue;
      table.cells.push_back({static_cast<std::uint32_t>(row), column, counts[column]});
      counts[column] = 0;
    }
  });
  return table;
}

}  // namespace

std::uint64_t ContingencyTable::total() const {
  std::uint64_t sum = 0;
  for (const Cell& cell : cells) sum += cell.count;
  return sum;
}

ContingencyTable cross_tabulate(const Labels& first, const Labels& second) {
  const std::size_t points = first.size;
  require(points == second.size, "`", first.name, "` and `", second.name,
          "` must label the same points, but their lengths are ", points, " and ", second.size);
  require(points > 0, "`", first.name, "` and `", second.name, "` are empty");
  require(points <= kMaxLabels, "`", first.name, "` has ", points, " labels; the limit is ",
          kMaxLabels);
  if (auto table = tabulate_small_integers(first, second)) return std::move(*table);

  ClusterCodes sides[2];
  parallel_for(2, static_cast<double>(points) * kNanosecondsPerPoint,
               [&](std::size_t side) { sides[side] = encode(side == 0 ? first : second); });
  const auto& [rows, columns] = sides;
  return rows.bound * columns.bound <= points ? tabulate_dense(rows, columns)
                                              : tabulate_sparse(rows, columns);
}

}  // namespace mixsim
