#include <cstddef>

#include "mixsim/base/lapack.hpp"

// Fortran passes the lengths of its two character arguments last.
extern "C" void dstemr_(char*, char*, int*, double*, double*, double*, double*, int*, int*, int*,
                        double*, double*, int*, int*, int*, int*, double*, int*, int*, int*, int*,
                        std::size_t, std::size_t);

namespace mixsim {

Dstemr* lapack_dstemr() {
  return [](auto... arguments) { dstemr_(arguments..., 1, 1); };
}

}  // namespace mixsim
