#include <doctest/doctest.h>

#include <cmath>
#include <limits>

#include "mixsim/base/errors.hpp"
#include "mixsim/quadform/distribution.hpp"
#include "mixsim/quadform/generalized_chi_square.hpp"

using namespace mixsim;

namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-11); }

double normal_tail(double z) { return std::erfc(z / std::sqrt(2.0)) / 2; }

}  // namespace

TEST_CASE("a difference of exponentials has its closed form") {
  const QuadraticForm form{{1.5, -0.5}, {2, 2}, {0, 0}, 0};
  for (const double x : {0.0, 1e-300, 1e-10, 0.3, 5.0, 2e3, 1e9, 1e200}) {
    CAPTURE(x);
    CHECK(log_tails(form, x).upper == near(std::log(0.75) - x / 3));
    CHECK(log_tails(form, -x).lower == near(std::log(0.25) - x));
    CHECK(log_density(form, x) == near(std::log(0.25) - x / 3));
  }
}

TEST_CASE("one term of one df is a squared normal") {
  for (const double shift : {0.0, 0.5, 4.0, 30.0, 100.0}) {
    for (const double root : {shift + 0.01, shift + 1, shift + 30}) {
      const QuadraticForm form{{-4}, {1}, {shift * shift}, 0};
      CHECK(log_tails(form, -4 * root * root).lower ==
            near(std::log(normal_tail(root - shift) + normal_tail(root + shift))));
    }
  }
}

TEST_CASE("a form without terms is normal, or a constant") {
  for (const double z : {-3.0, 0.0, 0.1, 35.0}) {
    CHECK(log_tails({{}, {}, {}, 2}, 2 * z).upper == near(std::log(normal_tail(z))));
  }
  CHECK(log_tails({{0}, {1}, {3}, 0}, 0.0).upper == -kInfinity);
  CHECK(log_tails({}, -1.0).lower == -kInfinity);
}

TEST_CASE("the mean of a term that is all but normal cancels against the low part of x") {
  const double weight = 1.1e-20, noncentrality = 3.3e40;
  const QuadraticForm form{{weight}, {1}, {noncentrality}, 0};
  const double deviation = 2 * weight * std::sqrt(noncentrality);
  for (const double z : {-2.0, 0.0, 0.7, 20.0}) {
    const DoubleDouble x = exact_product(weight, noncentrality) + z * deviation;
    CHECK(log_tails(form, x).upper == near(std::log(normal_tail(z))));
  }
}

TEST_CASE("quantiles of an exponential") {
  const QuadraticForm form{{1}, {2}, {0}, 0};
  for (const double probability : {1e-300, 1e-9, 0.001, 0.5, 0.99}) {
    CHECK(upper_quantile(form, probability) / std::log(probability) == near(-2));
    CHECK(lower_quantile(form, probability) / std::log1p(-probability) == near(-2));
  }
  CHECK(upper_quantile(form, 0) == kInfinity);
  CHECK(upper_quantile(form, 1) == 0);
}

TEST_CASE("an invalid form is refused") {
  CHECK_THROWS_AS(GeneralizedChiSquare({{1, 2}, {1, 1, 1}, {0}, 0}), InvalidArgument);
  CHECK_THROWS_AS(GeneralizedChiSquare({{1}, {0}, {0}, 0}), InvalidArgument);
}
