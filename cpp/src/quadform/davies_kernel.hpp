#pragma once

#include "base/constants.hpp"
#include "base/dispatch.hpp"
#include "mixsim/quadform/davies.hpp"

namespace mixsim {

/// P(X < x) for X = sum_k a_k chi^2(df_k, b_k^2 / a_k^2) + N(0, variance), scaled to unit
/// standard deviation.
///
/// A term with df 1 is a z^2 + 2 b z + b^2 / a. Its constant is huge when a is near 0, so the
/// algorithm works with b^2 and with x less those constants, and nothing cancels.
struct DaviesProblem {
  int count;
  // Padded with zeros to whole vectors. No weight is zero.
  const double* weight;   ///< a
  const double* linear2;  ///< b^2
  const double* df;

  double variance;
  double x;
  double centred_x;  ///< x - sum b^2 / a
};

/// The nodes (k + 1/2) step for k < terms.
struct DaviesGrid {
  double step;
  int terms;
  double variance;  ///< of the normal part, convergence factors included
  double taper;     ///< if positive, terms are multiplied by 1 - exp(-taper u^2 / 2)
};

/// The distribution function is `start` less the sum on each grid.
struct DaviesPlan {
  // Grids grow by a factor of sqrt(2), so an int cannot count the terms of more.
  static constexpr int kMaxGrids = 64;

  DaviesResult start;
  int grid_count = 0;
  DaviesGrid grids[kMaxGrids];
};

struct DaviesSum {
  double value, absolute;
};

/// Unless `traced`, distant thresholds are settled early and the trace is incomplete.
template <VectorLevel>
struct DaviesPlanKernel {
  static void run(const DaviesProblem& problem, double accuracy, int term_limit, bool traced,
                  DaviesPlan& plan);
};

/// To well within `tolerance`. The absolute sum is computed only if `traced`.
template <VectorLevel>
struct DaviesSumKernel {
  static DaviesSum run(const DaviesProblem& problem, const DaviesGrid& grid, double tolerance,
                       bool traced);
};

}  // namespace mixsim
