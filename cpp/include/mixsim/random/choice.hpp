// R's sample(): indices drawn from 0, ..., population - 1.
#pragma once

#include <cstdint>
#include <vector>

#include "mixsim/random/generator.hpp"

namespace mixsim {

std::vector<std::int64_t> choose(Generator& generator, int population, int size, bool replace);

std::vector<std::int64_t> choose_weighted(Generator& generator, std::vector<double> weights,
                                          int size, bool replace);

}  // namespace mixsim
