// R measures some twenty midpoints; this needs two or three. The estimate, corrected by what has
// been measured, predicts the band in which the bisection will stop. The midpoints are replayed
// against that band, and only the predicted stop is measured, along with any midpoint too close to
// call. Whenever the curve does not behave as predicted, every midpoint is judged after all.
#include "mixture/bisection.hpp"

#include <algorithm>
#include <cmath>

#include "mixsim/base/interrupt.hpp"
#include "mixture/root_model.hpp"

namespace mixsim {
namespace {

// Nearer to zero, the goal is lost in the error of Davies' algorithm.
constexpr double kLeastPredictableGoal = 40;  // in tolerances
constexpr int kMostMeasurements = 10;

/// Below this, the variance ratios of frozen and shrunken components leave the plain range.
double smallest_multiplier(const OverlapCurve& curve) {
  return curve.has_frozen_pairs() ? 1e-30 : 1e-290;
}

class Replay {
 public:
  Replay(OverlapCurve& curve, const Goal& goal, const Brackets& ends)
      : curve_(curve),
        goal_(goal),
        ends_(ends),
        model_(curve, goal, smallest_multiplier(curve), ends.back()) {
    path_.reserve(64);
    measured_.reserve(kMostMeasurements);
  }

  std::optional<Measurement> run() {
    if (!model_.locate()) return stepwise();
    while (measured_.size() < kMostMeasurements) {
      const auto stop = predict_stop();
      if (!stop) break;
      Measurement* hit = find(*stop);
      if (!hit) {
        if (!model_.correct(measure(*stop))) break;
      } else if (const auto doubt = doubtful_midpoint(*hit)) {
        measure(*doubt);
      } else if (curve_.is_monotone() || distant_midpoints_agree(*stop)) {
        return std::move(*hit);
      } else {
        break;
      }
    }
    return stepwise();
  }

 private:
  std::optional<Measurement> stepwise() {
    const Goal clear_of_noise{goal_.summary, goal_.value - 4 * curve_.tolerance()};
    if (curve_.is_monotone() && curve_.judge(ends_.back(), clear_of_noise).side == Side::below)
      return {};
    return find_multiplier_stepwise(curve_, goal_, ends_);
  }

  const Measurement& measure(double multiplier) {
    return measured_.emplace_back(curve_.measure(multiplier, goal_.summary, curve_.tolerance()));
  }

  Measurement* find(double multiplier) {
    for (Measurement& measurement : measured_) {
      if (measurement.multiplier == multiplier) return &measurement;
    }
    return nullptr;
  }

  std::optional<double> predict_stop() {
    const Interval band = model_.band();
    path_.clear();
    return bisect(ends_, smallest_multiplier(curve_), [&](double midpoint) {
      path_.push_back(midpoint);
      if (const Measurement* known = find(midpoint)) return curve_.side_of(*known, goal_);
      return midpoint < band.lower   ? Side::below
             : midpoint > band.upper ? Side::above
                                     : Side::within;
    });
  }

  /// The latest midpoint before the stop that the measurements do not place outside the band.
  std::optional<double> doubtful_midpoint(const Measurement& stop) {
    for (auto midpoint = path_.rbegin(); midpoint != path_.rend(); ++midpoint) {
      const Side expected = *midpoint < stop.multiplier ? Side::below : Side::above;
      const auto settles = [&](const Measurement& anchor) {
        return model_.proves(anchor, *midpoint, expected);
      };
      if (!find(*midpoint) && std::none_of(measured_.begin(), measured_.end(), settles))
        return *midpoint;
    }
    return {};
  }

  /// A curve that may turn must be looked at wherever R looked, beyond the model's reach.
  bool distant_midpoints_agree(double stop) {
    const double at_stop = curve_.estimate(stop, goal_.summary);
    double checked = stop;
    for (const double midpoint : path_) {
      const double distance = std::log(midpoint / stop);
      if (std::abs(distance) < model_.reach() || std::abs(midpoint / checked - 1) < 0.02) continue;
      checked = midpoint;
      // The error of the estimate drifts slowly, so a clear trend in it is a trend in the truth.
      const double trend = std::log(curve_.estimate(midpoint, goal_.summary) / at_stop);
      const double drift = model_.drift_rate() * std::min(std::abs(distance), 4.0);
      if ((distance > 0 ? trend : -trend) > drift + curve_.tolerance() * 2 / goal_.value) continue;
      if (curve_.judge(midpoint, goal_).side != (distance > 0 ? Side::above : Side::below))
        return false;
    }
    return true;
  }

  OverlapCurve& curve_;
  const Goal& goal_;
  const Brackets& ends_;
  RootModel model_;
  std::vector<double> path_;
  std::vector<Measurement> measured_;
};

}  // namespace

std::optional<Measurement> find_multiplier(OverlapCurve& curve, const Goal& goal,
                                           const Brackets& ends) {
  if (curve.keeps_faults() || goal.value < kLeastPredictableGoal * curve.tolerance()) {
    return find_multiplier_stepwise(curve, goal, ends);
  }
  return Replay(curve, goal, ends).run();
}

std::optional<Measurement> find_multiplier_stepwise(OverlapCurve& curve, const Goal& goal,
                                                    const Brackets& ends) {
  Verdict verdict{};
  bisect(ends, smallest_multiplier(curve), [&](double midpoint) {
    check_interrupt();
    verdict = curve.judge(midpoint, goal);
    return verdict.side;
  });
  return std::move(verdict.measurement);
}

}  // namespace mixsim
