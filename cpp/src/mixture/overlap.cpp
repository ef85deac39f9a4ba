#include "mixsim/mixture/overlap.hpp"

#include <algorithm>
#include <cmath>

#include "mixsim/base/eigen.hpp"
#include "mixsim/base/errors.hpp"
#include "mixsim/base/threads.hpp"
#include "mixture/comparison.hpp"

namespace mixsim {
namespace {

template <class Chance>
Overlap compare_all(const Mixture& mixture, double tolerance, const Chance& chance) {
  check_parameters(mixture);
  require(mixture.components >= 2, "overlap needs two components or more, but `weights` has one");
  const PairTable table(mixture);
  std::vector<double> chances(2 * table.pairs.size());
  parallel_for(chances.size(), Comparison::cost(table, tolerance), [&](std::size_t index) {
    chances[index] = chance(Comparison(table, index, Scaling{}));
  });
  return summarise(mixture.components, chances);
}

std::vector<double> pair_overlaps(const Overlap& overlap) {
  const std::size_t count = overlap.components;
  std::vector<double> values;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = i + 1; j < count; ++j) {
      values.push_back(overlap.matrix[i * count + j] + overlap.matrix[j * count + i]);
    }
  }
  return values;
}

}  // namespace

void check_settings(const DaviesSettings& settings) {
  require(settings.tolerance >= 1e-13 && settings.tolerance < 1,
          "`tol` must be at least 1e-13 and below 1, not ", settings.tolerance);
  require(settings.term_limit >= 1, "`term_limit` must be at least 1, not ", settings.term_limit);
}

Overlap summarise(int components, const std::vector<double>& chances) {
  const std::size_t count = components;
  Overlap overlap{components, std::vector<double>(count * count, 1)};
  overlap.max = -1;
  const double* chance = chances.data();
  for (int i = 0; i < components; ++i) {
    for (int j = i + 1; j < components; ++j, chance += 2) {
      overlap.matrix[i * count + j] = chance[0];
      overlap.matrix[j * count + i] = chance[1];
      const double pair = chance[0] + chance[1];
      overlap.mean += pair;
      if (pair > overlap.max) {
        overlap.max = pair;
        overlap.max_pair = {i, j};
      }
    }
  }
  overlap.mean /= static_cast<double>(chances.size() / 2);
  return overlap;
}

double generalized_overlap(int components, const double* pair_overlaps) {
  // Without the unit diagonal, and scaled to 1, tiny overlaps keep their digits.
  const double* end = pair_overlaps + static_cast<std::size_t>(components) * (components - 1) / 2;
  const auto [least, largest] = std::minmax_element(pair_overlaps, end);
  const double scale = std::max(*largest, -*least);
  if (scale == 0) return 0;
  Matrix matrix(components, components);
  for (int i = 0; i < components; ++i) {
    for (int j = i + 1; j < components; ++j) {
      const double entry = *pair_overlaps++ / scale;
      matrix(i, j) = matrix(j, i) = std::abs(entry) > 1e-30 ? entry : 0;
    }
  }
  return scale * eigenvalues(std::move(matrix)).back() / (components - 1);
}

double Overlap::standard_deviation() const {
  const auto values = pair_overlaps(*this);
  if (values.size() < 2 || max == 0) return 0;
  double squares = 0;
  for (const double value : values) squares += std::pow((value - mean) / max, 2);
  return std::abs(max) * std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double Overlap::generalized() const {
  return generalized_overlap(components, pair_overlaps(*this).data());
}

Overlap exact_overlap(const Mixture& mixture) {
  return compare_all(mixture, 1e-3,
                     [](const Comparison& comparison) { return comparison.exact(); });
}

Overlap davies_overlap(const Mixture& mixture, const DaviesSettings& settings) {
  check_settings(settings);
  return compare_all(mixture, settings.tolerance, [&](const Comparison& comparison) {
    return comparison.approximate(settings);
  });
}

}  // namespace mixsim
