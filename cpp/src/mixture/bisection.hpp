// R bisects the multiplier and stops at the first midpoint within the tolerance of the goal. To
// get R's covariances to the last bit, the search must stop at that same midpoint.
#pragma once

#include <optional>
#include <vector>

#include "mixture/curve.hpp"

namespace mixsim {

/// Brackets (0, ends[0]), (ends[0], ends[1]), ..., tried in turn.
using Brackets = std::vector<double>;

/// Bisects with side_of(midpoint) as the judge. Returns the midpoint that is within, if any.
template <class Judge>
std::optional<double> bisect(const Brackets& ends, double smallest, Judge side_of) {
  double start = 0;
  for (const double end : ends) {
    for (double low = start, high = end;;) {
      const double midpoint = (low + high) / 2;
      if (midpoint == low || midpoint == high || midpoint < smallest) break;
      const Side side = side_of(midpoint);
      if (side == Side::within) return midpoint;
      (side == Side::below ? low : high) = midpoint;
    }
    start = end;
  }
  return {};
}

/// The measurement at which R's bisection stops, or nothing if it misses every bracket.
std::optional<Measurement> find_multiplier(OverlapCurve& curve, const Goal& goal,
                                           const Brackets& ends);

/// The same by judging every midpoint: slower, but free of assumptions about the curve.
std::optional<Measurement> find_multiplier_stepwise(OverlapCurve& curve, const Goal& goal,
                                                    const Brackets& ends);

}  // namespace mixsim
