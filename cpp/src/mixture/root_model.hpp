#pragma once

#include "mixture/curve.hpp"

namespace mixsim {

/// Predicts R's value f near the multiplier c at which it meets a goal.
///
/// The estimate g gives the shape, and measurements the level: log f = offset + gain log g.
class RootModel {
 public:
  RootModel(OverlapCurve& curve, const Goal& goal, double smallest, double largest);

  /// Finds the root of the estimate. This and correct() return false if there is no root within
  /// the limits at which the curve clearly rises.
  bool locate();

  /// Takes in a measurement at the curve's tolerance.
  bool correct(const Measurement& measurement);

  double root() const;

  /// Where f is predicted to be within the tolerance of the goal.
  Interval band() const;

  /// How far in log c the curve is taken to be a rising line.
  double reach() const;

  /// A bound on |d log(f / g) / d log c|.
  double drift_rate() const;

  /// Whether f at `multiplier` is surely on `side` of the band, going by one measurement at the
  /// curve's tolerance. Beyond reach() this assumes that the curve does not turn.
  bool proves(const Measurement& anchor, double multiplier, Side side) const;

 private:
  struct Point {
    double log_multiplier, log_estimate;
  };

  Point sample(double log_multiplier);
  double first_guess() const;
  bool aim(Point point, double wanted);

  OverlapCurve& curve_;
  Goal goal_;
  Interval limits_;  ///< of log c
  double log_ceiling_ = 0;

  double log_root_ = 0;
  double elasticity_ = 0;  ///< d log g / d log c; 0 until known
  double gain_ = 1;
  double slope_error_ = 1;  ///< a bound on the relative error of gain * elasticity

  // The latest measurement.
  bool has_measurement_ = false;
  double log_value_ = 0, log_estimate_ = 0;
};

}  // namespace mixsim
