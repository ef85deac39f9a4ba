// Symmetric eigenproblems with the roundings of R on the reference BLAS and LAPACK.
//
// The signs of LAPACK's eigenvectors flip when the input changes in its last bit, and those signs
// decide R's simulated points. So these routines keep the reference order of operations, and use
// vector lanes only across sums that are independent.
#pragma once

#include <vector>

#include "mixsim/base/matrix.hpp"

namespace mixsim {

struct Eigensystem {
  std::vector<double> values;  ///< ascending
  Matrix vectors;              ///< in columns
};

/// By the QL method, as LAPACK's dsyev with least workspace. The largest entry of `symmetric`
/// must be zero or within 1e-100 to 1e100.
Eigensystem eigen_by_ql(Matrix symmetric);
std::vector<double> eigenvalues(Matrix symmetric);

/// By relatively robust representations, as R's eigen(), at any scale.
Eigensystem eigen_as_r(Matrix symmetric);

}  // namespace mixsim
