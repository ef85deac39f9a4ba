// How many points each cluster of one partition shares with each cluster of another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mixsim/agreement/labels.hpp"

namespace mixsim {

/// Only cells with a positive count are held, in no set order. Rows and columns may be empty.
struct ContingencyTable {
  struct Cell {
    std::uint32_t row;
    std::uint32_t column;
    std::uint32_t count;
  };

  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Cell> cells;

  std::uint64_t total() const;
};

/// Time and memory are linear in the number of points, however many clusters there are.
/// Throws InvalidArgument if the labels are empty, differ in number or include NaN.
ContingencyTable cross_tabulate(const Labels& first, const Labels& second);

}  // namespace mixsim
