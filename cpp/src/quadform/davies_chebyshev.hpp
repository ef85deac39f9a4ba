#pragma once

namespace mixsim {

/// Constants of interpolation at the Chebyshev points of [-1, 1], with Lagrange basis l_j.
struct ChebyshevRule {
  static constexpr int kSize = 16;

  double nodes[kSize];                ///< ascending
  double at_centre[kSize];            ///< l_j(0)
  double on_left_half[kSize][kSize];  ///< [i][j]: l_j at node i of [-1, 0]
  /// From values at the nodes to the two highest Chebyshev coefficients, which gauge the error.
  double highest_coefficients[2][kSize];
};

const ChebyshevRule& chebyshev_rule();

}  // namespace mixsim
