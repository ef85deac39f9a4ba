#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

#include "mixsim/base/eigen.hpp"
#include "mixsim/base/interrupt.hpp"
#include "mixsim/base/threads.hpp"
#include "mixsim/random/generator.hpp"

using namespace mixsim;

namespace {

struct WithThreads {
  int before = num_threads();
  WithThreads() { set_num_threads(4); }
  ~WithThreads() { set_num_threads(before); }
};

/// The largest entry of A V - V L and of V'V - I.
double residual(const Matrix& a, const Eigensystem& system) {
  const Matrix rows = transpose(system.vectors);
  const Matrix images = times_transpose(a, rows), products = times_transpose(rows, rows);
  double worst = 0;
  for (int i = 0; i < a.rows(); ++i) {
    for (int j = 0; j < a.rows(); ++j) {
      worst = std::max({worst, std::abs(images(i, j) - system.vectors(i, j) * system.values[j]),
                        std::abs(products(i, j) - (i == j))});
    }
  }
  return worst;
}

}  // namespace

TEST_CASE_FIXTURE(WithThreads, "nested loops run every task once") {
  for (int round = 0; round < 200; ++round) {
    std::vector<int> visits(37 * 11);
    parallel_for(37, 1e5, [&](std::size_t i) {
      parallel_for(11, 1e5, [&](std::size_t j) { ++visits[i * 11 + j]; });
    });
    REQUIRE(visits == std::vector<int>(visits.size(), 1));
  }
}

TEST_CASE_FIXTURE(WithThreads, "the exception of the lowest task comes through") {
  const auto task = [](std::size_t i) {
    if (i % 50 == 49) throw std::runtime_error(std::to_string(i));
  };
  for (int round = 0; round < 50; ++round) CHECK_THROWS_WITH(parallel_for(1000, 1e5, task), "49");
}

TEST_CASE_FIXTURE(WithThreads, "an interrupt reaches every thread") {
  const InterruptScope scope([] { return true; });
  const auto endless = [](std::size_t) {
    for (;;) check_interrupt();
  };
  CHECK_THROWS_AS(parallel_for(4, 1e9, endless), Interrupted);
}

TEST_CASE("eigensystems solve their matrices") {
  Generator generator(1);
  for (const int size : {1, 2, 3, 5, 8, 9, 17, 33, 61, 70}) {
    for (const double density : {0.0, 0.15, 1.0}) {
      Matrix a(size, size);
      for (int i = 0; i < size; ++i) {
        for (int j = 0; j < i; ++j)
          a(i, j) = a(j, i) = generator.uniform() < density ? generator.normal() : 0;
        a(i, i) = generator.index(3);
      }
      CAPTURE(size);
      CHECK(residual(a, eigen_by_ql(a)) < 1e-12);
      CHECK(residual(a, eigen_as_r(a)) < 1e-11);
      CHECK(eigenvalues(a) == eigen_by_ql(a).values);
    }
  }
}

TEST_CASE("skipping equals drawing") {
  for (const std::size_t count : {0, 1, 623, 624, 625, 5000}) {
    Generator drawn(9), skipped(9);
    std::vector<double> values(count);
    drawn.fill_uniform(values.data(), count);
    skipped.skip(count);
    CHECK(drawn.state() == skipped.state());
  }
}
