#include "mixsim/mixture/sample.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "mixsim/base/errors.hpp"
#include "mixsim/base/interrupt.hpp"
#include "mixsim/base/threads.hpp"
#include "mixsim/quadform/distribution.hpp"
#include "mixsim/random/distributions.hpp"
#include "mixture/gaussian_rows.hpp"

namespace mixsim {
namespace {

constexpr std::size_t kStepsPerInterruptCheck = 4096;

/// Whether the squared Mahalanobis distance of `offset` reaches the threshold.
bool is_outside(const Eigensystem& system, const std::vector<double>& offset, double threshold) {
  double distance = 0;
  for (int j = 0; j < system.vectors.columns() && distance < threshold; ++j) {
    const double along =
        std::inner_product(offset.begin(), offset.end(), system.vectors.column(j), 0.0);
    distance += along / system.values[j] * along;
  }
  return distance >= threshold;
}

void draw_outliers(const Mixture& mixture, const PrincipalAxes& axes, const SampleRequest& request,
                   Interval box, Generator& generator, Rows rows) {
  const int p = mixture.features;
  for (int k = 0; k < mixture.components; ++k) {
    require(axes.system(k).values.front() > 0, "`covariances[", k,
            "]` is singular, so outliers are undefined");
  }
  const double threshold =
      upper_quantile({{1}, {static_cast<double>(p)}, {0}}, request.outlier_alpha);
  std::vector<double> offset(p);
  int found = 0;
  for (int trial = 0; trial < request.max_outlier_trials && found < request.outliers; ++trial) {
    if (p > 100 || trial % 64 == 63) check_interrupt();
    double* point = rows[request.points + found];
    for (int i = 0; i < p; ++i) point[i] = generator.uniform(box.lower, box.upper);
    bool outside = true;
    for (int k = 0; k < mixture.components && outside; ++k) {
      for (int i = 0; i < p; ++i) offset[i] = point[i] - mixture.mean(k)[i];
      outside = is_outside(axes.system(k), offset, threshold);
    }
    found += outside;
  }
  require(found == request.outliers, "only ", found, " of `n_outliers` = ", request.outliers,
          " outliers were found in `max_outlier_trials` = ", request.max_outlier_trials,
          " trials: the components fill the box from ", box.lower, " to ", box.upper,
          ". Widen `box`, or raise `outlier_alpha` or `max_outlier_trials`");
}

void draw_noise(int first_column, Interval box, Generator& generator, Rows rows) {
  for (std::size_t column = first_column; column < rows.width; ++column) {
    for (std::size_t row = 0; row < rows.count; ++row) {
      if (row % kStepsPerInterruptCheck == 0) check_interrupt();
      rows[row][column] = generator.uniform(box.lower, box.upper);
    }
  }
}

double inverse_box_cox(double x, double lambda) {
  const double scaled = lambda * x;
  // The limit as lambda goes to 0 is exp(x) - 1.
  if (std::abs(scaled) < 1e-17) return std::expm1(x);
  return scaled > -1 ? std::expm1(std::log1p(scaled) / lambda)
                     : std::pow(scaled + 1, 1 / lambda) - 1;
}

void transform_columns(const std::vector<double>& lambdas, Rows rows) {
  parallel_for(rows.count, 25.0 * static_cast<double>(rows.width), [&](std::size_t row) {
    for (std::size_t column = 0; column < rows.width; ++column) {
      const double x = rows[row][column], lambda = lambdas[column];
      rows[row][column] = inverse_box_cox(x, lambda);
      require(std::isfinite(rows[row][column]), "`box_cox[", column, "]` = ", lambda,
              " cannot transform the simulated value ", x, ": (lambda x + 1)^(1 / lambda) is ",
              lambda * x > -1 ? "too large" : "undefined",
              ". Bring it nearer to 0, or move `means`");
    }
  });
}

/// R's sample() moves the last item into the place of each one drawn. Swapping the two instead
/// builds the same order backwards, in place.
void shuffle_rows(Generator& generator, Rows rows, std::int64_t* labels) {
  const auto swap = [&](std::size_t a, std::size_t b) {
    if (a != b) std::swap_ranges(rows[a], rows[a + 1], rows[b]);
    std::swap(labels[a], labels[b]);
  };
  constexpr std::size_t kAhead = 32;
  for (std::size_t left = rows.count; left > 0;) {
    if (left % kStepsPerInterruptCheck < kAhead) check_interrupt();
    std::uint32_t drawn[kAhead];
    const std::size_t count = std::min(kAhead, left);
    for (std::size_t i = 0; i < count; ++i) {
      drawn[i] = generator.index(static_cast<std::uint32_t>(left - i));
      __builtin_prefetch(rows[drawn[i]]);
      __builtin_prefetch(rows[drawn[i] + 1] - 1);
      __builtin_prefetch(labels + drawn[i]);
    }
    for (std::size_t i = 0; i < count; ++i) swap(drawn[i], --left);
  }
  parallel_for(rows.count / 2, 2.0 + static_cast<double>(rows.width),
               [&](std::size_t row) { swap(row, rows.count - 1 - row); });
}

}  // namespace

void check_request(int components, int features, const SampleRequest& request) {
  require(request.points >= components, "`n_samples` is ", request.points, ", but each of the ",
          components, " components needs a point");
  require(request.noise_features >= 0, "`n_noise` must not be negative, but is ",
          request.noise_features);
  require(request.outliers >= 0, "`n_outliers` must not be negative, but is ", request.outliers);
  const double rows = 1.0 * request.points + request.outliers;
  const double columns = 1.0 * features + request.noise_features;
  require(rows < std::numeric_limits<int>::max() && rows * (columns + 1) <= kMaxSampleSize,
          "`n_samples` and the other sizes ask for ", rows, " rows of ", columns,
          " columns and a label, but the limit is ", kMaxSampleSize, " numbers");
  require(request.outlier_alpha > 0 && request.outlier_alpha < 1,
          "`outlier_alpha` must be between 0 and 1, not ", request.outlier_alpha);
  require(request.max_outlier_trials >= std::max(1, request.outliers),
          "`max_outlier_trials` must be at least 1 and at least `n_outliers`, not ",
          request.max_outlier_trials);
  if (const auto& box = request.box) {
    require(box->lower <= box->upper && std::isfinite(box->upper - box->lower),
            "`box` must run from a lower to a higher finite number, not from ", box->lower, " to ",
            box->upper);
  }
  if (const auto& lambdas = request.box_cox) {
    require(static_cast<double>(lambdas->size()) == columns, "`box_cox` has ", lambdas->size(),
            " values, but needs one for each of the ", columns, " columns, noise included");
    for (const double lambda : *lambdas)
      require(std::isfinite(lambda), "`box_cox` must be finite, not ", lambda);
  }
}

void sample(const Mixture& mixture, const SampleRequest& request, Generator& generator,
            double* values, std::int64_t* labels) {
  check_parameters(mixture);
  check_request(mixture.components, mixture.features, request);
  const PrincipalAxes axes(mixture);
  const Rows rows{values, static_cast<std::size_t>(request.rows()),
                  static_cast<std::size_t>(mixture.features) + request.noise_features};

  auto sizes = draw_multinomial(generator, request.points - mixture.components,
                                to_probabilities(mixture.weights));
  for (int& size : sizes) ++size;
  draw_gaussian_rows(mixture, axes, sizes, generator, rows, labels, request.first_label);
  std::fill_n(labels + request.points, request.outliers, request.first_label - 1);

  const auto [least, largest] = std::minmax_element(mixture.means.begin(), mixture.means.end());
  const Interval box = request.box.value_or(Interval{*least, *largest});
  if (request.outliers > 0) draw_outliers(mixture, axes, request, box, generator, rows);
  draw_noise(mixture.features, box, generator, rows);
  if (request.box_cox) transform_columns(*request.box_cox, rows);
  if (request.shuffle) shuffle_rows(generator, rows, labels);
}

}  // namespace mixsim
