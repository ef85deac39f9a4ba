// Dense algebra with one matrix in each vector lane. That keeps the lanes full at any dimension,
// and also in the QL iteration, whose steps depend on each other.
#pragma once

#include <cstddef>

#include "base/dispatch.hpp"

namespace mixsim {

/// Entries in a lower triangle packed by rows, which is also where row `size` starts.
static constexpr std::size_t packed_size(int size) {
  return static_cast<std::size_t>(size) * (size + 1) / 2;
}

/// Factors `count` consecutive covariances, at most one per lane, and estimates the condition of
/// each one's correlation matrix; that is NaN or infinite if the factorisation fails. `scratch`
/// holds packed_size(size) + 2 size vectors.
template <VectorLevel>
struct CholeskyKernel {
  static void run(int size, int count, const double* covariances, void* scratch, double* factors,
                  double* condition);
};

struct PairBatch {
  int size;
  const double* first_factor[kMaxLanes];
  const double* second_factor[kMaxLanes];
  const double* first_mean[kMaxLanes];
  const double* second_mean[kMaxLanes];

  // Results, as in PairTable: lanes are adjacent, and terms `stride` apart.
  double *ratio, *distance, *log_determinant;
  std::size_t stride;
};

constexpr int kPanelWidth = 8;

/// `scratch` holds 2 packed_size(size) + (kPanelWidth + 8) size vectors.
template <VectorLevel>
struct PairKernel {
  static void run(const PairBatch& batch, void* scratch);
};

}  // namespace mixsim
