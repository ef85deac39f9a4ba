// Pairwise overlap (Maitra and Melnykov 2010).
#pragma once

#include <array>
#include <vector>

#include "mixsim/mixture/mixture.hpp"

namespace mixsim {

struct DaviesSettings {
  double tolerance = 1e-6;
  int term_limit = 1'000'000;
};

/// w(j|i) is the probability that a point of component i has pi_j f_j > pi_i f_i, and the overlap
/// of a pair is w(j|i) + w(i|j).
struct Overlap {
  int components = 0;
  std::vector<double> matrix;  ///< K x K: w(j|i) in row i and column j, and a unit diagonal
  double mean = 0, max = 0;
  std::array<int, 2> max_pair{0, 1};

  /// Of the pairs' overlaps, with divisor one less than their number; 0 for one pair.
  double standard_deviation() const;

  /// (largest eigenvalue - 1) / (K - 1) of the pairs' overlaps with a unit diagonal (Maitra 2010).
  double generalized() const;
};

/// To about ten significant digits, however small.
Overlap exact_overlap(const Mixture& mixture);

/// R's numbers: each entry is within the tolerance, so a small one may be 0 or just below. Where
/// Davies' algorithm gives up, the entry is exact.
Overlap davies_overlap(const Mixture& mixture, const DaviesSettings& settings = {});

}  // namespace mixsim
