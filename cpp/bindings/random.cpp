
#include <cstdint>

#include "common.hpp"
#include "mixsim/base/errors.hpp"
#include "mixsim/random/choice.hpp"
#include "mixsim/random/generator.hpp"
#include "mixsim/random/vectors.hpp"

namespace mixsim::bindings {
namespace {

/// A new array, filled by draw(generator, output, parameters...).
template <class Value, class Draw, class... Parameters>
py::array_t<Value> draw_array(Draw draw, Generator& generator, py::ssize_t count,
                              const Parameters&... parameters) {
  require(count >= 0, "`n` must not be negative");
  py::array_t<Value> array(count);
  const Output<Value> output{array.mutable_data(), static_cast<std::size_t>(count)};
  without_gil([&] { draw(generator, output, parameters...); });
  return array;
}

template <class Value, auto draw>
py::array_t<Value> with_two_parameters(Generator& generator, int count, py::handle first,
                                       py::handle second) {
  return draw_array<Value>(draw, generator, count, to_vector(first), to_vector(second));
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
      .def("runif", &with_two_parameters<double, runif>)
      .def("rnorm", &with_two_parameters<double, rnorm>)
      .def("rbinom", &with_two_parameters<std::int64_t, rbinom>)
      .def("rexp",
           [](Generator& self, int count, py::handle rate) {
             return draw_array<double>(rexp, self, count, to_vector(rate));
           })
      .def("rgamma",
           [](Generator& self, int count, py::handle shape, py::handle spread, bool is_rate) {
             return draw_array<double>(rgamma, self, count, to_vector(shape), to_vector(spread),
                                       is_rate);
           })
      .def("rmultinom",
           [](Generator& self, int count, int size, const Array<double>& prob) {
             return draw_array<std::int64_t>(rmultinom, self, count * prob.size(), size,
                                             to_vector(prob));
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
