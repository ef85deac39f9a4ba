#pragma once

#include <memory>

#include "quadform/davies_kernel.hpp"

namespace mixsim {

/// Collects the terms of a DaviesProblem and solves it. Any scale will do whose squares are finite.
class DaviesSolver {
 public:
  explicit DaviesSolver(int most_terms);
  DaviesSolver(const DaviesSolver&) = delete;
  DaviesSolver& operator=(const DaviesSolver&) = delete;

  void add_term(double weight, double linear2, double df) {
    if (weight * weight <= 1e-24 * linear2) {
      // Normal to twelve digits, and its constant b^2 / a would swamp x.
      normal_terms_variance_ += 4 * linear2;
      return;
    }
    weight_[count_] = weight;
    linear2_[count_] = linear2;
    df_[count_++] = df;
    terms_variance_ += 2 * df * weight * weight + 4 * linear2;
  }

  /// Call once, after the last term.
  void finish(double variance, double x, double centred_x);

  DaviesResult solve(double accuracy, int term_limit, bool traced = false) const;

  /// The same as !solve(...).has_value(), without summing.
  bool faults(double accuracy, int term_limit) const;

 private:
  static constexpr int kTermsOnStack = 128;

  void make_plan(double accuracy, int term_limit, bool traced, DaviesPlan& plan) const;

  alignas(64) double on_stack_[3 * kTermsOnStack];
  std::unique_ptr<double[]> on_heap_;
  double *weight_, *linear2_, *df_;
  int count_ = 0;

  double terms_variance_ = 0, normal_terms_variance_ = 0;
  double scale_ = 1;
  DaviesProblem problem_;
};

}  // namespace mixsim
