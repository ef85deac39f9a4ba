#pragma once

namespace mixsim {

constexpr double kPi = 3.14159265358979323846;

}  // namespace mixsim
