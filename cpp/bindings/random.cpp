#include <algorithm>
#include <cstdint>

#include "common.hpp"
#include "mixsim/random/choice.hpp"
#include "mixsim/random/distributions.hpp"
#include "mixsim/random/generator.hpp"

namespace mixsim::bindings {
namespace {

constexpr std::size_t kBlock = 1 << 14;

/// A new array, filled by fill(first index, values, count) a block at a time.
template <class T, class Fill>
py::array_t<T> fill_array(std::size_t count, const Fill& fill) {
  py::array_t<T> array(count);
  T* values = array.mutable_data();
  without_gil([&] {
    for (std::size_t first = 0; first < count; first += kBlock) {
      if (first > 0) check_interrupt();
      fill(first, values + first, std::min(kBlock, count - first));
    }
  });
  return array;
}

/// A new array of draw(0), draw(1), ...
template <class T, class Draw>
py::array_t<T> draw_array(std::size_t count, const Draw& draw) {
  return fill_array<T>(count, [&](std::size_t first, T* values, std::size_t block) {
    for (std::size_t i = 0; i < block; ++i) values[i] = draw(first + i);
  });
}

template <void (Generator::*fill)(double*, std::size_t)>
py::array_t<double> bulk_draw(Generator& generator, std::size_t count) {
  return fill_array<double>(count, [&](std::size_t, double* values, std::size_t block) {
    (generator.*fill)(values, block);
  });
}

template <class T>
py::array_t<T> to_flat_array(std::vector<T>&& values) {
  const auto count = static_cast<py::ssize_t>(values.size());
  return to_array(std::move(values), {count});
}

}  // namespace

void register_random(py::module_ module) {
  py::class_<Generator>(module, "Generator")
      .def(py::init<std::int32_t>())
      .def("seed", [](Generator& self, std::int32_t seed) { self = Generator(seed); })
      .def("get_state", [](const Generator& self) { return to_flat_array(self.state()); })
      .def("set_state",
           [](Generator& self, const Array<std::int32_t>& state) {
             self = Generator(to_vector(state));
           })
      .def("uniform", &bulk_draw<&Generator::fill_uniform>)
      .def("normal", &bulk_draw<&Generator::fill_normal>)
      .def("exponential",
           [](Generator& self, std::size_t count) {
             return draw_array<double>(count, [&](std::size_t) { return draw_exponential(self); });
           })
      .def("gamma",
           [](Generator& self, const Array<double>& shapes) {
             return draw_array<double>(
                 shapes.size(), [&](std::size_t i) { return draw_gamma(self, shapes.data()[i]); });
           })
      .def("binomial",
           [](Generator& self, const Array<int>& trials, const Array<double>& chances) {
             return draw_array<std::int64_t>(
                 std::min(trials.size(), chances.size()), [&](std::size_t i) {
                   return draw_binomial(self, trials.data()[i], chances.data()[i]);
                 });
           })
      .def("multinomial",
           [](Generator& self, std::size_t count, int trials, const Array<double>& weights) {
             const auto probabilities = to_probabilities(to_vector(weights));
             std::vector<int> counts;
             return draw_array<std::int64_t>(count * probabilities.size(), [&](std::size_t i) {
               const std::size_t k = i % probabilities.size();
               if (k == 0) counts = draw_multinomial(self, trials, probabilities);
               return counts[k];
             });
           })
      .def("choose",
           [](Generator& self, int population, int size, bool replace) {
             return to_flat_array(
                 without_gil([&] { return choose(self, population, size, replace); }));
           })
      .def("choose_weighted",
           [](Generator& self, const Array<double>& weights, int size, bool replace) {
             return to_flat_array(without_gil(
                 [&] { return choose_weighted(self, to_vector(weights), size, replace); }));
           });
}

}  // namespace mixsim::bindings
