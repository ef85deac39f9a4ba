// The best total equals the least sum of prices u, v >= 0 with u_i + v_j >= n_ij (Egervary 1931).
// Some least prices have no u_i above the second largest count of its row, since any excess can
// move to the column of the largest. That column's price is then at least the lead of the largest
// count over the second, and this much can be settled and taken off the whole column.
#include "mixsim/agreement/assignment.hpp"

#include <algorithm>

namespace mixsim {
namespace {

using Cell = ContingencyTable::Cell;

constexpr std::uint32_t kUnnumbered = UINT32_MAX;

struct Line {
  std::uint32_t largest = 0;
  std::uint32_t second = 0;
  std::uint32_t price = 0;
  std::uint32_t number = kUnnumbered;

  std::uint32_t renumber(std::size_t& used) {
    if (number == kUnnumbered) number = static_cast<std::uint32_t>(used++);
    return number;
  }
};

/// Settles the columns' prices, drops what they empty, and transposes the rest.
void settle_columns(ReducedAssignment& problem, std::vector<Line>& lines) {
  ContingencyTable& table = problem.rest;
  lines.assign(table.rows + table.columns, Line{});
  Line* const rows = lines.data();
  Line* const columns = rows + table.rows;

  for (const Cell& cell : table.cells) {
    Line& row = rows[cell.row];
    row.second = std::max(row.second, std::min(row.largest, cell.count));
    row.largest = std::max(row.largest, cell.count);
  }
  for (const Cell& cell : table.cells) {
    const std::uint32_t second = rows[cell.row].second;
    if (cell.count <= second) continue;
    columns[cell.column].price = std::max(columns[cell.column].price, cell.count - second);
  }
  for (std::size_t j = 0; j < table.columns; ++j) problem.settled += columns[j].price;

  table.rows = table.columns = 0;
  std::size_t kept = 0;
  for (const Cell cell : table.cells) {
    Line& column = columns[cell.column];
    if (cell.count <= column.price) continue;
    table.cells[kept++] = {column.renumber(table.rows), rows[cell.row].renumber(table.columns),
                           cell.count - column.price};
  }
  table.cells.resize(kept);
}

}  // namespace

ReducedAssignment reduce_assignment(const ContingencyTable& table) {
  ReducedAssignment problem{0, table};
  const auto& cells = problem.rest.cells;
  std::vector<Line> lines;
  // Going on only while a round drops an eighth of the cells keeps the total work linear.
  for (;;) {
    const std::size_t before = cells.size();
    settle_columns(problem, lines);
    settle_columns(problem, lines);
    if (cells.empty() || 8 * cells.size() > 7 * before) return problem;
    check_interrupt();
  }
}

}  // namespace mixsim
