#include "base/lanes.hpp"
#include "mixsim/base/interrupt.hpp"
#include "mixture/geometry_kernel.hpp"

namespace mixsim {
namespace {

Lanes dot(const Lanes* x, const Lanes* y, int count) {
  Lanes sums[4] = {Lanes(0.0), Lanes(0.0), Lanes(0.0), Lanes(0.0)};
  int i = 0;
  for (; i + 4 <= count; i += 4) {
    for (int j = 0; j < 4; ++j) sums[j] = fma(x[i + j], y[i + j], sums[j]);
  }
  for (; i < count; ++i) sums[0] = fma(x[i], y[i], sums[0]);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

template <VectorLevel level>
void CholeskyKernel<level>::run(int size, int count, const double* covariances, void* scratch,
                                double* factors, double* condition) {
  Lanes* const factor = static_cast<Lanes*>(scratch);
  Lanes* const inverse_pivot = factor + packed_size(size);
  Lanes* const probe = inverse_pivot + size;
  const double* sources[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) {
    sources[lane] = covariances + static_cast<std::size_t>(lane < count ? lane : 0) * size * size;
  }

  Lanes growth(0.0);
  for (int i = 0; i < size; ++i) {
    if (i > 256) check_interrupt();
    Lanes* row = factor + packed_size(i);
    const std::size_t start = static_cast<std::size_t>(i) * size;
    for (int j = 0; j < i; ++j) {
      row[j] =
          (gather(sources, start + j) - dot(row, factor + packed_size(j), j)) * inverse_pivot[j];
    }
    const Lanes variance = gather(sources, start + i);
    row[i] = sqrt(variance - dot(row, row, i));
    inverse_pivot[i] = Lanes(1.0) / row[i];

    // Solve L z = +-sd with the signs that make z grow (Cline, Moler, Stewart and Wilkinson 1979).
    const Lanes carried = dot(row, probe, i);
    probe[i] = -(carried + copysign(sqrt(variance), carried)) * inverse_pivot[i];
    growth = fma(probe[i], probe[i], growth);
  }

  store(condition, growth / Lanes(size));
  const double* entries = reinterpret_cast<const double*>(factor);
  for (int lane = 0; lane < count; ++lane) {
    for (std::size_t i = 0; i < packed_size(size); ++i) *factors++ = entries[i * kLanes + lane];
  }
}

template struct CholeskyKernel<kLevel>;

}  // namespace mixsim
