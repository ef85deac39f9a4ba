#include <pybind11/stl.h>

#include <optional>
#include <tuple>

#include "common.hpp"
#include "mixsim/mixture/overlap.hpp"
#include "mixsim/mixture/sample.hpp"
#include "mixsim/mixture/search.hpp"
#include "scipy_lapack.hpp"

namespace mixsim::bindings {
namespace {

using Target = std::optional<double>;
using Bounds = std::pair<double, double>;

// Tuples cross from Python far quicker than objects. _core/mixture.pyi names their fields.
using Parameters = std::tuple<py::handle, py::handle, py::handle>;
using Request = std::tuple<int, int, Target, Target, Target, bool, bool, double, double, Bounds,
                           int, double, int, bool>;

struct Search {
  Design design;
  Targets targets;
  SearchOptions options;
};

Search to_search(const Request& request) {
  const auto& [components, features, mean, max, generalized, spherical, homogeneous, eccentricity,
               min_weight, box, max_draws, tolerance, term_limit, may_blend] = request;
  return {{components,
           features,
           spherical,
           homogeneous,
           eccentricity,
           min_weight,
           {box.first, box.second}},
          {mean, max, generalized},
          {{tolerance, term_limit}, max_draws, may_blend}};
}

Mixture to_mixture(const Parameters& parameters) {
  const auto& [weights, means, covariances] = parameters;
  Mixture mixture{0, 0, to_vector(weights), to_vector(means), {}};
  mixture.components = static_cast<int>(mixture.weights.size());
  mixture.features = static_cast<int>(mixture.means.size() / std::max(1, mixture.components));
  check_size(mixture.components, mixture.features);
  mixture.covariances = to_vector(covariances);
  return mixture;
}

py::tuple from_mixture(Mixture&& mixture) {
  const py::ssize_t count = mixture.components, p = mixture.features;
  return py::make_tuple(to_array(std::move(mixture.weights), {count}),
                        to_array(std::move(mixture.means), {count, p}),
                        to_array(std::move(mixture.covariances), {count, p, p}));
}

/// With R's fields: the map, its mean and maximum, and the worst pair counted from 1.
py::tuple from_overlap(Overlap&& overlap) {
  std::vector<std::int64_t> pair{overlap.max_pair[0] + 1, overlap.max_pair[1] + 1};
  return py::make_tuple(
      to_array(std::move(overlap.matrix), {overlap.components, overlap.components}), overlap.mean,
      overlap.max, to_array(std::move(pair), {2}));
}

void register_search(py::module_& module) {
  module.def("search", [](Generator& generator, const Request& request) {
    const Search search = to_search(request);
    double generalized = 0;
    auto result = without_gil([&] {
      auto found = find_mixture(search.design, search.targets, search.options, generator);
      if (search.targets.generalized) generalized = found.overlap.generalized();
      return found;
    });
    return py::make_tuple(from_mixture(std::move(result.mixture)),
                          from_overlap(std::move(result.overlap)), generalized, result.shape_blend);
  });
  module.def("search_many", [](const std::vector<std::int32_t>& seeds, const Request& request) {
    const Search search = to_search(request);
    py::list mixtures;
    for (auto& result : without_gil(
             [&] { return find_mixtures(search.design, search.targets, search.options, seeds); })) {
      mixtures.append(py::make_tuple(from_mixture(std::move(result.mixture)), result.shape_blend));
    }
    return mixtures;
  });
}

void register_overlap(py::module_& module) {
  module.def("davies_overlap", [](const Parameters& parameters, double tolerance, int term_limit) {
    const Mixture mixture = to_mixture(parameters);
    return from_overlap(
        without_gil([&] { return davies_overlap(mixture, {tolerance, term_limit}); }));
  });
  module.def("davies_generalized",
             [](const Parameters& parameters, double tolerance, int term_limit) {
               const Mixture mixture = to_mixture(parameters);
               return without_gil(
                   [&] { return davies_overlap(mixture, {tolerance, term_limit}).generalized(); });
             });
  module.def("exact_overlap", [](const Parameters& parameters) {
    const Mixture mixture = to_mixture(parameters);
    double deviation, generalized;
    auto overlap = without_gil([&] {
      auto found = exact_overlap(mixture);
      deviation = found.standard_deviation();
      generalized = found.generalized();
      return found;
    });
    return py::make_tuple(
        to_array(std::move(overlap.matrix), {overlap.components, overlap.components}), overlap.mean,
        overlap.max, deviation, generalized,
        py::make_tuple(overlap.max_pair[0], overlap.max_pair[1]));
  });
}

py::tuple sample_arrays(Generator& generator, const Parameters& parameters, int points,
                        int first_label, bool shuffle, int noise_features, int outliers,
                        double alpha, int max_trials, std::optional<Bounds> box,
                        py::handle box_cox) {
  const Mixture mixture = to_mixture(parameters);
  SampleRequest request{points, noise_features, outliers,   alpha, max_trials, {},
                        {},     shuffle,        first_label};
  if (box) request.box = {box->first, box->second};
  if (!box_cox.is_none()) request.box_cox = to_vector(box_cox);
  check_request(mixture.components, mixture.features, request);
  load_lapack();
  py::array_t<double> values(
      {py::ssize_t{request.rows()}, py::ssize_t{mixture.features} + noise_features});
  py::array_t<std::int64_t> labels(request.rows());
  without_gil([&, x = values.mutable_data(), y = labels.mutable_data()] {
    sample(mixture, request, generator, x, y);
  });
  return py::make_tuple(values, labels);
}

}  // namespace

void register_mixture(py::module_ module) {
  register_search(module);
  register_overlap(module);
  module.def("check_has_density", [](const Parameters& parameters) {
    const Mixture mixture = to_mixture(parameters);
    without_gil([&] { check_has_density(mixture); });
  });
  module.def("check_sample_size", [](int components, int features, int points) {
    SampleRequest request;
    request.points = points;
    check_request(components, features, request);
  });
  const SampleRequest defaults;
  module.def("sample", &sample_arrays, py::arg(), py::arg(), py::arg(), py::arg(), py::arg(),
             py::arg() = 0, py::arg() = 0, py::arg() = defaults.outlier_alpha,
             py::arg() = defaults.max_outlier_trials, py::arg() = py::none(),
             py::arg() = py::none());
}

}  // namespace mixsim::bindings
