#include "mixsim/random/choice.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "mixsim/base/errors.hpp"
#include "mixsim/base/interrupt.hpp"
#include "mixsim/random/distributions.hpp"

namespace mixsim {
namespace {

// Where R changes method.
constexpr int kLargestListedPopulation = 10'000'000;
constexpr int kMostLikelyItemsWithoutAlias = 200;

struct Item {
  double probability;
  int index;
};

template <class Draw>
std::vector<std::int64_t> repeat(int size, Draw draw) {
  std::vector<std::int64_t> chosen(size);
  for (int i = 0; i < size; ++i) {
    if (i % 256 == 255) check_interrupt();
    chosen[i] = draw();
  }
  return chosen;
}

/// Falling probability. It must be Williams' heapsort: that fixes R's order among ties.
std::vector<Item> sort_items(const std::vector<double>& probabilities) {
  std::vector<Item> items;
  for (const double probability : probabilities) {
    items.push_back({probability, static_cast<int>(items.size())});
  }
  const auto sift = [&](std::size_t parent, std::size_t end) {
    for (std::size_t child; (child = 2 * parent + 1) < end; parent = child) {
      if (child + 1 < end && items[child + 1].probability < items[child].probability) ++child;
      if (items[parent].probability <= items[child].probability) return;
      std::swap(items[parent], items[child]);
    }
  };
  for (std::size_t root = items.size() / 2; root-- > 0;) sift(root, items.size());
  for (std::size_t end = items.size(); --end > 0;) {
    std::swap(items[0], items[end]);
    sift(0, end);
  }
  return items;
}

/// The first item at which the running sum reaches `mass`, or else the last.
std::vector<Item>::iterator item_at(std::vector<Item>& items, double mass) {
  double sum = 0;
  return std::find_if(items.begin(), items.end() - 1,
                      [&](const Item& item) { return mass <= (sum += item.probability); });
}

/// Walker's (1977) alias method.
std::vector<std::int64_t> choose_by_alias(Generator& generator, std::vector<double> cutoff,
                                          int size) {
  const int count = static_cast<int>(cutoff.size());
  // Cells with too little mass come first; a donor that falls short joins them where it stands.
  std::vector<int> queue(count), alias(count);
  int short_cells = 0, donor = count;
  for (int i = 0; i < count; ++i) {
    cutoff[i] *= count;
    queue[cutoff[i] < 1 ? short_cells++ : --donor] = alias[i] = i;
  }
  for (int next = 0; next < donor && donor < count; ++next) {
    alias[queue[next]] = queue[donor];
    if ((cutoff[queue[donor]] += cutoff[queue[next]] - 1) < 1) ++donor;
  }
  return repeat(size, [&] {
    const int cell = generator.index(count);
    return generator.uniform() < cutoff[cell] ? cell : alias[cell];
  });
}

void check_size(int size, long available, bool replace) {
  require(size >= 0, "`size` must not be negative, but is ", size);
  require(size == 0 || available > 0, "`x` has nothing to draw from");
  require(replace || size <= available, "`size` is ", size, ", but without `replace` only ",
          available, " items can be drawn");
}

}  // namespace

std::vector<std::int64_t> choose(Generator& generator, int population, int size, bool replace) {
  check_size(size, population, replace);
  if (replace || size < 2) return repeat(size, [&] { return generator.index(population); });
  if (population > kLargestListedPopulation && size <= population / 2) {
    std::unordered_set<std::uint32_t> seen;
    return repeat(size, [&] {
      for (;;) {
        if (const auto index = generator.index(population); seen.insert(index).second) return index;
      }
    });
  }
  std::vector<int> left(population);
  std::iota(left.begin(), left.end(), 0);
  return repeat(size, [&] {
    int& slot = left[generator.index(population)];
    return std::exchange(slot, left[--population]);
  });
}

std::vector<std::int64_t> choose_weighted(Generator& generator, std::vector<double> weights,
                                          int size, bool replace) {
  const auto probabilities = to_probabilities(std::move(weights));
  const auto count_above = [&](double share) {
    return std::count_if(probabilities.begin(), probabilities.end(), [&](double probability) {
      return static_cast<double>(probabilities.size()) * probability > share;
    });
  };
  check_size(size, count_above(0), replace);
  if (replace && count_above(0.1) > kMostLikelyItemsWithoutAlias) {
    return choose_by_alias(generator, probabilities, size);
  }
  auto items = sort_items(probabilities);
  double total = 1;
  return repeat(size, [&] {
    const auto item = item_at(items, total * generator.uniform());
    const int index = item->index;
    if (!replace) {
      total -= item->probability;
      items.erase(item);
    }
    return index;
  });
}

}  // namespace mixsim
