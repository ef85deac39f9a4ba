#include "mixsim/quadform/davies.hpp"

#include "common.hpp"

namespace mixsim::bindings {

void register_davies(py::module_ module) {
  module.def("davies", [](double x, py::handle weights, py::handle df, py::handle noncentrality,
                          double sigma, int term_limit, double accuracy) {
    QuadraticForm form{to_vector(weights), {}, {}, sigma};
    const std::size_t count = form.weights.size();
    form.df = df.is_none() ? std::vector<double>(count, 1) : to_vector(df);
    form.noncentrality =
        noncentrality.is_none() ? std::vector<double>(count) : to_vector(noncentrality);
    const auto [cdf, fault, trace] =
        without_gil([&] { return davies(form, x, accuracy, term_limit); });
    std::vector<double> figures{
        trace.absolute_sum,     trace.terms,           trace.integrations,     trace.final_step,
        trace.first_truncation, trace.first_smoothing, trace.bound_evaluations};
    return py::make_tuple(to_array(std::move(figures), {7}), static_cast<int>(fault), cdf);
  });
}

}  // namespace mixsim::bindings
