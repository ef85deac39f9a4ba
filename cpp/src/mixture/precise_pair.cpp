#include "mixture/precise_pair.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixsim/base/eigen.hpp"
#include "mixsim/base/interrupt.hpp"

namespace mixsim {
namespace {

using Precise = std::vector<DoubleDouble>;

constexpr int kMostSweeps = 60;

/// Overwrites x, which is zero before `first`, with factor^-1 x.
void solve(const Precise& factor, Precise& x, int first = 0) {
  for (int i = first; i < static_cast<int>(x.size()); ++i) {
    const DoubleDouble* row = &factor[packed_size(i)];
    for (int j = first; j < i; ++j) x[i] = x[i] - row[j] * x[j];
    x[i] = x[i] / row[i];
  }
}

std::vector<double> whitened_offset(const Precise& factor, const Mixture& mixture, Pair pair) {
  Precise offset(mixture.features);
  for (int i = 0; i < mixture.features; ++i) {
    offset[i] = exact_sum(mixture.mean(pair.first)[i], -mixture.mean(pair.second)[i]);
  }
  solve(factor, offset);
  std::vector<double> rounded;
  for (const DoubleDouble value : offset) rounded.push_back(value.high);
  return rounded;
}

double dot(const double* x, const double* y, int size) {
  return std::transform_reduce(x, x + size, y, 0.0);
}

/// Scales x to unit length and returns its length, without overflow.
double normalise(double* x, int size) {
  double largest = 1e-300;
  for (int i = 0; i < size; ++i) largest = std::max(largest, std::abs(x[i]));
  const double shrink = 1 / largest;
  for (int i = 0; i < size; ++i) x[i] *= shrink;
  const double length = std::max(std::sqrt(dot(x, x, size)), 1e-7), rest = 1 / length;
  for (int i = 0; i < size; ++i) x[i] *= rest;
  return largest * length;
}

/// One-sided Jacobi (Hestenes 1958), which finds small singular values to full relative accuracy
/// (Demmel and Veselic 1992). Returns them, and leaves the left singular vectors in `columns`.
std::vector<double> orthogonalise(Matrix& columns) {
  const int size = columns.rows();
  std::vector<double> lengths(size);
  for (int j = 0; j < size; ++j) lengths[j] = normalise(columns.column(j), size);
  bool rotated = true;
  for (int sweep = 0; sweep < kMostSweeps && rotated; ++sweep) {
    rotated = false;
    for (int a = 0; a < size; ++a) {
      check_interrupt();
      for (int b = 0; b < a; ++b) {
        const int longer = lengths[a] > lengths[b] ? a : b, shorter = a + b - longer;
        double *x = columns.column(longer), *y = columns.column(shorter);
        const double overlap = dot(x, y, size);
        if (!(std::abs(overlap) > 1e-15 * std::sqrt(size))) continue;
        rotated = true;
        // The tangent of the rotation is `lean` times the ratio of the lengths.
        const double ratio2 = std::pow(lengths[shorter] / lengths[longer], 2),
                     gap = (1 - ratio2) / 2;
        const double lean = overlap / (gap + std::sqrt(gap * gap + ratio2 * overlap * overlap));
        const double cosine = 1 / std::sqrt(1 + lean * lean * ratio2);
        for (int i = 0; i < size; ++i) {
          const double old_x = x[i];
          x[i] += lean * ratio2 * y[i];
          y[i] -= lean * old_x;
        }
        lengths[longer] *= cosine * normalise(x, size);
        lengths[shorter] *= cosine * normalise(y, size);
      }
    }
  }
  return lengths;
}

PrecisePair from_singular_values(Matrix whitened_factor, const std::vector<double>& offset) {
  const int size = whitened_factor.rows();
  const auto deviations = orthogonalise(whitened_factor);
  PrecisePair result;
  for (int k = 0; k < size; ++k) {
    const double ratio =
        std::clamp(deviations[k] * deviations[k], 1 / kLargestContrast, kLargestContrast);
    // Under the cap, the distance stays true in units of the wider component.
    const double mean = dot(whitened_factor.column(k), offset.data(), size) *
                        std::min(1.0, std::sqrt(kLargestContrast) / deviations[k]);
    result.terms.push_back({ratio, ratio - 1, mean * mean});
  }
  return result;
}

/// From C C' - I, taken before rounding. `columns` are those of C.
PrecisePair from_difference(const std::vector<Precise>& columns,
                            const std::vector<double>& offset) {
  const int size = static_cast<int>(offset.size());
  Matrix difference(size, size);
  for (int i = 0; i < size; ++i) {
    check_interrupt();
    for (int j = 0; j <= i; ++j) {
      DoubleDouble sum = i == j ? -1 : 0;
      for (int k = 0; k <= j; ++k) sum = sum + columns[k][i] * columns[k][j];
      difference(i, j) = difference(j, i) = std::abs(sum.high) > 1e-40 ? sum.high : 0;
    }
  }
  const Eigensystem system = eigen_by_ql(std::move(difference));
  PrecisePair result;
  for (int k = 0; k < size; ++k) {
    const double mean = dot(system.vectors.column(k), offset.data(), size);
    result.terms.push_back({1 + system.values[k], system.values[k], mean * mean});
    result.log_determinant += std::log1p(system.values[k]);
  }
  return result;
}

}  // namespace

double precise_distance(const Precise& factor, const Mixture& mixture, Pair pair) {
  const auto offset = whitened_offset(factor, mixture, pair);
  return dot(offset.data(), offset.data(), mixture.features);
}

PrecisePair reduce_precisely(const Mixture& mixture, const CholeskyFactors& factors, Pair pair) {
  const int size = mixture.features;
  const Precise first = factors.precise_factor(pair.first),
                second = factors.precise_factor(pair.second);
  const auto offset = whitened_offset(second, mixture, pair);

  // C = second^-1 first
  std::vector<Precise> columns(size, Precise(size));
  Matrix rounded(size, size);
  double log_determinant = 0, from_identity = 0;
  for (int j = 0; j < size; ++j) {
    check_interrupt();
    for (int i = j; i < size; ++i) columns[j][i] = first[packed_size(i) + j];
    solve(second, columns[j], j);
    for (int i = j; i < size; ++i) {
      rounded(i, j) = columns[j][i].high;
      from_identity += std::pow(rounded(i, j) - (i == j), 2);
    }
    log_determinant += 2 * std::log(rounded(j, j));
  }
  if (from_identity < 1e-2) return from_difference(columns, offset);
  PrecisePair result = from_singular_values(std::move(rounded), offset);
  result.log_determinant = log_determinant;
  return result;
}

}  // namespace mixsim
