#include "mixsim/quadform/davies.hpp"

#include <algorithm>
#include <cmath>

#include "mixsim/base/double_double.hpp"
#include "mixsim/base/errors.hpp"
#include "mixsim/quadform/distribution.hpp"
#include "quadform/davies_solver.hpp"

namespace mixsim {
namespace {

void check_arguments(const QuadraticForm& form, double x, double accuracy, int term_limit) {
  require(form.weights.size() <= 10'000'000, "`weights` is limited to 10,000,000 terms");
  require(form.df.size() == form.weights.size(), "`df` must have the length of `weights`");
  require(form.noncentrality.size() == form.weights.size(),
          "`nc` must have the length of `weights`");
  for (std::size_t k = 0; k < form.weights.size(); ++k) {
    require(std::isfinite(form.weights[k]), "`weights` must be finite, not ", form.weights[k]);
    require(form.df[k] >= 0 && form.df[k] <= 1e7 && form.df[k] == std::floor(form.df[k]),
            "`df` must hold whole numbers from 0 to 1e7, not ", form.df[k]);
    require(form.noncentrality[k] >= 0 && form.noncentrality[k] <= 1e100,
            "`nc` must be between 0 and 1e100, not ", form.noncentrality[k]);
  }
  require(std::isfinite(form.sigma), "`sigma` must be finite, not ", form.sigma);
  require(!std::isnan(x), "`x` must not be NaN");
  require(accuracy > 0 && accuracy < 1, "`tol` must be between 0 and 1, not ", accuracy);
  require(term_limit >= 1, "`term_limit` must be at least 1, not ", term_limit);
}

double exact_cdf(QuadraticForm form, double x) {
  // Davies allows a term of no degrees of freedom; this is its limit.
  for (double& df : form.df) df = std::max(df, 1e-100);
  form.sigma = std::abs(form.sigma);
  return std::exp(log_tails(form, x).lower);
}

}  // namespace

DaviesResult davies(const QuadraticForm& form, double x, double accuracy, int term_limit) {
  check_arguments(form, x, accuracy, term_limit);
  const int count = static_cast<int>(form.weights.size());
  double largest = std::max(std::abs(form.sigma), 1e-300);
  for (const double weight : form.weights) largest = std::max(largest, std::abs(weight));
  const double unit = std::ldexp(1.0, std::ilogb(largest));

  DaviesSolver solver(count);
  const double scaled_x = std::clamp(x / unit, -1e150, 1e150);
  DoubleDouble centred_x = scaled_x;
  for (int k = 0; k < count; ++k) {
    const double a = form.weights[k] / unit, nc = form.noncentrality[k];
    if (nc > 0) centred_x = centred_x - exact_product(a, nc);
    solver.add_term(a, a * a * nc, form.df[k]);
  }
  solver.finish((form.sigma / unit) * (form.sigma / unit), scaled_x, centred_x.high);
  DaviesResult result = solver.solve(accuracy, term_limit, true);
  result.trace.rescale(unit);
  if (!result.has_value()) result.cdf = exact_cdf(form, x);
  return result;
}

}  // namespace mixsim
