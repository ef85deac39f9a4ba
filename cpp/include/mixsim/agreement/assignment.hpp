// Shrinks the problem of pairing rows with columns so that the paired cells hold the most points.
#pragma once

#include <cstdint>

#include "mixsim/agreement/contingency_table.hpp"

namespace mixsim {

/// The best total of the original table is `settled` plus the best total of `rest`.
struct ReducedAssignment {
  std::uint64_t settled = 0;
  ContingencyTable rest;  ///< has no empty row or column; left to an assignment solver
};

/// Takes linear time. Nothing is left if, for instance, each cluster has a clear counterpart.
ReducedAssignment reduce_assignment(const ContingencyTable& table);

}  // namespace mixsim
