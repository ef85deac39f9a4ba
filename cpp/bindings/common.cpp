#include "common.hpp"

#include <chrono>
#include <cstring>
#include <thread>

namespace mixsim::bindings {
namespace {

thread_local PyThreadState* released_state = nullptr;

/// At interpreter exit, Python before 3.14 ends a daemon thread here by unwinding its stack, which
/// would abort the process. The thread is parked instead, as later Pythons do.
void retake_gil() {
  try {
    PyEval_RestoreThread(released_state);
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

bool signal_raised() {
  retake_gil();
  const bool raised = PyErr_CheckSignals() != 0;
  released_state = PyEval_SaveThread();
  return raised;
}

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

GilRelease::GilRelease() : scope_(signal_raised) { released_state = PyEval_SaveThread(); }

GilRelease::~GilRelease() { retake_gil(); }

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
