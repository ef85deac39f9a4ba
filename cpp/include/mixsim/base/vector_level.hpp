// The vector instructions in use, chosen at run time.
#pragma once

#include <vector>

namespace mixsim {

enum class VectorLevel { baseline, avx2, avx512 };

/// The levels that this processor can run, narrowest first. The last is the default.
std::vector<VectorLevel> supported_vector_levels();

VectorLevel vector_level();
/// Not while another thread is in the library.
void set_vector_level(VectorLevel level);

}  // namespace mixsim
