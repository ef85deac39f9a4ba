// Points from a mixture, in the order of the stream of R's simdataset.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mixsim/mixture/mixture.hpp"
#include "mixsim/random/generator.hpp"

namespace mixsim {

/// The most numbers in one sample, 32 GB.
constexpr double kMaxSampleSize = 4e9;

struct SampleRequest {
  int points = 0;  ///< each component gets one, and a multinomial share of the rest
  int noise_features = 0;
  int outliers = 0;
  double outlier_alpha = 0.001;  ///< outliers lie outside each ellipsoid of mass 1 - alpha
  int max_outlier_trials = 100'000;
  std::optional<Interval> box;  ///< for outliers and noise; by default the range of the means
  /// If given, one inverse Box-Cox parameter per column: x becomes (lambda x + 1)^(1 / lambda) - 1.
  std::optional<std::vector<double>> box_cox;
  bool shuffle = false;  ///< as R's X[sample(nrow(X)), ] after all other draws
  int first_label = 0;   ///< outliers get the label before it

  int rows() const { return points + outliers; }
};

/// Throws InvalidArgument if the request is wrong or too large, before any memory is set aside.
void check_request(int components, int features, const SampleRequest& request);

/// Fills `values`, by rows of features + noise_features, and `labels`. Covariances may be singular
/// unless there are outliers.
void sample(const Mixture& mixture, const SampleRequest& request, Generator& generator,
            double* values, std::int64_t* labels);

}  // namespace mixsim
