#include "quadform/davies_solver.hpp"

#include <algorithm>
#include <cmath>

namespace mixsim {
namespace {

// Far below what doubles can deliver; it keeps the products in the kernels finite.
constexpr double kFinestAccuracy = 1e-21;
// The error that interpolation may add to a sum, beside the accuracy asked for.
constexpr double kSumToleranceShare = 1e-4;

}  // namespace

DaviesSolver::DaviesSolver(int most_terms) {
  const std::size_t capacity = pad_to_lanes(most_terms);
  if (capacity > kTermsOnStack) on_heap_ = std::make_unique<double[]>(3 * capacity);
  weight_ = on_heap_ ? on_heap_.get() : on_stack_;
  linear2_ = weight_ + capacity;
  df_ = linear2_ + capacity;
}

void DaviesSolver::finish(double variance, double x, double centred_x) {
  if (normal_terms_variance_ > 0) {
    variance += normal_terms_variance_;
    x = centred_x;
    for (int k = 0; k < count_; ++k) x += linear2_[k] / weight_[k];
  }
  scale_ = std::sqrt(variance + terms_variance_);
  const double shrink = scale_ > 0 ? 1 / scale_ : 1;
  for (int k = 0; k < pad_to_lanes(count_); ++k) {
    weight_[k] = k < count_ ? weight_[k] * shrink : 0;
    linear2_[k] = k < count_ ? linear2_[k] * shrink * shrink : 0;
    df_[k] = k < count_ ? df_[k] : 0;
  }
  problem_ = {count_,     weight_,           linear2_, df_, variance * shrink * shrink,
              x * shrink, centred_x * shrink};
}

void DaviesSolver::make_plan(double accuracy, int term_limit, bool traced, DaviesPlan& plan) const {
  if (scale_ == 0) {
    plan.start.cdf = problem_.centred_x > 0;
    return;
  }
  dispatch<DaviesPlanKernel>(problem_, std::max(accuracy, kFinestAccuracy), term_limit, traced,
                             plan);
}

bool DaviesSolver::faults(double accuracy, int term_limit) const {
  DaviesPlan plan;
  make_plan(accuracy, term_limit, false, plan);
  return !plan.start.has_value();
}

DaviesResult DaviesSolver::solve(double accuracy, int term_limit, bool traced) const {
  DaviesPlan plan;
  make_plan(accuracy, term_limit, traced, plan);
  DaviesResult result = plan.start;
  if (result.has_value()) {
    for (int i = 0; i < plan.grid_count; ++i) {
      const DaviesSum sum = dispatch<DaviesSumKernel>(
          problem_, plan.grids[i], std::clamp(accuracy * kSumToleranceShare, 1e-15, 1e-10), traced);
      result.cdf -= sum.value;
      result.trace.absolute_sum += sum.absolute;
    }
    if (!std::isfinite(result.cdf)) result.fault = DaviesFault::no_grid_found;
  }
  if (traced && scale_ > 0) {
    DaviesTrace& trace = result.trace;
    trace.rescale(scale_);
    if (trace.absolute_sum > 0 && trace.absolute_sum + accuracy / 10 == trace.absolute_sum) {
      result.fault = DaviesFault::roundoff;
    }
  }
  return result;
}

}  // namespace mixsim
