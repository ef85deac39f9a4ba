// For each pair, whitens the second component, then finds the eigenvalues of the first one's
// covariance and the offset of its mean in that eigenbasis. No eigenvectors are formed: every
// reflection and rotation is applied to the offset alone.
#include "base/lanes.hpp"
#include "mixsim/base/interrupt.hpp"
#include "mixture/geometry_kernel.hpp"

namespace mixsim {
namespace {

constexpr int kLargestUninterrupted = 128;
constexpr int kMostSweeps = 40;

class PairReduction {
 public:
  PairReduction(const PairBatch& batch, void* scratch)
      : batch_(batch), size_(batch.size), next_free_(static_cast<Lanes*>(scratch)) {}

  void run() {
    load_second_factor();
    form_whitened_covariance();
    tridiagonalise();
    diagonalise();
    for (int k = 0; k < size_; ++k) {
      store(batch_.ratio + k * batch_.stride, diagonal_[k]);
      store(batch_.distance + k * batch_.stride, offset_[k] * offset_[k]);
    }
  }

 private:
  Lanes* take(std::size_t count) { return (next_free_ += count) - count; }

  /// Also whitens the offset and takes log det, which need only the factors.
  void load_second_factor() {
    Lanes log_determinant(0.0), product(1.0);
    for (int i = 0; i < size_; ++i) {
      const std::size_t start = packed_size(i);
      Lanes* row = second_ + start;
      Lanes offset = gather(batch_.first_mean, i) - gather(batch_.second_mean, i);
      for (int j = 0; j < i; ++j) {
        row[j] = gather(batch_.second_factor, start + j);
        offset = fnma(row[j], offset_[j], offset);
      }
      row[i] = Lanes(1.0) / gather(batch_.second_factor, start + i);
      offset_[i] = offset * row[i];
      // Eight ratios within the plain range of PairTable have a finite product.
      product *= gather(batch_.first_factor, start + i) * row[i];
      if (i % 8 == 7 || i + 1 == size_) {
        log_determinant += log(product);
        product = Lanes(1.0);
      }
    }
    store(batch_.log_determinant, log_determinant + log_determinant);
  }

  /// C C' for C = second^-1 first, a panel of C's columns at a time.
  void form_whitened_covariance() {
    int column = 0;
    for (; size_ - column > 4; column += kPanelWidth) add_panel<kPanelWidth>(column);
    if (size_ - column > 2) {
      add_panel<4>(column);
    } else if (size_ > column) {
      add_panel<2>(column);
    }
  }

  template <int kWidth>
  void add_panel(int column) {
    if (size_ > kLargestUninterrupted) check_interrupt();
    for (int i = column; i < size_; ++i) {
      const std::size_t start = packed_size(i);
      Lanes entries[kWidth];
      for (int c = 0; c < kWidth; ++c) {
        entries[c] = column + c <= i ? gather(batch_.first_factor, start + column + c) : Lanes(0.0);
      }
      for (int j = column; j < i; ++j) {
        const Lanes factor = second_[start + j];
        for (int c = 0; c < kWidth; ++c)
          entries[c] = fnma(factor, panel_[j * kWidth + c], entries[c]);
      }
      for (int c = 0; c < kWidth; ++c) panel_[i * kWidth + c] = entries[c] *= second_[start + i];

      for (int j = column; j <= i; ++j) {
        Lanes even = column > 0 ? matrix_[start + j] : Lanes(0.0), odd(0.0);
        for (int c = 0; c < kWidth; c += 2) {
          even = fma(entries[c], panel_[j * kWidth + c], even);
          odd = fma(entries[c + 1], panel_[j * kWidth + c + 1], odd);
        }
        matrix_[start + j] = even + odd;
      }
    }
  }

  /// Householder's method from the last row up. Each update, A -= v w' + w v', waits for the next
  /// step, so that one pass over the matrix also gives that step's product.
  void tridiagonalise() {
    for (int j = 0; j < size_; ++j) v_[j] = w_[j] = Lanes(0.0);
    for (int i = size_ - 1; i >= 0; --i) {
      if (i > kLargestUninterrupted) check_interrupt();
      const Lanes* row = matrix_ + packed_size(i);
      Lanes norm2(0.0);
      for (int j = 0; j < i; ++j) {
        next_v_[j] = fnma(v_[i], w_[j], fnma(w_[i], v_[j], row[j]));
        norm2 = fma(next_v_[j], next_v_[j], norm2);
      }
      diagonal_[i] = fnma(v_[i] + v_[i], w_[i], row[i]);
      if (i == 0) return;

      const Lanes image = -copysign(sqrt(norm2), next_v_[i - 1]);
      const Lanes half_length2 = fnma(image, next_v_[i - 1], norm2);
      const Lanes scale = select(norm2 > Lanes(1e-280), Lanes(1.0) / half_length2, Lanes(0.0));
      link_[i - 1] = image;
      next_v_[i - 1] -= image;

      int j = 0;
      if (i % 2 == 1) update_and_multiply<1>(j++);
      for (; j < i; j += 2) update_and_multiply<2>(j);

      Lanes curvature(0.0), projection(0.0);
      for (j = 0; j < i; ++j) {
        curvature = fma(next_v_[j], product_[j], curvature);
        projection = fma(next_v_[j], offset_[j], projection);
      }
      curvature *= Lanes(0.5) * scale;
      projection *= scale;
      for (j = 0; j < i; ++j) {
        v_[j] = next_v_[j];
        w_[j] = scale * fnma(curvature, v_[j], product_[j]);
        offset_[j] = fnma(projection, v_[j], offset_[j]);
      }
    }
  }

  /// Updates kRows rows from `first`, and adds their part to product = A next_v.
  template <int kRows>
  void update_and_multiply(int first) {
    const Lanes* __restrict const v = v_, * __restrict const w = w_, * __restrict const next_v = next_v_;
    Lanes* __restrict const product = product_;
    Lanes* rows[kRows];
    Lanes row_v[kRows], row_w[kRows], row_next_v[kRows], sums[kRows];
    for (int r = 0; r < kRows; ++r) {
      rows[r] = matrix_ + packed_size(first + r);
      row_v[r] = v[first + r];
      row_w[r] = w[first + r];
      row_next_v[r] = next_v[first + r];
      sums[r] = Lanes(0.0);
    }
    const auto update = [&](int r, int j) {
      return rows[r][j] = fnma(row_v[r], w[j], fnma(row_w[r], v[j], rows[r][j]));
    };
    for (int j = 0; j < first; ++j) {
      Lanes total = product[j];
      for (int r = 0; r < kRows; ++r) {
        const Lanes entry = update(r, j);
        sums[r] = fma(entry, next_v[j], sums[r]);
        total = fma(entry, row_next_v[r], total);
      }
      product[j] = total;
    }
    for (int r = 0; r < kRows; ++r) {
      for (int c = 0; c <= r; ++c) {
        const Lanes entry = update(r, first + c);
        sums[r] = fma(entry, row_next_v[c], sums[r]);
        if (c < r) sums[c] = fma(entry, row_next_v[r], sums[c]);
      }
    }
    for (int r = 0; r < kRows; ++r) product[first + r] = sums[r];
  }

  /// QL with an explicit shift. Unlike the implicit form it passes through zero links, so all
  /// lanes can sweep the same rows wherever their matrices split.
  void diagonalise() {
    Lanes scale(0.0);
    for (int k = 0; k < size_; ++k) scale = max(scale, diagonal_[k]);
    const Lanes shrink = Lanes(1.0) / scale, tolerance(0x1p-50);
    for (int k = 0; k < size_; ++k) diagonal_[k] *= shrink;
    for (int k = 0; k + 1 < size_; ++k) link_[k] *= shrink;
    for (int top = 0; top + 1 < size_; ++top) {
      if (size_ > 8 * kLargestUninterrupted) check_interrupt();
      for (int sweeps = 0; sweeps < kMostSweeps && any(abs(link_[top]) > tolerance); ++sweeps) {
        sweep(top);
      }
      // A lane that has not converged is marked, and its pair is redone by other means.
      diagonal_[top] = select(abs(link_[top]) > tolerance, Lanes(-1.0), diagonal_[top]);
    }
    for (int k = 0; k < size_; ++k) diagonal_[k] *= scale;
  }

  /// The pivot and the cosine are carried times `norm`, the product of the rotations' lengths. They
  /// then follow the recurrence of a determinant, and no root or quotient waits for another.
  void sweep(int top) {
    const Lanes one(1.0), half_gap = Lanes(0.5) * (diagonal_[top + 1] - diagonal_[top]);
    const Lanes top_link2 = link_[top] * link_[top];
    const Lanes root = sqrt(fma(half_gap, half_gap, top_link2 + Lanes(1e-300)));
    const Lanes shift = diagonal_[top] - top_link2 / (half_gap + copysign(root, half_gap));

    Lanes* __restrict const diagonal = diagonal_;
    Lanes* __restrict const links = link_;
    Lanes* __restrict const offset = offset_;
    int i = size_ - 1;
    Lanes pivot = diagonal[i] - shift, cosine(1.0), sine(0.0), carried = offset[i];
    while (i > top) {
      // Lengths lie between 1e-19 and 4, so the product of six has a square that is in range.
      Lanes scaled_pivot = pivot, scaled_cosine = cosine, norm2 = one, norm = one, inverse = one;
      for (const int end = i - 6 > top ? i - 6 : top; i > end; --i) {
        const Lanes link = select(abs(links[i - 1]) > Lanes(1e-19), links[i - 1], Lanes(1e-19));
        const Lanes link2 = link * link, entry = diagonal[i - 1] - shift;
        const Lanes kept_link = cosine * link, kept_pivot = cosine * pivot,
                    scaled_link = link * norm;
        norm2 = fma(scaled_pivot, scaled_pivot, link2 * norm2);
        norm = sqrt(norm2);
        links[i] = sine * inverse * norm;
        inverse = one / norm;
        sine = scaled_link * inverse;
        cosine = scaled_pivot * inverse;
        const Lanes next_pivot = fms(scaled_pivot, entry, link2 * scaled_cosine);
        scaled_cosine = scaled_pivot;
        scaled_pivot = next_pivot;
        pivot = scaled_pivot * inverse;
        diagonal[i] = fma(sine, fma(cosine, kept_link, sine * entry), kept_pivot + shift);
        offset[i] = fma(sine, offset[i - 1], cosine * carried);
        carried = fms(cosine, offset[i - 1], sine * carried);
      }
    }
    links[top] = sine * pivot;
    diagonal[top] = fma(cosine, pivot, shift);
    offset[top] = carried;
  }

  const PairBatch& batch_;
  const int size_;
  Lanes* next_free_;
  Lanes* const second_ = take(packed_size(size_));  ///< with reciprocals on the diagonal
  Lanes* const matrix_ = take(packed_size(size_));
  Lanes* const panel_ = take(kPanelWidth * size_);
  Lanes* const offset_ = take(size_);
  Lanes* const diagonal_ = take(size_);
  Lanes* const link_ = take(size_);  ///< between k and k + 1
  Lanes* const v_ = take(size_);
  Lanes* const w_ = take(size_);
  Lanes* const next_v_ = take(size_);
  Lanes* const product_ = take(size_);
};

}  // namespace

template <VectorLevel level>
void PairKernel<level>::run(const PairBatch& batch, void* scratch) {
  PairReduction(batch, scratch).run();
}

template struct PairKernel<kLevel>;

}  // namespace mixsim
