// Runs every test at each vector level that the processor has.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <iostream>

#include "mixsim/base/vector_level.hpp"

int main(int argc, char** argv) {
  const char* const names[] = {"baseline", "avx2", "avx512"};
  const auto levels = mixsim::supported_vector_levels();
  int status = 0;
  for (const auto level : levels) {
    std::cout << "vector level " << names[static_cast<int>(level)] << '\n';
    mixsim::set_vector_level(level);
    status |= doctest::Context(argc, argv).run();
  }
  for (auto level = levels.size(); level < std::size(names); ++level) {
    std::cout << "NOT TESTED: this processor cannot run vector level " << names[level] << '\n';
  }
  return status;
}
