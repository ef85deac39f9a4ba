#include "mixsim/base/matrix.hpp"

#include "base/matrix_kernel.hpp"

namespace mixsim {

Matrix times_transpose(const Matrix& a, const Matrix& b, Part part) {
  const bool lower_only = part == Part::lower_triangle;
  Matrix product(a.rows(), b.rows());
  dispatch<ProductKernel>(Columns<const double>{a.column(0), a.stride()},
                          Columns<const double>{b.column(0), b.stride()}, a.rows(), b.rows(),
                          a.columns(), lower_only,
                          Columns<double>{product.column(0), product.stride()});
  if (lower_only) {
    for (int j = 0; j < product.columns(); ++j) {
      for (int i = 0; i < j; ++i) product(i, j) = product(j, i);
    }
  }
  return product;
}

Matrix transpose(const Matrix& a) {
  Matrix result(a.columns(), a.rows());
  for (int j = 0; j < a.columns(); ++j) {
    for (int i = 0; i < a.rows(); ++i) result(j, i) = a(i, j);
  }
  return result;
}

}  // namespace mixsim
