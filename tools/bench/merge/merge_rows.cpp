// Sorting by comparison, merging, searching, set operations and joins.
#include <algorithm>
#include <future>
#include <numeric>

#include "host_rows.hpp"
#include "merge_problem.hpp"
#include "opencl_trials.hpp"

namespace bench {

CLSPLICE_STRUCT(KeyedRecord, key, first, second, third);

namespace {

using clsplice::Array;

Words scrambled_words(std::size_t size, std::uint64_t seed) {
  Words words(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint64_t z = (i + (seed << 40)) * 0x9e3779b97f4a7c15;
    words[i] = static_cast<std::uint32_t>((z ^ z >> 31) * 0xbf58476d1ce4e5b9 >> 32);
  }
  return words;
}

/// Sorted, with random steps of 0 to twice `mean_step`.
Words rising_words(std::size_t size, std::uint64_t seed, std::uint32_t mean_step = 1) {
  Words words = scrambled_words(size, seed);
  std::uint32_t key = 0;
  for (std::uint32_t& word : words)
    word = key += static_cast<std::uint32_t>(word * std::uint64_t{2 * mean_step + 1} >> 32);
  return words;
}

OrderingProblem search_problem(std::size_t keys, std::size_t needles, bool is_sorted) {
  OrderingProblem problem{Ordering::search, rising_words(keys, 1, 4),
                          is_sorted ? rising_words(needles, 2) : scrambled_words(needles, 2)};
  if (is_sorted) return problem;
  for (std::uint32_t& needle : problem.b) needle %= problem.a.back() + 1;
  return problem;
}

// The oracles take no more than a few passes over their data.

template <class Element>
Words sorted_by_first_word(const Words& words) {
  std::vector<Element> from = reinterpreted<Element>(words.data(), words.size());
  std::vector<Element> to(from.size());
  for (int shift = 0; shift < 32; shift += 11, from.swap(to)) {
    const auto digit = [&](const Element& element) { return element[0] >> shift & 2047; };
    std::vector<std::size_t> starts(2049);
    for (const Element& element : from) ++starts[digit(element) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const Element& element : from) to[starts[digit(element)]++] = element;
  }
  return reinterpreted<std::uint32_t>(from.data(), from.size());
}

/// For each number up to `most`, how many of the sorted keys are less.
Words ranks_among(const Words& keys, std::uint32_t most) {
  Words ranks(std::size_t{std::max(most, keys.back())} + 2);
  for (const std::uint32_t key : keys) ++ranks[key + 1];
  std::partial_sum(ranks.begin(), ranks.end(), ranks.begin());
  return ranks;
}

Words merged_on_host(const Words& a, const Words& b, bool has_values) {
  const std::size_t size = a.size() + b.size();
  Words out(has_values ? 2 * size : size);
  for (std::size_t left = 0, right = 0; left + right < size;) {
    const bool is_b = left == a.size() || (right < b.size() && b[right] < a[left]);
    out[left + right] = is_b ? b[right] : a[left];
    if (has_values) out[size + left + right] = static_cast<std::uint32_t>(is_b ? a.size() + right : left);
    ++(is_b ? right : left);
  }
  return out;
}

Words solve_ordering(const OrderingProblem& problem) {
  const auto& [work, a, b] = problem;
  if (work == Ordering::sort_keys) return sorted_by_first_word<std::array<std::uint32_t, 1>>(a);
  if (work == Ordering::sort_records) return sorted_by_first_word<std::array<std::uint32_t, 4>>(a);
  if (work == Ordering::merge || work == Ordering::merge_pairs)
    return merged_on_host(a, b, work == Ordering::merge_pairs);
  Words out;
  out.reserve(a.size() + b.size());
  const auto back = std::back_inserter(out);
  if (work == Ordering::set_intersection) std::ranges::set_intersection(a, b, back);
  if (work == Ordering::set_union) std::ranges::set_union(a, b, back);
  if (work == Ordering::set_difference) std::ranges::set_difference(a, b, back);
  if (work == Ordering::set_symmetric_difference) std::ranges::set_symmetric_difference(a, b, back);
  if (work == Ordering::search) {
    const Words ranks = ranks_among(a, std::ranges::max(b));
    for (const std::uint32_t needle : b) out.push_back(ranks[needle]);
  }
  if (work == Ordering::join) {
    const Words ranks = ranks_among(b, a.back());
    Words rights;
    for (std::uint32_t left = 0; left < a.size(); ++left) {
      for (std::uint32_t right = ranks[a[left]]; right < ranks[a[left] + 1]; ++right) {
        out.push_back(left);
        rights.push_back(right);
      }
    }
    std::ranges::copy(rights, back);
  }
  return out;
}

using OrderingRun = std::function<std::vector<Array>()>;

OrderingRun ordering_run(const cl::CommandQueue& queue, Ordering work, const OrderingProblem& problem) {
  using namespace clsplice;
  const Array a = work == Ordering::sort_records
                      ? to_device(queue, reinterpreted<KeyedRecord>(problem.a.data(), problem.a.size()))
                      : to_device(queue, problem.a);
  const Array b = to_device(queue, problem.b);
  const auto set_run = [=](Selected (*operation)(const Array&, const Array&, const SetCall&)) -> OrderingRun {
    return [=] { return std::vector{operation(a, b, {}).kept()}; };
  };
  switch (work) {
    case Ordering::sort_keys:
    case Ordering::sort_records: {
      const MergeSort by_key(context_of(queue), {.dtype = a.dtype(),
                                                 .less_expr = work == Ordering::sort_keys ? "a < b" : "a.key < b.key"});
      return [=] { return std::vector{by_key(a).sorted}; };
    }
    case Ordering::merge:
      return [=] { return std::vector{merge(a, b).merged}; };
    case Ordering::merge_pairs: {
      Words indices(a.size() + b.size());
      std::iota(indices.begin(), indices.end(), 0);
      const Array given = to_device(queue, indices);
      return [=, call = MergeCall{.a_values = given.first(a.size()), .b_values = given.slice(a.size(), given.size())}] {
        const auto [keys, values, event] = merge(a, b, call);
        return std::vector{keys, values};
      };
    }
    case Ordering::search:
      return [=, is_sorted = std::ranges::is_sorted(problem.b)] {
        return std::vector{lower_bound(a, b, {.needles_sorted = is_sorted}).indices};
      };
    case Ordering::set_intersection:
      return set_run(set_intersection);
    case Ordering::set_union:
      return set_run(set_union);
    case Ordering::set_difference:
      return set_run(set_difference);
    case Ordering::set_symmetric_difference:
      return set_run(set_symmetric_difference);
    default:
      return [=] {
        const auto [left, right, event] = inner_join(a, b, {.capacity = 2 * a.size()});
        return std::vector{left, right};
      };
  }
}

std::vector<Contender> our_ordering(const char* name, const cl::CommandQueue& queue, Ordering work,
                                    const OrderingProblem& problem) {
  const OrderingRun run = ordering_run(queue, work, problem);
  const auto results = std::make_shared<std::vector<Array>>();
  const auto words = [results] { return download(*results); };
  std::vector<Contender> contenders;
  contenders.push_back({name, std::make_unique<StepTrial>(
                                  queue, [results] { results->clear(); }, [=] { *results = run(); }, words)});
  return contenders;
}

std::vector<Timing> measure_ordering(const Setting& setting, const OrderingProblem& problem, int rounds) {
  std::future<Words> expected = std::async(std::launch::async, solve_ordering, std::cref(problem));
  std::vector<Contender> contenders = our_ordering("clsplice", setting.queue, problem.work, problem);
#ifdef CLSPLICE_BENCH_CUB
  if (setting.has_cub) contenders.push_back({cub_name, ordering_cub_trial(problem)});
#endif
#ifdef CLSPLICE_BENCH_TBB
  if (setting.has_native) contenders.push_back({native_name, ordering_native_trial(problem)});
#endif
  std::erase_if(contenders, [](const Contender& contender) { return !contender.trial; });
  std::vector<Timing> timings = measure(contenders, expected.get(), rounds);
  if (problem.work == Ordering::join) {  // Its measure is a merge of the same keys with values.
    timings.push_back(measure(our_ordering(plain_name, setting.queue, Ordering::merge_pairs, problem),
                              merged_on_host(problem.a, problem.b, /*has_values=*/true), rounds)[0]);
  }
  return timings;
}

}  // namespace

std::vector<HostRow> merge_rows(const Setting& setting) {
  const std::size_t all = setting.size;
  const auto row = [&](const char* work, std::size_t size, const std::function<OrderingProblem()>& make) {
    return HostRow{std::string("order: ") + work, size,
                   [=](int rounds) { return measure_ordering(setting, make(), rounds); }};
  };
  const auto on_halves = [&](const char* name, Ordering work, std::size_t size) {
    return row(name, size, [=] { return OrderingProblem{work, rising_words(size / 2, 1), rising_words(size / 2, 2)}; });
  };
  return {row("MergeSort, u32", all / 4,
              [=] {
                return OrderingProblem{Ordering::sort_keys, scrambled_words(all / 4, 1)};
              }),
          row("MergeSort, 16-byte structs", all / 4,
              [=] {
                return OrderingProblem{Ordering::sort_records, scrambled_words(all, 1)};
              }),
          on_halves("merge", Ordering::merge, all),
          on_halves("merge with values", Ordering::merge_pairs, all),
          row("lower_bound, random (Thrust)", all / 4, [=] { return search_problem(all / 16, all / 4, false); }),
          row("lower_bound, sorted (Thrust)", all / 4, [=] { return search_problem(all / 16, all / 4, true); }),
          on_halves("set_intersection (Thrust)", Ordering::set_intersection, all),
          on_halves("set_union (Thrust)", Ordering::set_union, all),
          on_halves("set_difference (Thrust)", Ordering::set_difference, all),
          on_halves("set_symmetric_difference (Thrust)", Ordering::set_symmetric_difference, all),
          on_halves("inner_join, beside a merge", Ordering::join, all / 2)};
}

}  // namespace bench
