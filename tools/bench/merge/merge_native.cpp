// The standard library's parallel algorithms on ordered keys, and oneTBB's loops where it has none.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <execution>
#include <numeric>

#include "merge_problem.hpp"

namespace bench {
namespace {

constexpr auto by_key = [](const auto& a, const auto& b) { return a.key < b.key; };

template <class Element, class Less>
std::unique_ptr<Trial> native_stable_sort(const Words& words, Less less) {
  const auto held = std::make_shared<std::vector<Element>>();
  return std::make_unique<HostTrial>([held, &words] { *held = reinterpreted<Element>(words.data(), words.size()); },
                                     [=] { std::stable_sort(std::execution::par, held->begin(), held->end(), less); },
                                     [held] { return reinterpreted<std::uint32_t>(held->data(), held->size()); });
}

/// Each key lies beside its value.
std::unique_ptr<Trial> native_merge_pairs(const OrderingProblem& problem) {
  struct Pair {
    std::uint32_t key, value;
  };
  const auto given = std::make_shared<std::vector<Pair>>();
  for (const Words* keys : {&problem.a, &problem.b}) {
    for (const std::uint32_t key : *keys) given->push_back({key, static_cast<std::uint32_t>(given->size())});
  }
  const auto merged = std::make_shared<std::vector<Pair>>(given->size());
  const auto run = [=, middle = given->begin() + std::ssize(problem.a)] {
    std::merge(std::execution::par, given->begin(), middle, middle, given->end(), merged->begin(), by_key);
  };
  return std::make_unique<HostTrial>([] {}, run,
                                     [merged] {
                                       Words words;
                                       for (const auto member : {&Pair::key, &Pair::value}) {
                                         for (const Pair& pair : *merged) words.push_back(pair.*member);
                                       }
                                       return words;
                                     });
}

/// Each stretch of `a` walks along `b` twice: to count its pairs, then to write them. Returns twice their number.
std::ptrdiff_t native_join(const Words& a, const Words& b, Words& out) {
  constexpr std::size_t stretch = 16384;
  const std::size_t stretches = (a.size() + stretch - 1) / stretch;
  const auto walk = [&](std::size_t which, auto on_pair) {
    auto first = static_cast<std::size_t>(std::ranges::lower_bound(b, a[which * stretch]) - b.begin());
    for (std::size_t left = which * stretch; left < std::min(a.size(), (which + 1) * stretch); ++left) {
      while (first < b.size() && b[first] < a[left]) ++first;
      for (std::size_t right = first; right < b.size() && b[right] == a[left]; ++right) on_pair(left, right);
    }
  };
  std::vector<std::size_t> starts(stretches + 1);
  tbb::parallel_for(std::size_t{0}, stretches, [&](std::size_t which) {
    std::size_t count = 0;
    walk(which, [&](std::size_t, std::size_t) { ++count; });
    starts[which + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  out.resize(std::max(out.size(), 2 * starts.back()));
  tbb::parallel_for(std::size_t{0}, stretches, [&](std::size_t which) {
    walk(which, [&, at = starts[which]](std::size_t left, std::size_t right) mutable {
      out[at] = static_cast<std::uint32_t>(left);
      out[starts.back() + at++] = static_cast<std::uint32_t>(right);
    });
  });
  return static_cast<std::ptrdiff_t>(2 * starts.back());
}

/// Returns how many words it has written.
std::ptrdiff_t run_natively(const OrderingProblem& problem, Words& out) {
  const Words& a = problem.a;
  const Words& b = problem.b;
  constexpr auto par = std::execution::par;
  switch (problem.work) {
    case Ordering::merge:
      return std::merge(par, a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin();
    case Ordering::set_intersection:
      return std::set_intersection(par, a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin();
    case Ordering::set_union:
      return std::set_union(par, a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin();
    case Ordering::set_difference:
      return std::set_difference(par, a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin();
    case Ordering::set_symmetric_difference:
      return std::set_symmetric_difference(par, a.begin(), a.end(), b.begin(), b.end(), out.begin()) - out.begin();
    case Ordering::join:
      return native_join(a, b, out);
    default:
      tbb::parallel_for(std::size_t{0}, b.size(), [&](std::size_t i) {
        out[i] = static_cast<std::uint32_t>(std::ranges::lower_bound(a, b[i]) - a.begin());
      });
      return std::ssize(b);
  }
}

}  // namespace

std::unique_ptr<Trial> ordering_native_trial(const OrderingProblem& problem) {
  if (problem.work == Ordering::sort_keys) return native_stable_sort<std::uint32_t>(problem.a, std::less());
  if (problem.work == Ordering::sort_records) return native_stable_sort<KeyedRecord>(problem.a, by_key);
  if (problem.work == Ordering::merge_pairs) return native_merge_pairs(problem);
  const auto out = std::make_shared<Words>(problem.a.size() + problem.b.size());
  const auto written = std::make_shared<std::ptrdiff_t>();
  return std::make_unique<HostTrial>([] {}, [=, &problem] { *written = run_natively(problem, *out); },
                                     [=] { return Words(out->begin(), out->begin() + *written); });
}

}  // namespace bench
