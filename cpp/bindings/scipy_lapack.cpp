#include "scipy_lapack.hpp"

#include "common.hpp"
#include "mixsim/base/lapack.hpp"

namespace mixsim {
namespace {

Dstemr* dstemr = nullptr;

}  // namespace

Dstemr* lapack_dstemr() { return dstemr; }

void bindings::load_lapack() {
  if (dstemr) return;
  const py::capsule routine =
      py::module_::import("scipy.linalg.cython_lapack").attr("__pyx_capi__")["dstemr"];
  dstemr = reinterpret_cast<Dstemr*>(routine.get_pointer());
}

}  // namespace mixsim
