// R's runif, rnorm and so on: many variates at once, with parameters that are recycled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mixsim/random/generator.hpp"

namespace mixsim {

/// Variate i takes element i % size().
using Recycled = std::vector<double>;

template <class Value>
struct Output {
  Value* values;
  std::size_t count;
};

// As in R, a variate with no spread takes nothing from the stream. Every parameter is checked
// before the first draw.
void runif(Generator& generator, Output<double> output, const Recycled& min, const Recycled& max);
void rnorm(Generator& generator, Output<double> output, const Recycled& mean, const Recycled& sd);
void rexp(Generator& generator, Output<double> output, const Recycled& rate);
void rgamma(Generator& generator, Output<double> output, const Recycled& shape,
            const Recycled& rate_or_scale, bool is_rate);
void rbinom(Generator& generator, Output<std::int64_t> output, const Recycled& size,
            const Recycled& prob);

/// Fills the output with one draw after another, each of prob.size() counts.
void rmultinom(Generator& generator, Output<std::int64_t> output, int size,
               const std::vector<double>& prob);

}  // namespace mixsim
