#pragma once

#include <cstddef>
#include <cstdint>

namespace mixsim {

/// The permutations of 11 items take 1.8 GB; those of 12 would take 23 GB.
constexpr int kMaxPermutedItems = 11;

/// n!. Throws InvalidArgument unless 1 <= n <= kMaxPermutedItems.
std::size_t count_permutations(int n);

/// Writes the permutations of 1, ..., n in lexicographic order, as n! rows of n.
void write_permutations(int n, std::int32_t* rows);

}  // namespace mixsim
