// The slow route to a pair's geometry, for covariances that are very thin, very different or
// almost the same. Whitening is done in double-double.
#pragma once

#include <vector>

#include "mixture/cholesky.hpp"
#include "mixture/pair_table.hpp"

namespace mixsim {

struct PrecisePair {
  std::vector<PairTerm> terms;
  double log_determinant = 0;
};

PrecisePair reduce_precisely(const Mixture& mixture, Pair pair);

/// The squared Mahalanobis distance between the pair's means.
double precise_distance(const std::vector<DoubleDouble>& factor, const Mixture& mixture, Pair pair);

}  // namespace mixsim
