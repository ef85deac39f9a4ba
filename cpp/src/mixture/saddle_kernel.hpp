#pragma once

#include <cstddef>

#include "base/dispatch.hpp"
#include "mixture/comparison.hpp"

namespace mixsim {

/// The arrays of a PairTable.
struct PairArrays {
  const Pair* pairs;
  std::size_t count, stride;
  int terms, features;
  double df;
  const double *ratio, *distance, *log_determinant, *log_odds;
};

/// Saddlepoint estimates of the overlaps of kMaxLanes pairs from `first`. `saddles` holds a start
/// for each pair, and receives the solution.
template <VectorLevel>
struct SaddleKernel {
  static void run(const PairArrays& table, const Scaling& scaling, std::size_t first,
                  double* saddles, double* overlaps);
};

}  // namespace mixsim
