#include "base/matrix_kernel.hpp"

#include "base/lanes.hpp"
#include "mixsim/base/interrupt.hpp"

namespace mixsim {
namespace {

constexpr int kTileVectors = kLanes < kMaxLanes ? 2 : 1;
constexpr int kTileRows = kTileVectors * kLanes;

template <int kWidth>
[[gnu::always_inline]] inline void multiply_tile(Columns<const double> a, Columns<const double> b,
                                                 int row, int column, int depth,
                                                 Columns<double> product) {
  Lanes sums[kWidth][kTileVectors];
  for (int j = 0; j < kWidth; ++j) {
    for (int v = 0; v < kTileVectors; ++v)
      sums[j][v] = load(a[0] + row + v * kLanes) * Lanes(b[0][column + j]);
  }
  for (int k = 1; k < depth; ++k) {
    for (int j = 0; j < kWidth; ++j) {
      const Lanes factor(b[k][column + j]);
      for (int v = 0; v < kTileVectors; ++v) sums[j][v] += load(a[k] + row + v * kLanes) * factor;
    }
  }
  for (int j = 0; j < kWidth; ++j) {
    for (int v = 0; v < kTileVectors; ++v)
      store(product[column + j] + row + v * kLanes, sums[j][v]);
  }
}

}  // namespace

template <VectorLevel level>
void ProductKernel<level>::run(Columns<const double> a, Columns<const double> b, int rows,
                               int columns, int depth, bool lower_only, Columns<double> product) {
  for (int row = 0; row < rows; row += kTileRows) {
    if (depth > 256) check_interrupt();
    const int end = lower_only && row + kTileRows < columns ? row + kTileRows : columns;
    int column = 0;
    for (; column + 4 <= end; column += 4) multiply_tile<4>(a, b, row, column, depth, product);
    for (; column + 2 <= end; column += 2) multiply_tile<2>(a, b, row, column, depth, product);
    if (column < end) multiply_tile<1>(a, b, row, column, depth, product);
  }
}

template struct ProductKernel<kLevel>;

}  // namespace mixsim
