#include "quadform/davies_chebyshev.hpp"

#include <cmath>
#include <initializer_list>

namespace mixsim {
namespace {

ChebyshevRule make_rule() {
  constexpr int kSize = ChebyshevRule::kSize;
  ChebyshevRule rule;
  for (int j = 0; j < kSize; ++j) {
    const double angle = std::acos(-1.0) * (kSize - j - 0.5) / kSize;
    rule.nodes[j] = std::cos(angle);
    for (const int k : {0, 1})
      rule.highest_coefficients[k][j] = 2 * std::cos((kSize - 1 - k) * angle) / kSize;
  }
  const auto lagrange = [&](int j, double t) {
    double value = 1;
    for (int i = 0; i < kSize; ++i) {
      if (i != j) value *= (t - rule.nodes[i]) / (rule.nodes[j] - rule.nodes[i]);
    }
    return value;
  };
  for (int j = 0; j < kSize; ++j) {
    rule.at_centre[j] = lagrange(j, 0);
    for (int i = 0; i < kSize; ++i) rule.on_left_half[i][j] = lagrange(j, (rule.nodes[i] - 1) / 2);
  }
  return rule;
}

// Made at start-up: a lock taken on first use could be held across a fork.
const ChebyshevRule kRule = make_rule();

}  // namespace

const ChebyshevRule& chebyshev_rule() { return kRule; }

}  // namespace mixsim
