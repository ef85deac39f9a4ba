#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>

#include <utility>
#include <vector>

#include "mixsim/base/interrupt.hpp"

namespace py = pybind11;

namespace mixsim::bindings {

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

/// Releases the GIL while it lives, and lets Ctrl-C through to the library's interrupt checks.
class GilRelease {
 public:
  GilRelease();
  ~GilRelease();

 private:
  InterruptScope scope_;
};

/// Runs `call` with the GIL released; Ctrl-C stops it at its next interrupt check.
template <class Call>
auto without_gil(const Call& call) {
  try {
    const GilRelease release;
    return call();
  } catch (const std::exception&) {
    if (PyErr_Occurred()) throw py::error_already_set();
    throw;
  }
}

template <class T>
std::vector<T> to_vector(const Array<T>& array) {
  return {array.data(), array.data() + array.size()};
}

/// From a float, or a float64 array of any strides in C order. Quicker than NumPy's conversion.
std::vector<double> to_vector(py::handle array);

/// Small vectors are copied, which is quicker; large ones hand over their memory.
template <class T>
py::array_t<T> to_array(std::vector<T>&& values, py::array::ShapeContainer shape) {
  if (values.size() < 4096) {
    py::array_t<T> array(std::move(shape));
    std::copy(values.begin(), values.end(), array.mutable_data());
    return array;
  }
  auto* owned = new std::vector<T>(std::move(values));
  const py::capsule owner(owned, [](void* data) { delete static_cast<std::vector<T>*>(data); });
  return py::array_t<T>(std::move(shape), owned->data(), owner);
}

}  // namespace mixsim::bindings
