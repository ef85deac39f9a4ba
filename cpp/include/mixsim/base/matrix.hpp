#pragma once

#include <cstddef>
#include <vector>

namespace mixsim {

/// A column-major matrix, zero at first. Columns are padded with zeros to whole vectors.
class Matrix {
 public:
  Matrix(int rows, int columns)
      : rows_(rows), columns_(columns), stride_((rows + 7) / 8 * 8), values_(stride_ * columns) {}

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  std::size_t stride() const { return stride_; }

  double* column(int j) { return values_.data() + j * stride_; }
  const double* column(int j) const { return values_.data() + j * stride_; }
  double& operator()(int i, int j) { return column(j)[i]; }
  double operator()(int i, int j) const { return column(j)[i]; }

 private:
  int rows_, columns_;
  std::size_t stride_;
  std::vector<double> values_;
};

enum class Part { whole, lower_triangle };

/// a b' with every sum taken from left to right and rounded step by step, as a plain triple loop
/// does. Part::lower_triangle computes that triangle and mirrors it.
Matrix times_transpose(const Matrix& a, const Matrix& b, Part part = Part::whole);

Matrix transpose(const Matrix& a);

}  // namespace mixsim
