#include "mixsim/base/eigen.hpp"

#include <algorithm>
#include <cmath>

#include "base/eigen_kernel.hpp"
#include "mixsim/base/lapack.hpp"

namespace mixsim {
namespace {

// The workspace that R gives dsyevr leaves room for panels of this width.
constexpr int kPanelWidthInR = 28;

Columns<double> columns_of(Matrix& matrix) { return {matrix.column(0), matrix.stride()}; }

/// Reduces `symmetric` in place and refers to it.
class Reduction {
 public:
  Reduction(Matrix& symmetric, int panel_width)
      : storage_(symmetric.rows(), 3 + std::min(panel_width, symmetric.rows())),
        parts{symmetric.rows(), storage_.column(0), storage_.column(1), storage_.column(2),
              columns_of(symmetric)} {
    dispatch<TridiagonalKernel>(parts, panel_width,
                                Columns<double>{storage_.column(3), storage_.stride()});
  }

  Matrix basis() const {
    Matrix q(parts.size, parts.size);
    dispatch<ReflectionKernel>(parts, columns_of(q));
    for (int j = 0; j < parts.size; ++j) {
      for (int i = 0; i < j; ++i) std::swap(q(i, j), q(j, i));
    }
    return q;
  }

  std::vector<double> diagonal() const { return {parts.diagonal, parts.diagonal + parts.size}; }

 private:
  Matrix storage_;

 public:
  const Tridiagonal parts;
};

/// Brings the largest entry into the range where dsyevr works unscaled; returns the factor.
double scale_into_safe_range(Matrix& symmetric) {
  const int size = symmetric.rows();
  double largest = 0;
  for (int j = 0; j < size; ++j) {
    for (int i = j; i < size; ++i) largest = std::max(largest, std::abs(symmetric(i, j)));
  }
  const double safe = std::clamp(largest, 0x1p-485, 1 / std::sqrt(0x1p-511));
  if (largest == 0 || safe == largest) return 1;
  const double factor = safe / largest;
  for (int j = 0; j < size; ++j) {
    for (int i = 0; i < size; ++i) symmetric(i, j) *= factor;
  }
  return factor;
}

/// Destroys the tridiagonal. Returns false if LAPACK fails.
bool solve_by_dstemr(const Tridiagonal& t, Eigensystem& system) {
  char with_vectors = 'V', all_values = 'A';
  int size = t.size, stride = static_cast<int>(system.vectors.stride());
  int work_size = 18 * size, integer_work_size = 10 * size;
  std::vector<double> work(work_size);
  std::vector<int> integer_work(integer_work_size + 2 * size);
  double unused_bound = 0;
  int unused_index = 0, found = 0, relative_accuracy = 1, status = 0;
  lapack_dstemr()(&with_vectors, &all_values, &size, t.diagonal, t.subdiagonal, &unused_bound,
                  &unused_bound, &unused_index, &unused_index, &found, system.values.data(),
                  system.vectors.column(0), &stride, &size, &integer_work[integer_work_size],
                  &relative_accuracy, work.data(), &work_size, integer_work.data(),
                  &integer_work_size, &status);
  return status == 0;
}

}  // namespace

Eigensystem eigen_by_ql(Matrix symmetric) {
  const Reduction reduction(symmetric, 1);
  Matrix vectors = reduction.basis();
  dispatch<QlKernel>(reduction.parts, columns_of(vectors));
  auto values = reduction.diagonal();
  for (int j = 0; j < vectors.columns(); ++j) {
    const int least =
        static_cast<int>(std::min_element(values.begin() + j, values.end()) - values.begin());
    if (least == j) continue;
    std::swap(values[j], values[least]);
    std::swap_ranges(vectors.column(j), vectors.column(j) + vectors.rows(), vectors.column(least));
  }
  return {std::move(values), std::move(vectors)};
}

std::vector<double> eigenvalues(Matrix symmetric) {
  const Reduction reduction(symmetric, 1);
  dispatch<QlKernel>(reduction.parts, Columns<double>{nullptr, 0});
  auto values = reduction.diagonal();
  std::sort(values.begin(), values.end());
  return values;
}

Eigensystem eigen_as_r(Matrix symmetric) {
  const int size = symmetric.rows();
  const double factor = scale_into_safe_range(symmetric);
  Matrix reflectors = symmetric;
  const Reduction reduction(reflectors, kPanelWidthInR);
  Eigensystem system{std::vector<double>(size), Matrix(size, size)};
  if (solve_by_dstemr(reduction.parts, system)) {
    system.vectors = times_transpose(reduction.basis(), transpose(system.vectors));
  } else {
    // dstemr is documented to give up on some clusters of eigenvalues; QL does not.
    system = eigen_by_ql(std::move(symmetric));
  }
  for (double& value : system.values) value /= factor;
  return system;
}

}  // namespace mixsim
