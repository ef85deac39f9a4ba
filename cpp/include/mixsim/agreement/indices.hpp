// Indices of agreement between two partitions. None depends on the order of rows or columns,
// even in the last bit.
#pragma once

#include <cstdint>

#include "mixsim/agreement/contingency_table.hpp"

namespace mixsim {

/// Identical partitions score 1 on the first three, even where the formula is 0 / 0.
struct PairIndices {
  double rand;             ///< Rand (1971)
  double adjusted_rand;    ///< Hubert and Arabie (1985)
  double fowlkes_mallows;  ///< Fowlkes and Mallows (1983); otherwise 0 where it is 0 / 0
  std::uint64_t mirkin;    ///< Mirkin (1996): ordered pairs that just one partition joins
};

/// Counts of pairs and their products are exact.
PairIndices pair_indices(const ContingencyTable& table);

/// H(A | B) + H(B | A) in nats (Meila 2007).
double variation_of_information(const ContingencyTable& table);

}  // namespace mixsim
