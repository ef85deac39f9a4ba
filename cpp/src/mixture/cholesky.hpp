#pragma once

#include <vector>

#include "mixsim/base/double_double.hpp"
#include "mixsim/mixture/mixture.hpp"
#include "mixture/geometry_kernel.hpp"

namespace mixsim {

/// Cholesky factors, as packed lower triangles, of the first `count` covariances of a mixture.
class CholeskyFactors {
 public:
  /// Throws InvalidArgument if one is not positive definite.
  CholeskyFactors(const Mixture& mixture, int count);

  const double* factor(int k) const { return &factors_[k * packed_size(features_)]; }

  /// Then double precision would blur its thin directions.
  bool is_ill_conditioned(int k) const { return !precise_[k].empty(); }

  /// From the covariance itself, whose conditioning then costs digits that can be spared.
  std::vector<DoubleDouble> precise_factor(int k) const;

 private:
  const Mixture& mixture_;
  int features_;
  std::vector<double> factors_;
  std::vector<std::vector<DoubleDouble>> precise_;
};

}  // namespace mixsim
