#include "common.hpp"
#include "mixsim/quadform/distribution.hpp"
#include "mixsim/quadform/generalized_chi_square.hpp"

namespace mixsim::bindings {
namespace {

using Function = GeneralizedChiSquare::Function;

py::array_t<double> evaluate(const GeneralizedChiSquare& self, Function function,
                             const Array<double>& arguments) {
  py::array_t<double> array(
      std::vector<py::ssize_t>(arguments.shape(), arguments.shape() + arguments.ndim()));
  double* values = array.mutable_data();
  const std::size_t count = arguments.size();
  without_gil([&] { self.evaluate(function, arguments.data(), count, values); });
  return array;
}

py::array_t<double> draw(const GeneralizedChiSquare& self, Generator& generator,
                         std::size_t count) {
  py::array_t<double> array(count);
  double* values = array.mutable_data();
  without_gil([&] { self.draw(generator, values, count); });
  return array;
}

}  // namespace

void register_gchisq(py::module_ module) {
  py::enum_<Function>(module, "Function")
      .value("cdf", Function::cdf)
      .value("sf", Function::sf)
      .value("logcdf", Function::logcdf)
      .value("logsf", Function::logsf)
      .value("pdf", Function::pdf)
      .value("logpdf", Function::logpdf)
      .value("ppf", Function::ppf)
      .value("isf", Function::isf);

  py::class_<GeneralizedChiSquare>(module, "GeneralizedChiSquare")
      .def(py::init([](const Array<double>& weights, const Array<double>& df,
                       const Array<double>& noncentrality, double sigma) {
        return GeneralizedChiSquare(
            {to_vector(weights), to_vector(df), to_vector(noncentrality), sigma});
      }))
      .def("parameters",
           [](const GeneralizedChiSquare& self) {
             const auto copy = [](const std::vector<double>& values) {
               return py::array_t<double>(values.size(), values.data());
             };
             const QuadraticForm& form = self.parameters();
             return py::make_tuple(copy(form.weights), copy(form.df), copy(form.noncentrality),
                                   form.sigma);
           })
      .def("evaluate", &evaluate)
      .def("evaluate_one",
           [](const GeneralizedChiSquare& self, Function function, double argument) {
             return without_gil([&] { return self.evaluate(function, argument); });
           })
      .def("draw", &draw)
      .def("mean", [](const GeneralizedChiSquare& self) { return mean(self.form()).high; })
      .def("std", [](const GeneralizedChiSquare& self) { return standard_deviation(self.form()); })
      .def("support", [](const GeneralizedChiSquare& self) {
        const Support range = support(self.form());
        return std::pair(range.lower, range.upper);
      });
}

}  // namespace mixsim::bindings
