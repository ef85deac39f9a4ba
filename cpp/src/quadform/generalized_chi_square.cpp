#include "mixsim/quadform/generalized_chi_square.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mixsim/base/errors.hpp"
#include "mixsim/base/interrupt.hpp"
#include "mixsim/base/threads.hpp"
#include "mixsim/quadform/distribution.hpp"
#include "mixsim/random/distributions.hpp"

namespace mixsim {
namespace {

constexpr double kLeastDf = 1e-100;
constexpr double kMostDfOrNoncentrality = 1e100;
// Draws of a term with a larger non-centrality leave it out, so that the means can cancel first.
constexpr double kLargeNoncentrality = 1e4;

double set_aside(double noncentrality) {
  return noncentrality > kLargeNoncentrality ? noncentrality : 0;
}

double draw_central(Generator& generator, double df) {
  return df > 0 ? 2 * draw_gamma(generator, df / 2) : 0;
}

/// A chi-square variate less set_aside(noncentrality).
double draw_term(Generator& generator, double df, double noncentrality) {
  const double aside = set_aside(noncentrality);
  double used = 0;
  if (df < 1 && noncentrality > 0) {
    // The term has 2 more df for each point of a Poisson process on (0, noncentrality / 2).
    used = 2 * draw_exponential(generator);
    if (used >= noncentrality) return draw_central(generator, df) - aside;
    df += 2;
  }
  if (noncentrality == 0 && df != 1) return draw_central(generator, df);
  const double z = generator.normal();
  const double shift = std::sqrt(noncentrality - used);
  const double square = aside > 0 ? z * (z + 2 * shift) - used : (z + shift) * (z + shift);
  return square + draw_central(generator, df - 1);
}

QuadraticForm broadcast(QuadraticForm form) {
  const std::pair<const char*, std::vector<double>*> columns[] = {
      {"`weights`", &form.weights}, {"`df`", &form.df}, {"`nc`", &form.noncentrality}};
  std::size_t count = 1;
  const char* counted = "";
  for (const auto& [name, values] : columns) {
    if (values->size() == 1) continue;
    require(count == 1 || values->size() == count, name, " has ", values->size(), " entries, but ",
            counted, " has ", count);
    count = values->size();
    counted = name;
  }
  for (const auto& column : columns) {
    std::vector<double>& values = *column.second;
    if (values.size() == 1) values = std::vector<double>(count, values[0]);
  }
  return form;
}

}  // namespace

GeneralizedChiSquare::GeneralizedChiSquare(QuadraticForm parameters)
    : parameters_(broadcast(std::move(parameters))) {
  const QuadraticForm& form = parameters_;
  const std::size_t count = form.weights.size();
  require(form.sigma >= 0 && std::isfinite(form.sigma),
          "`sigma` must be finite and at least 0, not ", form.sigma);
  std::vector<std::size_t> order;
  for (std::size_t k = 0; k < count; ++k) {
    require(std::isfinite(form.weights[k]), "`weights` must be finite, not ", form.weights[k]);
    require(form.df[k] >= kLeastDf && form.df[k] <= kMostDfOrNoncentrality,
            "`df` must be positive, between ", kLeastDf, " and ", kMostDfOrNoncentrality, ", not ",
            form.df[k]);
    require(form.noncentrality[k] >= 0 && form.noncentrality[k] <= kMostDfOrNoncentrality,
            "`nc` must be between 0 and ", kMostDfOrNoncentrality, ", not ", form.noncentrality[k]);
    if (form.weights[k] != 0) order.push_back(k);
  }
  require(!order.empty() || form.sigma > 0,
          "`weights` has no non-zero entry and `sigma` is 0, which leaves nothing random");

  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return form.df[a] < form.df[b]; });
  form_.sigma = form.sigma;
  for (const std::size_t k : order) {
    form_.weights.push_back(form.weights[k]);
    form_.df.push_back(form.df[k]);
    form_.noncentrality.push_back(form.noncentrality[k]);
  }
}

double GeneralizedChiSquare::evaluate(Function function, double argument) const {
  switch (function) {
    case Function::cdf:
      return std::exp(log_tails(form_, argument).lower);
    case Function::sf:
      return std::exp(log_tails(form_, argument).upper);
    case Function::logcdf:
      return log_tails(form_, argument).lower;
    case Function::logsf:
      return log_tails(form_, argument).upper;
    case Function::pdf:
      return std::exp(log_density(form_, argument));
    case Function::logpdf:
      return log_density(form_, argument);
    case Function::ppf:
      return lower_quantile(form_, argument);
    case Function::isf:
      break;
  }
  return upper_quantile(form_, argument);
}

void GeneralizedChiSquare::evaluate(Function function, const double* arguments, std::size_t count,
                                    double* values) const {
  const double inversions = function == Function::ppf || function == Function::isf ? 4 : 1;
  parallel_for(count, inversions * (1000 + 50.0 * form_.weights.size()),
               [&](std::size_t i) { values[i] = evaluate(function, arguments[i]); });
}

void GeneralizedChiSquare::draw(Generator& generator, double* values, std::size_t count) const {
  const std::size_t terms = form_.weights.size();
  DoubleDouble aside;
  for (std::size_t k = 0; k < terms; ++k) {
    aside = aside + exact_product(form_.weights[k], set_aside(form_.noncentrality[k]));
  }
  const std::size_t draws_per_check = 1 + 10000 / (terms + 1);
  for (std::size_t i = 0; i < count; ++i) {
    double sum = form_.sigma > 0 ? form_.sigma * generator.normal() : 0;
    for (std::size_t k = 0; k < terms; ++k) {
      sum += form_.weights[k] * draw_term(generator, form_.df[k], form_.noncentrality[k]);
    }
    values[i] = aside.high + (aside.low + sum);
    if ((i + 1) % draws_per_check == 0) check_interrupt();
  }
}

}  // namespace mixsim
