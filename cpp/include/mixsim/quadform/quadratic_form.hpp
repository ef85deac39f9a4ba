#pragma once

#include <vector>

namespace mixsim {

/// The random variable sum_k weights[k] chi^2(df[k], noncentrality[k]) + sigma N(0, 1), all
/// parts independent. The three vectors have one length, which may be zero.
struct QuadraticForm {
  std::vector<double> weights;
  std::vector<double> df;
  std::vector<double> noncentrality;
  double sigma = 0;
};

}  // namespace mixsim
