#include <pybind11/stl.h>

#include "common.hpp"
#include "mixsim/base/errors.hpp"
#include "mixsim/base/threads.hpp"
#include "mixsim/base/vector_level.hpp"

namespace mixsim::bindings {

void register_base(py::module_ module) {
  const auto& unreachable = py::register_exception<UnreachableOverlap>(
      module, "UnreachableOverlapError", PyExc_ValueError);
  unreachable.attr("__module__") = "pymixsim";
  unreachable.attr("__doc__") = "No mixture with the requested overlap was found.";

  py::enum_<VectorLevel>(module, "VectorLevel")
      .value("baseline", VectorLevel::baseline)
      .value("avx2", VectorLevel::avx2)
      .value("avx512", VectorLevel::avx512);
  module.def("supported_vector_levels", &supported_vector_levels);
  module.def("vector_level", &vector_level);
  module.def("set_vector_level", &set_vector_level);
  module.def("num_threads", &num_threads);
  module.def("set_num_threads", &set_num_threads);
}

}  // namespace mixsim::bindings
