// Messages put argument names in backticks, so that each interface can show its own spelling.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace mixsim {

struct InvalidArgument : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// No mixture with the requested overlap was found.
struct UnreachableOverlap : InvalidArgument {
  using InvalidArgument::InvalidArgument;
};

template <class... Parts>
std::string concatenate(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Throws InvalidArgument, with the parts as its message, unless the condition holds.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) throw InvalidArgument(concatenate(parts...));
}

}  // namespace mixsim
