// Davies' sum, (step / pi) sum_k Im[phi(u_k) exp(-i u_k x)] / u_k.
//
// In few dimensions it has up to a million terms, but away from u = 0 the factor phi(u) / u varies
// slowly. So on a block of nodes that factor is replaced by its Chebyshev interpolant, whose sum
// against exp(-i u_k x) takes one weight per Chebyshev point: Filon's (1928) idea, applied to a
// sum. Blocks double in length along the grid, so the cost grows with the logarithm of the terms.
#include <cmath>

#include "mixsim/base/interrupt.hpp"
#include "quadform/davies_chebyshev.hpp"
#include "quadform/davies_terms.hpp"

namespace mixsim {
namespace {

constexpr int kRuleSize = ChebyshevRule::kSize;
constexpr int kRuleVectors = kRuleSize / kLanes;
// Blocks have 2^level nodes. Shorter ones, and the start of every sum, are summed term by term.
constexpr int kLeastLevel = 6;
constexpr int kLevels = 31;
constexpr int kMostPlainTerms = 160;

/// For each level, the weights sum_k l_j(t_k) exp(-i turn (k + 1/2 - length / 2)), where t_k runs
/// over the block's nodes scaled to [-1, 1].
class BlockWeights {
 public:
  /// Each level follows from the one below: a polynomial on a block is one on each of its halves,
  /// and the right half mirrors the left.
  BlockWeights(double turn, int top_level) {
    const ChebyshevRule& rule = chebyshev_rule();
    for (int j = 0; j < kRuleSize; ++j) {
      re[0][j] = rule.at_centre[j];
      im[0][j] = 0;
    }
    double cosine = std::cos(turn / 2), sine = std::sin(turn / 2);
    for (int level = 1; level <= top_level; ++level) {
      Lanes left_re[kRuleVectors], left_im[kRuleVectors];
      for (int v = 0; v < kRuleVectors; ++v) left_re[v] = left_im[v] = Lanes(0.0);
      for (int i = 0; i < kRuleSize; ++i) {
        for (int v = 0; v < kRuleVectors; ++v) {
          const Lanes basis = load(rule.on_left_half[i] + v * kLanes);
          left_re[v] = fma(basis, Lanes(re[level - 1][i]), left_re[v]);
          left_im[v] = fma(basis, Lanes(im[level - 1][i]), left_im[v]);
        }
      }
      double half_re[kRuleSize], half_im[kRuleSize];
      for (int v = 0; v < kRuleVectors; ++v) {
        store(half_re + v * kLanes, fms(left_re[v], Lanes(cosine), left_im[v] * Lanes(sine)));
        store(half_im + v * kLanes, fma(left_re[v], Lanes(sine), left_im[v] * Lanes(cosine)));
      }
      for (int j = 0; j < kRuleSize; ++j) {
        re[level][j] = half_re[j] + half_re[kRuleSize - 1 - j];
        im[level][j] = half_im[j] - half_im[kRuleSize - 1 - j];
      }
      const double doubled_sine = 2 * sine * cosine;
      cosine = (cosine - sine) * (cosine + sine);
      sine = doubled_sine;
    }
  }

  double re[kLevels][kRuleSize], im[kLevels][kRuleSize];
};

template <bool kTraced>
class Summation {
 public:
  Summation(const DaviesProblem& problem, const DaviesGrid& grid, double tolerance)
      : problem_(problem), grid_(grid), integrand_(problem, grid), tolerance_(tolerance) {}

  DaviesSum run() {
    int end = grid_.terms;
    if (end > kMostPlainTerms) {
      const BlockWeights oscillating(grid_.step * problem_.x, level_before(end));
      const BlockWeights steady(0, kTraced ? level_before(end) : 0);
      for (int level; (level = level_before(end)) >= kLeastLevel;) {
        end -= 1 << level;
        add_block(end, level, oscillating, steady);
      }
    }
    add_terms(0, end);
    return {grid_.step / kPi * sum_lanes(sum_), grid_.step / kPi * sum_lanes(absolute_)};
  }

 private:
  /// A block no longer than its distance from 0 keeps well clear of the poles of phi(u) / u.
  static int level_before(int end) { return 30 - __builtin_clz(end); }

  void add_terms(int first, int end) {
    for (; first < end; first += kBatchVectors * kLanes) {
      const int left = end - first;
      const int vectors =
          left < kBatchVectors * kLanes ? (left + kLanes - 1) / kLanes : kBatchVectors;
      Lanes u[kBatchVectors];
      for (int v = 0; v < kBatchVectors; ++v) {
        // Lanes past the end repeat the last node, where nothing overflows, and are dropped below.
        const Lanes index = min(Lanes(first) + Lanes(v * kLanes) + lane_numbers(), Lanes(end - 1));
        u[v] = (index + Lanes(0.5)) * Lanes(grid_.step);
      }
      Term terms[kBatchVectors];
      evaluate(u, nullptr, vectors, terms);
      for (int v = 0; v < vectors; ++v) {
        const Mask wanted = lane_numbers() < Lanes(left - v * kLanes);
        sum_ += select(wanted, terms[v].im, Lanes(0.0));
        if constexpr (kTraced) absolute_ += select(wanted, terms[v].absolute, Lanes(0.0));
      }
    }
  }

  /// Halves the block until the interpolant is good enough.
  void add_block(int first, int level, const BlockWeights& oscillating,
                 const BlockWeights& steady) {
    if (level < kLeastLevel) return add_terms(first, first + (1 << level));
    const ChebyshevRule& rule = chebyshev_rule();
    const int half = 1 << (level - 1);
    Lanes u[kRuleVectors], carrier[kRuleVectors];
    for (int v = 0; v < kRuleVectors; ++v) {
      const Lanes offset = load(rule.nodes + v * kLanes) * Lanes(half * grid_.step);
      u[v] = Lanes((first + half) * grid_.step) + offset;
      carrier[v] = offset * Lanes(problem_.x);
    }
    Term terms[kRuleVectors];
    evaluate(u, carrier, kRuleVectors, terms);

    double roughness = 0;
    for (const auto& filter : rule.highest_coefficients) {
      Lanes re(0.0), im(0.0);
      for (int v = 0; v < kRuleVectors; ++v) {
        re = fma(load(filter + v * kLanes), terms[v].re, re);
        im = fma(load(filter + v * kLanes), terms[v].im, im);
      }
      roughness += std::fabs(sum_lanes(re)) + std::fabs(sum_lanes(im));
    }
    // Each block gets a share of the tolerance in proportion to its length over its distance.
    if (roughness * first * grid_.step / kPi > tolerance_) {
      add_block(first, level - 1, oscillating, steady);
      add_block(first + half, level - 1, oscillating, steady);
      return;
    }
    for (int v = 0; v < kRuleVectors; ++v) {
      sum_ += fma(terms[v].re, load(oscillating.im[level] + v * kLanes),
                  terms[v].im * load(oscillating.re[level] + v * kLanes));
      if constexpr (kTraced)
        absolute_ = fma(terms[v].absolute, load(steady.re[level] + v * kLanes), absolute_);
    }
  }

  void evaluate(const Lanes* u, const Lanes* extra_angle, int vectors, Term* terms) {
    if ((unchecked_work_ += problem_.count + 8) > 10'000) {
      unchecked_work_ = 0;
      check_interrupt();
    }
    integrand_.evaluate(u, extra_angle, vectors, terms);
  }

  const DaviesProblem& problem_;
  const DaviesGrid& grid_;
  const Integrand<kTraced> integrand_;
  const double tolerance_;
  Lanes sum_ = Lanes(0.0), absolute_ = Lanes(0.0);
  int unchecked_work_ = 0;
};

}  // namespace

template <VectorLevel level>
DaviesSum DaviesSumKernel<level>::run(const DaviesProblem& problem, const DaviesGrid& grid,
                                      double tolerance, bool traced) {
  return traced ? Summation<true>(problem, grid, tolerance).run()
                : Summation<false>(problem, grid, tolerance).run();
}

template struct DaviesSumKernel<kLevel>;

}  // namespace mixsim
