#include "mixture/curve.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixsim/base/threads.hpp"
#include "mixture/saddle_kernel.hpp"

namespace mixsim {
namespace {

std::vector<double> overlaps_of(const Measurement& measurement) {
  std::vector<double> overlaps(measurement.chances.size() / 2);
  for (std::size_t pair = 0; pair < overlaps.size(); ++pair)
    overlaps[pair] = measurement.overlap(pair);
  return overlaps;
}

}  // namespace

OverlapCurve::OverlapCurve(const PairTable& table, const DaviesSettings& settings, bool keep_faults)
    : table_(table),
      settings_(settings),
      keep_faults_(keep_faults),
      moving_pairs_(table.pairs.size()),
      saddles_(table.stride, 0.5),
      estimates_(table.stride) {
  std::iota(moving_pairs_.begin(), moving_pairs_.end(), 0);
}

void OverlapCurve::freeze(std::vector<char> frozen, const Measurement& start) {
  frozen_ = std::move(frozen);
  common_multiplier_ = start.multiplier;
  estimated_at_ = 0;
  frozen_chances_ = start.chances;
  moving_pairs_.clear();
  for (std::size_t pair = 0; pair < table_.pairs.size(); ++pair) {
    if (is_frozen(pair)) continue;
    moving_pairs_.push_back(pair);
    frozen_chances_[2 * pair] = frozen_chances_[2 * pair + 1] = NAN;
  }
}

bool OverlapCurve::is_frozen(std::size_t pair) const {
  return frozen_[table_.pairs[pair].first] && frozen_[table_.pairs[pair].second];
}

Scaling OverlapCurve::scaling(double multiplier) const {
  return has_frozen_pairs() ? Scaling{common_multiplier_, multiplier, frozen_.data()}
                            : Scaling{multiplier};
}

double OverlapCurve::summarise(const std::vector<double>& overlaps, Summary summary) const {
  if (summary == Summary::generalized)
    return generalized_overlap(table_.components, overlaps.data());
  double total = 0, largest = 0;
  for (const std::size_t pair : moving_pairs_) {
    total += overlaps[pair];
    if (overlaps[pair] > largest) largest = overlaps[pair];
  }
  return summary == Summary::max ? largest : total / static_cast<double>(table_.pairs.size());
}

void OverlapCurve::update_estimates(double multiplier) {
  if (multiplier == estimated_at_) return;
  const PairArrays arrays{
      table_.pairs.data(),   table_.pairs.size(),    table_.stride,
      table_.terms,          table_.features,        table_.df(),
      table_.ratio.data(),   table_.distance.data(), table_.log_determinant.data(),
      table_.log_odds.data()};
  const Scaling at = scaling(multiplier);
  parallel_for(table_.stride / kMaxLanes, 200 + 15 * table_.terms, [&](std::size_t block) {
    dispatch<SaddleKernel>(arrays, at, block * kMaxLanes, saddles_.data(), estimates_.data());
  });
  for (const std::size_t pair : moving_pairs_) {
    // Rounding can defeat the formula when two components are all but identical, or all but apart.
    if (std::isnan(estimates_[pair])) {
      estimates_[pair] =
          Comparison(table_, 2 * pair, at).exact() + Comparison(table_, 2 * pair + 1, at).exact();
    }
  }
  estimated_at_ = multiplier;
}

double OverlapCurve::estimate(double multiplier, Summary summary) {
  update_estimates(multiplier);
  return summarise(estimates_, summary);
}

void OverlapCurve::compute(Measurement& measurement, const std::vector<std::size_t>& pairs,
                           double accuracy) {
  const Scaling at = scaling(measurement.multiplier);
  parallel_for(2 * pairs.size(), Comparison::cost(table_, accuracy), [&](std::size_t task) {
    const std::size_t index = 2 * pairs[task / 2] + task % 2;
    const Comparison comparison(table_, index, at);
    measurement.chances[index] = keep_faults_ && comparison.defeats_davies(settings_)
                                     ? Measurement::kFault
                                     : comparison.approximate({accuracy, settings_.term_limit});
  });
  if (keep_faults_) {
    met_fault_ |=
        std::count(measurement.chances.begin(), measurement.chances.end(), Measurement::kFault) > 0;
  }
}

Measurement OverlapCurve::measure_pairs(double multiplier, const std::vector<std::size_t>& pairs,
                                        double accuracy) {
  Measurement measurement{multiplier, 0, frozen_chances_};
  measurement.chances.resize(2 * table_.pairs.size(), NAN);
  compute(measurement, pairs, accuracy);
  return measurement;
}

/// The pairs that could have the largest overlap, if each is off by a factor in `range` and a
/// slack.
std::vector<std::size_t> OverlapCurve::contenders(const std::vector<double>& overlaps,
                                                  Interval range, double slack) const {
  const double threshold =
      summarise(overlaps, Summary::max) * range.lower / range.upper - 2 * slack;
  std::vector<std::size_t> pairs;
  std::copy_if(moving_pairs_.begin(), moving_pairs_.end(), std::back_inserter(pairs),
               [&](std::size_t pair) { return overlaps[pair] >= threshold; });
  return pairs;
}

Measurement OverlapCurve::measure(double multiplier, Summary summary, double accuracy) {
  const bool shortlist = summary == Summary::max && !keep_faults_ && moving_pairs_.size() > 1;
  if (shortlist) update_estimates(multiplier);
  Measurement measurement =
      shortlist ? measure_pairs(multiplier, contenders(estimates_, kEstimateRange, 2 * tolerance()),
                                accuracy)
                : measure_pairs(multiplier, moving_pairs_, accuracy);
  measurement.value = summarise(overlaps_of(measurement), summary);
  return measurement;
}

void OverlapCurve::complete(Measurement& measurement) {
  std::vector<std::size_t> missing;
  std::copy_if(moving_pairs_.begin(), moving_pairs_.end(), std::back_inserter(missing),
               [&](std::size_t pair) { return std::isnan(measurement.overlap(pair)); });
  compute(measurement, missing, tolerance());
}

Side OverlapCurve::side_of(const Measurement& measurement, const Goal& goal) const {
  const double miss = measurement.value - goal.value;
  if (std::abs(miss) <= tolerance()) return Side::within;
  return miss < 0 ? Side::below : Side::above;
}

Verdict OverlapCurve::judge(double multiplier, const Goal& goal) {
  // R's value is within 2 tolerances of the truth, and the band is one wide on each side.
  const double margin = 3 * tolerance();
  if (!keep_faults_) {
    const double estimated = estimate(multiplier, goal.summary);
    if (estimated / kEstimateRange.lower < goal.value - margin) return {Side::below, {}};
    if (estimated / kEstimateRange.upper > goal.value + margin) return {Side::above, {}};
  }
  for (double accuracy = goal.value / 100; accuracy > 10 * tolerance(); accuracy /= 100) {
    const double miss = measure(multiplier, goal.summary, accuracy).value - goal.value;
    if (std::abs(miss) > 2 * accuracy + margin) return {miss < 0 ? Side::below : Side::above, {}};
  }
  Measurement measurement = measure(multiplier, goal.summary, tolerance());
  if (const Side side = side_of(measurement, goal); side != Side::within) return {side, {}};
  return {Side::within, std::move(measurement)};
}

std::size_t OverlapCurve::worst_pair(double multiplier) {
  auto pairs = moving_pairs_;
  double rough = tolerance();
  if (!keep_faults_) {
    rough = std::max(rough, estimate(multiplier, Summary::max) / 1000);
    pairs = contenders(estimates_, kEstimateRange, 2 * tolerance());
  }
  if (pairs.size() > 1 && rough > tolerance()) {
    pairs = contenders(overlaps_of(measure_pairs(multiplier, pairs, rough)), {1, 1},
                       2 * (rough + tolerance()));
  }
  return pairs.size() == 1 ? pairs[0]
                           : worst_measured_pair(measure_pairs(multiplier, pairs, tolerance()));
}

std::size_t worst_measured_pair(const Measurement& measurement) {
  std::size_t worst = 0;
  double largest = -INFINITY;
  for (std::size_t pair = 0; 2 * pair < measurement.chances.size(); ++pair) {
    if (measurement.overlap(pair) > largest) {
      largest = measurement.overlap(pair);
      worst = pair;
    }
  }
  return worst;
}

}  // namespace mixsim
