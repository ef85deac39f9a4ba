#include "mixture/precise_pair.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixsim/base/eigen.hpp"
#include "mixsim/base/errors.hpp"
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
/// (Demmel and Veselic 1992). Returns them, leaves the left singular vectors in `columns`, and
/// turns `vector` into the basis of the right ones.
std::vector<double> orthogonalise(Matrix& columns, std::vector<double>& vector) {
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
        const double ratio = lengths[shorter] / lengths[longer], ratio2 = ratio * ratio,
                     gap = (1 - ratio2) / 2;
        const double lean = overlap / (gap + std::sqrt(gap * gap + ratio2 * overlap * overlap));
        const double cosine = 1 / std::sqrt(1 + lean * lean * ratio2);
        for (int i = 0; i < size; ++i) {
          const double old_x = x[i];
          x[i] += lean * ratio2 * y[i];
          y[i] -= lean * old_x;
        }
        const double along = vector[longer], across = vector[shorter];
        vector[longer] = cosine * (along + lean * ratio * across);
        vector[shorter] = cosine * (across - lean * ratio * along);
        lengths[longer] *= cosine * normalise(x, size);
        lengths[shorter] *= cosine * normalise(y, size);
      }
    }
  }
  return lengths;
}

double largest_size(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest;
}

/// The offset is given whitened by the second component, and by the first. A projection loses
/// digits in proportion to the whole vector, so each direction takes the one that loses fewer.
PrecisePair from_singular_values(Matrix whitened_factor, const std::vector<double>& offset,
                                 std::vector<double> first_offset) {
  const int size = whitened_factor.rows();
  const double crossover = largest_size(offset) / largest_size(first_offset);
  const auto deviations = orthogonalise(whitened_factor, first_offset);
  PrecisePair result;
  for (int k = 0; k < size; ++k) {
    const double deviation = deviations[k];
    const double ratio = std::clamp(deviation * deviation, 1 / kLargestContrast, kLargestContrast);
    double mean = deviation < crossover ? deviation * first_offset[k]
                                        : dot(whitened_factor.column(k), offset.data(), size);
    // Under the cap, the distance stays true in units of the wider component.
    mean *= std::min(1.0, std::sqrt(kLargestContrast) / deviation);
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

/// The pair alone, with coordinates in falling order of their variance ratio. The columns of C then
/// carry the differences of scale, and rounding C costs its small singular values no digits.
Mixture in_graded_order(const Mixture& mixture, Pair pair) {
  const std::size_t p = mixture.features;
  const auto log_ratio = [&](std::size_t i) {
    return std::log(mixture.covariance(pair.first)[i * p + i]) -
           std::log(mixture.covariance(pair.second)[i * p + i]);
  };
  std::vector<std::size_t> order(p);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto i, auto j) { return log_ratio(i) > log_ratio(j); });
  Mixture result{2, mixture.features, {}, {}, {}};
  for (const int k : {pair.first, pair.second}) {
    for (const std::size_t i : order) {
      result.means.push_back(mixture.mean(k)[i]);
      for (const std::size_t j : order)
        result.covariances.push_back(mixture.covariance(k)[std::max(i, j) * p + std::min(i, j)]);
    }
  }
  return result;
}

}  // namespace

double precise_distance(const Precise& factor, const Mixture& mixture, Pair pair) {
  const auto offset = whitened_offset(factor, mixture, pair);
  return dot(offset.data(), offset.data(), mixture.features);
}

PrecisePair reduce_precisely(const Mixture& mixture, Pair pair) {
  const int size = mixture.features;
  const Mixture two = in_graded_order(mixture, pair);
  const Precise first = precise_cholesky(two.covariance(0), size),
                second = precise_cholesky(two.covariance(1), size);
  require(!first.empty() && !second.empty(), "`covariances[",
          first.empty() ? pair.first : pair.second, "]` is singular to working precision");
  const auto offset = whitened_offset(second, two, {0, 1});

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
  PrecisePair result =
      from_singular_values(std::move(rounded), offset, whitened_offset(first, two, {0, 1}));
  result.log_determinant = log_determinant;
  return result;
}

}  // namespace mixsim
