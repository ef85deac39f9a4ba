#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixsim/base/errors.hpp"
#include "mixsim/random/distributions.hpp"

namespace mixsim {
namespace {

/// A binomial law with p <= 1/2.
struct Binomial {
  int n;
  double p;
  double q = 1 - p;
  double odds = p / q;

  /// P(k) / P(k - 1)
  double mass_ratio(double k) const { return odds * (n + 1.0) / k - odds; }
};

int draw_by_inversion(Generator& generator, const Binomial& law) {
  constexpr int kLongestSearch = 110;
  const double mass_at_zero = std::pow(law.q, law.n);
  for (;;) {
    double u = generator.uniform();
    double mass = mass_at_zero;
    for (int k = 0; k <= kLongestSearch + 1; ++k) {
      if (u < mass) return k;
      u -= mass;
      mass *= law.mass_ratio(k + 1);
    }
  }
}

/// Algorithm BTPE of Kachitvichyanukul and Schmeiser (1988): rejection from a hat made of a
/// triangle, two parallelograms and two exponential tails.
class Btpe {
 public:
  explicit Btpe(const Binomial& law) : law_(law) {}

  int draw(Generator& generator) const {
    const double left = centre_ - radius_, right = centre_ + radius_;
    const double height = 0.134 + 20.5 / (15.3 + mode_);
    const auto decay = [](double a) { return a * (1 + 0.5 * a); };
    const double left_rate = decay((peak_ - left) / (peak_ - left * law_.p));
    const double right_rate = decay((right - peak_) / (right * law_.q));
    const double body_area = radius_ * (1 + height + height);
    const double area_with_left = body_area + height / left_rate;
    const double area = area_with_left + height / right_rate;

    for (;;) {
      const double u = generator.uniform() * area;
      const double v = generator.uniform();
      if (u <= radius_) return static_cast<int>(centre_ - radius_ * v + u);
      double x, level;
      if (u <= body_area) {
        x = left + (u - radius_) / height;
        level = v * height + 1 - std::abs(centre_ - x) / radius_;
        if (level <= 0 || level > 1) continue;
      } else if (u <= area_with_left) {
        x = left + std::log(v) / left_rate;
        level = v * (u - body_area) * left_rate;
      } else {
        x = right - std::log(v) / right_rate;
        level = v * (u - area_with_left) * right_rate;
      }
      x = std::trunc(x);
      if (x >= 0 && x <= law_.n && is_under_mass(static_cast<int>(x), level)) {
        return static_cast<int>(x);
      }
    }
  }

 private:
  /// level <= P(k) / P(mode)
  bool is_under_mass(int k, double level) const {
    const double distance = std::abs(k - mode_);
    if (distance <= 20 || distance >= variance_ / 2 - 1) {
      double ratio = 1;
      for (int i = mode_; i < k; ++i) ratio *= law_.mass_ratio(i + 1);
      for (int i = k; i < mode_; ++i) ratio /= law_.mass_ratio(i + 1);
      return level <= ratio;
    }
    const double gap = std::log(level) + distance * distance / (2 * variance_);
    const double squeeze =
        distance / variance_ * ((distance * (distance / 3 + 0.625) + 1.0 / 6) / variance_ + 0.5);
    if (std::abs(gap) > squeeze) return gap < 0;

    // All four Stirling terms are added, as in the paper and in R 4's stream.
    const double below_peak = mode_ + 1.0, above_peak = law_.n + 1.0 - mode_;
    const double below = k + 1.0, above = law_.n + 1.0 - k;
    return std::log(level) <= centre_ * std::log(below_peak / below) +
                                  (law_.n - mode_ + 0.5) * std::log(above_peak / above) +
                                  (k - mode_) * std::log(above * law_.p / (below * law_.q)) +
                                  stirling(below_peak) + stirling(above_peak) + stirling(below) +
                                  stirling(above);
  }

  static double stirling(double x) {
    const double x2 = x * x;
    return (13860 - (462 - (132 - (99 - 140 / x2) / x2) / x2) / x2) / x / 166320;
  }

  Binomial law_;
  double variance_ = law_.n * law_.p * law_.q;
  double peak_ = law_.n * law_.p + law_.p;
  int mode_ = static_cast<int>(peak_);
  double centre_ = mode_ + 0.5;
  double radius_ = std::trunc(2.195 * std::sqrt(variance_) - 4.6 * law_.q) + 0.5;
};

}  // namespace

int draw_binomial(Generator& generator, int trials, double probability) {
  require(trials >= 0, "`size` must not be negative, but is ", trials);
  require(probability >= 0 && probability <= 1, "`prob` must be in [0, 1], not ", probability);
  if (trials == 0 || probability == 0) return 0;
  if (probability == 1) return trials;
  const Binomial law{trials, std::min(probability, 1 - probability)};
  const int rare =
      trials * law.p < 30 ? draw_by_inversion(generator, law) : Btpe(law).draw(generator);
  return probability > 0.5 ? trials - rare : rare;
}

std::vector<double> to_probabilities(std::vector<double> weights) {
  for (const double weight : weights) {
    require(std::isfinite(weight) && weight >= 0, "`prob` must be finite and not negative, not ",
            weight);
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  require(total > 0 && std::isfinite(total), "`prob` must have a positive, finite sum");
  for (double& weight : weights) weight /= total;
  return weights;
}

std::vector<int> draw_multinomial(Generator& generator, int trials,
                                  const std::vector<double>& probabilities) {
  require(trials >= 0, "`size` must not be negative, but is ", trials);
  // Extended precision, as in R: with equal weights the last share is 1/2 up to rounding, and
  // that rounding decides which side the binomial counts from.
  long double remaining = std::accumulate(probabilities.begin(), probabilities.end(), 0.0L);
  std::vector<int> counts(probabilities.size());
  for (std::size_t k = 0; k + 1 < counts.size() && trials > 0; ++k) {
    if (probabilities[k] == 0) continue;
    const auto share = static_cast<double>(probabilities[k] / remaining);
    counts[k] = draw_binomial(generator, trials, std::min(share, 1.0));
    trials -= counts[k];
    remaining -= probabilities[k];
  }
  counts.back() += trials;
  return counts;
}

}  // namespace mixsim
