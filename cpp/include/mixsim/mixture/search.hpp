// Random mixtures with a prescribed overlap (Maitra and Melnykov 2010).
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mixsim/mixture/mixture.hpp"
#include "mixsim/mixture/overlap.hpp"
#include "mixsim/random/generator.hpp"

namespace mixsim {

/// How a mixture is drawn, before its covariances are scaled.
struct Design {
  int components = 0, features = 0;
  bool spherical = false;
  bool homogeneous = false;
  double max_eccentricity = 0.9;
  double min_weight = 1;  ///< weights are equal unless it is below 1 / components
  Interval box{0, 1};     ///< for each coordinate of the means
};

/// The mean, the maximum, both of them, or the generalized overlap.
struct Targets {
  std::optional<double> mean, max, generalized;
};

struct SearchOptions {
  DaviesSettings davies;  ///< its tolerance is also that of the targets
  int max_draws = 100;
  /// If no draw reaches the targets because its shapes alone keep the components apart, move the
  /// covariances towards their average as far as needed.
  bool may_blend_shapes = false;
  /// Judge every midpoint of each bisection. The result is the same, only slower; it is there to
  /// check the default, which predicts them.
  bool stepwise = false;
};

struct SearchResult {
  Mixture mixture;
  Overlap overlap;         ///< by Davies' algorithm
  double shape_blend = 0;  ///< the share of the average covariance in each one, before scaling
};

/// Gives the mixture of R's MixSim wherever that meets the targets, and leaves the generator as R
/// does. Where R misses or gives up, it searches on. Throws UnreachableOverlap if that fails too.
SearchResult find_mixture(const Design& design, const Targets& targets,
                          const SearchOptions& options, Generator& generator);

/// One search per seed, spread over the threads.
std::vector<SearchResult> find_mixtures(const Design& design, const Targets& targets,
                                        const SearchOptions& options,
                                        const std::vector<std::int32_t>& seeds);

}  // namespace mixsim
