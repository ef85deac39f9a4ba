#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "mixsim/agreement/assignment.hpp"
#include "mixsim/agreement/indices.hpp"
#include "mixsim/agreement/permutations.hpp"
#include "mixsim/base/errors.hpp"

using namespace mixsim;

namespace {

template <class Number>
Labels view(const std::vector<Number>& labels) {
  return {labels.data(), labels.size()};
}

/// Tries every pairing of the rows from `row` on with the columns not yet `taken`.
std::uint64_t best_total(const ContingencyTable& table, std::size_t row = 0, unsigned taken = 0) {
  if (row == table.rows) return 0;
  std::uint64_t best = best_total(table, row + 1, taken);
  for (const auto& cell : table.cells) {
    if (cell.row != row || (taken >> cell.column & 1)) continue;
    best = std::max(best, cell.count + best_total(table, row + 1, taken | 1u << cell.column));
  }
  return best;
}

}  // namespace

TEST_CASE("the contingency table holds the count of each pair of labels") {
  std::mt19937 random(1);
  for (const std::size_t points : {1, 255, 70000}) {
    for (const int clusters : {3, 64, 65, 5000}) {
      for (const std::int64_t spacing : {std::int64_t{1}, std::int64_t{1} << 32}) {
        std::vector<std::int64_t> first(points);
        std::vector<double> second(points);
        std::map<std::pair<std::int64_t, double>, std::uint32_t> counts;
        for (std::size_t i = 0; i < points; ++i) {
          first[i] = static_cast<std::int64_t>(random() % clusters) * spacing - 2;
          second[i] = static_cast<double>(random() % clusters) * static_cast<double>(spacing);
          ++counts[{first[i], second[i]}];
        }
        std::multiset<std::uint32_t> expected, found;
        for (const auto& entry : counts) expected.insert(entry.second);
        const auto table = cross_tabulate(view(first), view(second));
        for (const auto& cell : table.cells) found.insert(cell.count);
        CHECK(found == expected);
      }
    }
  }
}

TEST_CASE("byte strings and small integers are labels") {
  const Labels words{ByteStrings{"oneoneonlten", 3}, 4};
  const std::vector<std::int8_t> numbers{-128, -128, 127, 0};
  const auto table = cross_tabulate(words, view(numbers));
  CHECK(table.cells.size() == 3);
  CHECK(pair_indices(table).mirkin == 0);
}

TEST_CASE("bad labels are refused") {
  const std::vector<double> none, two{1, 2}, three{1, 2, 3}, missing{1, NAN};
  CHECK_THROWS_AS(cross_tabulate(view(none), view(none)), InvalidArgument);
  CHECK_THROWS_AS(cross_tabulate(view(two), view(three)), InvalidArgument);
  CHECK_THROWS_AS(cross_tabulate(view(two), view(missing)), InvalidArgument);
}

TEST_CASE("pair counts are exact at the largest number of points") {
  constexpr std::uint32_t m = kMaxLabels / 4;
  const ContingencyTable independent{2, 2, {{0, 0, m}, {0, 1, m}, {1, 0, m}, {1, 1, m}}};
  const PairIndices indices = pair_indices(independent);
  CHECK(indices.mirkin == std::uint64_t{8} * m * m);
  CHECK(indices.adjusted_rand * (4.0 * m - 2) == doctest::Approx(-1).epsilon(1e-15));
  CHECK(indices.rand == doctest::Approx((2.0 * m - 1) / (4.0 * m - 1)).epsilon(1e-15));
  CHECK(indices.fowlkes_mallows == doctest::Approx((m - 1.0) / (2.0 * m - 1)).epsilon(1e-15));
  CHECK(variation_of_information(independent) == doctest::Approx(std::log(4)).epsilon(1e-15));

  const ContingencyTable one_apart{1, 2, {{0, 0, kMaxLabels - 1}, {0, 1, 1}}};
  CHECK(pair_indices(one_apart).mirkin == 2 * (kMaxLabels - 1));
}

TEST_CASE("reducing an assignment keeps its best total") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    ContingencyTable table{1 + random() % 5, 1 + random() % 5, {}};
    const auto largest = 1 + random() % 12;
    for (std::uint32_t row = 0; row < table.rows; ++row) {
      for (std::uint32_t column = 0; column < table.columns; ++column) {
        const auto count = static_cast<std::uint32_t>(1 + random() % largest);
        if (random() % 3 > 0) table.cells.push_back({row, column, count});
      }
    }
    const auto reduced = reduce_assignment(table);
    REQUIRE(reduced.settled + best_total(reduced.rest) == best_total(table));
  }
}

TEST_CASE("clear counterparts leave nothing to assign") {
  const auto reduced = reduce_assignment({2, 2, {{0, 0, 2}, {0, 1, 9}, {1, 0, 8}, {1, 1, 3}}});
  CHECK(reduced.settled == 17);
  CHECK(reduced.rest.cells.empty());
}

TEST_CASE("permutations come in lexicographic order") {
  std::vector<std::int32_t> items{1, 2, 3, 4, 5, 6, 7, 8}, expected;
  do {
    expected.insert(expected.end(), items.begin(), items.end());
  } while (std::next_permutation(items.begin(), items.end()));
  std::vector<std::int32_t> rows(8 * count_permutations(8));
  write_permutations(8, rows.data());
  CHECK(rows == expected);
  CHECK_THROWS_AS(count_permutations(0), InvalidArgument);
  CHECK_THROWS_AS(count_permutations(kMaxPermutedItems + 1), InvalidArgument);
}
