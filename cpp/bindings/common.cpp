#include "common.hpp"

#include <cstring>

namespace mixsim::bindings {
namespace {

double* copy_axis(const py::array& array, int axis, const char* from, double* to) {
  const py::ssize_t count = array.shape()[axis], stride = array.strides()[axis];
  if (axis + 1 < array.ndim()) {
    for (py::ssize_t i = 0; i < count; ++i) to = copy_axis(array, axis + 1, from + i * stride, to);
  } else {
    // NumPy allows unaligned data.
    for (py::ssize_t i = 0; i < count; ++i) std::memcpy(to++, from + i * stride, sizeof(double));
  }
  return to;
}

}  // namespace

std::vector<double> to_vector(py::handle handle) {
  if (PyFloat_Check(handle.ptr())) return {PyFloat_AsDouble(handle.ptr())};
  if (!py::isinstance<py::array_t<double>>(handle))
    throw py::type_error("expected a float64 array");
  const auto array = py::reinterpret_borrow<py::array>(handle);
  std::vector<double> values(array.size());
  if (values.empty()) return values;
  if (array.flags() & py::array::c_style) {
    std::memcpy(values.data(), array.data(), values.size() * sizeof(double));
  } else {
    copy_axis(array, 0, static_cast<const char*>(array.data()), values.data());
  }
  return values;
}

}  // namespace mixsim::bindings
