// Householder tridiagonalisation (Golub and Van Loan, section 8.3; delayed updates after Dongarra,
// Hammarling and Sorensen 1989). Vectors are zero outside their range, so loops may start on a
// whole vector: the extra lanes add exact zeros.
#include <cmath>

#include "base/eigen_kernel.hpp"
#include "base/lanes.hpp"
#include "mixsim/base/interrupt.hpp"

namespace mixsim {
namespace {

constexpr int kLargestUnblocked = 32;
constexpr int kLargestUninterrupted = 256;

constexpr int vector_start(int row) { return row / kLanes * kLanes; }

double dot(const double* x, const double* y, int first, int end) {
  double sum = 0;
  for (int i = first; i < end; ++i) sum += x[i] * y[i];
  return sum;
}

void add_multiple(double* y, double factor, const double* x, int first, int end) {
  for (int i = first; i < end; ++i) y[i] += factor * x[i];
}

double norm(const double* x, int first, int end) {
  const double squares = dot(x, x, first, end);
  if (squares > 1e-290) return std::sqrt(squares);
  double scaled = 0;
  for (int i = first; i < end; ++i) scaled += (x[i] * 0x1p537) * (x[i] * 0x1p537);
  return std::sqrt(scaled) * 0x1p-537;
}

/// Replaces column k by the v_k that clears it below the subdiagonal.
void make_reflector(const Tridiagonal& t, int k) {
  double* v = t.reflectors[k];
  t.diagonal[k] = v[k];
  for (int i = 0; i <= k; ++i) v[i] = 0;
  if (k + 1 == t.size) return;
  const double head = v[k + 1], rest = norm(v, k + 2, t.size);
  v[k + 1] = 1;
  t.subdiagonal[k] = head;
  t.tau[k] = 0;
  if (rest < 1e-300) return;
  const double image = -std::copysign(hypotenuse(head, rest), head);
  const double scale = 1 / (head - image);
  for (int i = k + 2; i < t.size; ++i) v[i] *= scale;
  t.subdiagonal[k] = image;
  t.tau[k] = (image - head) / image;
}

/// w = factor A v on rows and columns from `first`. The reference order sums the parts of a row
/// before and after the diagonal apart.
template <int kVectors>
void multiply_rows(Columns<double> a, int row, int first, int size, double factor, const double* v,
                   double* w) {
  Lanes before[kVectors], after[kVectors];
  for (int b = 0; b < kVectors; ++b) before[b] = after[b] = Lanes(0.0);
  int j = first;
  for (; j <= row; ++j) {
    const Lanes scaled(factor * v[j]);
    for (int b = 0; b < kVectors; ++b) before[b] += scaled * load(a[j] + row + b * kLanes);
  }
  for (; j < row + kVectors * kLanes && j < size; ++j) {
    for (int b = 0; b < kVectors; ++b) {
      const Lanes entries = load(a[j] + row + b * kLanes);
      const Mask lower = lane_numbers() >= Lanes(j - row - b * kLanes);
      before[b] += Lanes(factor * v[j]) * select(lower, entries, Lanes(0.0));
      after[b] += Lanes(v[j]) * select(lower, Lanes(0.0), entries);
    }
  }
  for (; j < size; ++j) {
    for (int b = 0; b < kVectors; ++b) after[b] += Lanes(v[j]) * load(a[j] + row + b * kLanes);
  }
  for (int b = 0; b < kVectors; ++b)
    store(w + row + b * kLanes, before[b] + Lanes(factor) * after[b]);
}

void multiply(Columns<double> a, int first, int size, double factor, const double* v, double* w) {
  int row = vector_start(first);
  for (; row + 3 * kLanes < size; row += 4 * kLanes)
    multiply_rows<4>(a, row, first, size, factor, v, w);
  for (; row + kLanes < size; row += 2 * kLanes)
    multiply_rows<2>(a, row, first, size, factor, v, w);
  if (row < size) multiply_rows<1>(a, row, first, size, factor, v, w);
  for (int i = 0; i < first; ++i) w[i] = 0;
}

/// A -= v w' + w v' on rows and columns from `first`. The order of the two terms is mirrored above
/// the diagonal, so that A stays exactly symmetric.
void subtract_rank_two(Columns<double> a, int first, int size, const double* v, const double* w) {
  for (int j = first; j < size; ++j) {
    const Lanes vj(v[j]), wj(w[j]);
    double* column = a[j];
    int row = vector_start(first);
    for (; row + kLanes <= j; row += kLanes) {
      store(column + row, load(column + row) - load(w + row) * vj - load(v + row) * wj);
    }
    const Mask lower = lane_numbers() >= Lanes(j - row);
    const Lanes vw = load(v + row) * wj, wv = load(w + row) * vj;
    store(column + row, load(column + row) - select(lower, vw, wv) - select(lower, wv, vw));
    for (row += kLanes; row < size; row += kLanes) {
      store(column + row, load(column + row) - load(v + row) * wj - load(w + row) * vj);
    }
  }
}

/// From tau A v to the w with H A H = A - v w' - w v'.
void complete_update(double tau, const double* v, double* w, int first, int size) {
  add_multiple(w, -0.5 * tau * dot(w, v, first, size), v, first, size);
}

void reduce_column(const Tridiagonal& t, int k, double* w) {
  make_reflector(t, k);
  if (k + 1 == t.size || t.tau[k] == 0) return;
  const double* v = t.reflectors[k];
  multiply(t.reflectors, k + 1, t.size, t.tau[k], v, w);
  complete_update(t.tau[k], v, w, k + 1, t.size);
  subtract_rank_two(t.reflectors, k + 1, t.size, v, w);
}

void reduce_panel(const Tridiagonal& t, int start, int width, Columns<double> w) {
  const int size = t.size;
  const Columns<double> v{t.reflectors[start], t.reflectors.stride};
  for (int i = 0; i < width; ++i) {
    const int k = start + i;
    for (int l = 0; l < i; ++l) add_multiple(v[i], -w[l][k], v[l], k, size);
    for (int l = 0; l < i; ++l) add_multiple(v[i], -v[l][k], w[l], k, size);
    make_reflector(t, k);
    multiply(t.reflectors, k + 1, size, 1, v[i], w[i]);
    for (int l = 0; l < i; ++l)
      add_multiple(w[i], -dot(w[l], v[i], k + 1, size), v[l], k + 1, size);
    for (int l = 0; l < i; ++l)
      add_multiple(w[i], -dot(v[l], v[i], k + 1, size), w[l], k + 1, size);
    for (int row = k + 1; row < size; ++row) w[i][row] *= t.tau[k];
    complete_update(t.tau[k], v[i], w[i], k + 1, size);
  }
  for (int i = 0; i < width; ++i) subtract_rank_two(t.reflectors, start + width, size, v[i], w[i]);
}

/// Applies the reflections, last first, to kVectors vectors of columns of Q, which are rows of Q'.
template <int kVectors>
void reflect_columns(const Tridiagonal& t, int column, Columns<double> q_rows) {
  const int end = column + kVectors * kLanes;
  for (int k = (end < t.size ? end : t.size) - 2; k >= 0; --k) {
    if (t.tau[k] == 0) continue;
    const double* v = t.reflectors[k];
    Lanes sums[kVectors];
    for (Lanes& sum : sums) sum = Lanes(0.0);
    for (int i = k + 1; i < t.size; ++i) {
      for (int b = 0; b < kVectors; ++b)
        sums[b] += load(q_rows[i] + column + b * kLanes) * Lanes(v[i]);
    }
    for (Lanes& sum : sums) sum *= Lanes(-t.tau[k]);
    for (int i = k + 1; i < t.size; ++i) {
      const Lanes vi(v[i]);
      double* entries = q_rows[i] + column;
      for (int b = 0; b < kVectors; ++b) {
        store(entries + b * kLanes, load(entries + b * kLanes) + vi * sums[b]);
      }
    }
  }
}

}  // namespace

template <VectorLevel level>
void TridiagonalKernel<level>::run(const Tridiagonal& result, int panel_width,
                                   Columns<double> scratch) {
  for (int k = 0; k < result.size;) {
    if (result.size - k > kLargestUninterrupted) check_interrupt();
    if (panel_width > 1 && result.size - k > kLargestUnblocked) {
      reduce_panel(result, k, panel_width, scratch);
      k += panel_width;
    } else {
      reduce_column(result, k++, scratch[0]);
    }
  }
}

template <VectorLevel level>
void ReflectionKernel<level>::run(const Tridiagonal& reduction, Columns<double> zeros) {
  const int size = reduction.size;
  for (int i = 0; i < size; ++i) zeros[i][i] = 1;
  int column = 0;
  for (; column + 3 * kLanes < size; column += 4 * kLanes) {
    if (size > kLargestUninterrupted) check_interrupt();
    reflect_columns<4>(reduction, column, zeros);
  }
  for (; column + kLanes < size; column += 2 * kLanes) reflect_columns<2>(reduction, column, zeros);
  if (column < size) reflect_columns<1>(reduction, column, zeros);
}

template struct TridiagonalKernel<kLevel>;
template struct ReflectionKernel<kLevel>;

}  // namespace mixsim
