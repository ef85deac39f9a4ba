// A checked quadratic form, and its distribution over arrays.
#pragma once

#include <cstddef>

#include "mixsim/quadform/quadratic_form.hpp"
#include "mixsim/random/generator.hpp"

namespace mixsim {

class GeneralizedChiSquare {
 public:
  enum class Function { cdf, sf, logcdf, logsf, pdf, logpdf, ppf, isf };

  /// A vector of one entry stands for all terms. Throws InvalidArgument unless the form is valid
  /// and not a constant.
  explicit GeneralizedChiSquare(QuadraticForm parameters);

  /// All terms, in the order given.
  const QuadraticForm& parameters() const { return parameters_; }

  /// The terms of non-zero weight, in order of df.
  const QuadraticForm& form() const { return form_; }

  double evaluate(Function function, double argument) const;

  /// Shares the arguments among the threads.
  void evaluate(Function function, const double* arguments, std::size_t count,
                double* values) const;

  void draw(Generator& generator, double* values, std::size_t count) const;

 private:
  QuadraticForm parameters_, form_;
};

}  // namespace mixsim
