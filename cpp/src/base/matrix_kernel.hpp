#pragma once

#include <cstddef>

#include "base/dispatch.hpp"

namespace mixsim {

/// Column-major values whose columns are padded to whole vectors.
template <class Value>
struct Columns {
  Value* values;
  std::size_t stride;

  [[gnu::always_inline]] Value* operator[](int column) const { return values + column * stride; }
};

/// product = a b' for a of `rows` x `depth` and b of `columns` x `depth`, summed in order. With
/// `lower_only`, entries above the diagonal may be left out.
template <VectorLevel>
struct ProductKernel {
  static void run(Columns<const double> a, Columns<const double> b, int rows, int columns,
                  int depth, bool lower_only, Columns<double> product);
};

}  // namespace mixsim
