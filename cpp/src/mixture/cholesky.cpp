#include "mixture/cholesky.hpp"

#include <algorithm>

#include "mixsim/base/errors.hpp"
#include "mixsim/base/interrupt.hpp"
#include "mixsim/base/threads.hpp"
#include "mixture/lane_buffer.hpp"

namespace mixsim {
namespace {

// Of the correlation matrix. Up to here, variances keep nine digits in every direction.
constexpr double kLargestPlainCondition = 1e7;
// A pivot that is a smaller share of its variance is the rounding error of a singular matrix.
constexpr double kLeastPivotShare = 0x1p-53;

}  // namespace

CholeskyFactors::CholeskyFactors(const Mixture& mixture, int count)
    : mixture_(mixture),
      features_(mixture.features),
      factors_(count * packed_size(features_)),
      precise_(count) {
  const int lanes = lane_count();
  const double p = features_;
  parallel_for(
      (count + lanes - 1) / lanes, 20 * p + 2 * p * p + p * p * p / 20, [&](std::size_t batch) {
        const int first = static_cast<int>(batch) * lanes, used = std::min(lanes, count - first);
        double condition[kMaxLanes];
        const LaneBuffer scratch(packed_size(features_) + 2 * features_);
        dispatch<CholeskyKernel>(features_, used, mixture.covariance(first), scratch.data(),
                                 &factors_[first * packed_size(features_)], condition);
        for (int lane = 0; lane < used; ++lane) {
          if (!(condition[lane] < kLargestPlainCondition))
            precise_[first + lane] = precise_factor(first + lane);
        }
      });
}

std::vector<DoubleDouble> CholeskyFactors::precise_factor(int k) const {
  if (is_ill_conditioned(k)) return precise_[k];
  std::vector<DoubleDouble> factor(packed_size(features_));
  for (int i = 0; i < features_; ++i) {
    if (i > 64) check_interrupt();
    const double* covariances = mixture_.covariance(k) + static_cast<std::size_t>(i) * features_;
    DoubleDouble* row = &factor[packed_size(i)];
    for (int j = 0; j <= i; ++j) {
      const DoubleDouble* pivot_row = &factor[packed_size(j)];
      DoubleDouble rest = covariances[j];
      for (int l = 0; l < j; ++l) rest = rest - row[l] * pivot_row[l];
      require(j < i || (rest.high > 0 && rest.high > kLeastPivotShare * covariances[i]),
              "`covariances[", k, "]` is not positive definite, so the component has no density");
      row[j] = j < i ? rest / pivot_row[j] : square_root(rest);
    }
  }
  return factor;
}

}  // namespace mixsim
