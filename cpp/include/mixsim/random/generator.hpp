// R's default generator: Mersenne Twister, normals by inversion, indices by rejection.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace mixsim {

class Generator {
 public:
  /// The stream of R's set.seed(seed).
  explicit Generator(std::int32_t seed);

  /// From and to the 626 integers of R's .Random.seed.
  explicit Generator(const std::vector<std::int32_t>& state);
  std::vector<std::int32_t> state() const;

  /// On the open interval (0, 1).
  double uniform();
  void fill_uniform(double* values, std::size_t count);

  /// As in R, an interval of one point uses no draw.
  double uniform(double lower, double upper);

  /// Standard normal; each takes kUniformsPerNormal uniforms.
  double normal();
  void fill_normal(double* values, std::size_t count) { fill_normal(values, count, true); }
  /// The same but for the last bit or two, and quicker.
  void fill_normal_roughly(double* values, std::size_t count) { fill_normal(values, count, false); }
  static constexpr std::size_t kUniformsPerNormal = 2;

  /// Uniform on 0, ..., count - 1.
  std::uint32_t index(std::uint32_t count);

  /// Moves past `count` uniforms, much faster than drawing them.
  void skip(std::size_t count);

 private:
  static constexpr int kWords = 624;

  /// Marks up to `wanted` words as used and returns how many; they end at position_.
  int take(std::size_t wanted);
  std::uint32_t next_word();
  void fill_normal(double* values, std::size_t count, bool exact);

  std::array<std::uint32_t, kWords> words_;
  int position_ = kWords;
};

}  // namespace mixsim
