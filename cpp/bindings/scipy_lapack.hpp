#pragma once

namespace mixsim::bindings {

/// Call with the GIL held, before anything that needs LAPACK. The first call imports scipy.linalg.
void load_lapack();

}  // namespace mixsim::bindings
