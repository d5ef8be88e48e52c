// The public functions on sorted arrays: each makes a spec from its call.
#include "algorithms/merge/joiner.hpp"
#include "primitives/call_snippets.hpp"
#include "primitives/index_type.hpp"
#include "primitives/raw_type.hpp"
#include "runtime/launch/capture.hpp"

namespace clsplice {
namespace detail {
namespace {

/// A call's list, its extra arguments and its algorithm.
template <class Algorithm>
struct OrderedCall {
  template <class Settings>
  OrderedCall(OrderedSpec spec, const Array& first, const Settings& call) : commands(first, call) {
    spec.dtype = first.dtype();
    spec.less_expr = call.less_expr;
    spec.preamble = call.preamble;
    spec.options = call.options;
    split_extra_arguments(call.extra_args, spec.extra_args, extras);
    algorithm = shared_with_current_headers<Algorithm>(commands.state(), commands.queue()->device, spec, ordered_text);
    commands.state().record(to_string(spec.work), spec);
  }

  CommandList commands;
  std::vector<Argument> extras;
  std::shared_ptr<const Algorithm> algorithm;
};

Searched run_search(OrderedWork work, const Array& sorted, const Array& needles, const SearchCall& call) {
  auto [commands, extras, searcher] =
      OrderedCall<Searcher>({.work = work, .index_dtype = call.index_dtype}, sorted, call);
  const Array places = commands.allocate_like(needles, index_type_of(searcher->code()));
  searcher->append(commands, sorted, needles, call.needles_sorted, {places}, extras);
  return {needles.count() ? places : places.reshape(needles.shape()), commands.submit()};
}

Selected run_set_operation(OrderedWork work, const Array& a, const Array& b, const SetCall& call) {
  auto [commands, extras, operation] =
      OrderedCall<SetOperation>({.work = work, .index_dtype = call.index_dtype}, a, call);
  Selected result = operation->append(commands, a, b, extras);
  result.event = commands.submit();
  return result;
}

}  // namespace
}  // namespace detail

using namespace detail;

Merged merge(const Array& a, const Array& b, const MergeCall& call) {
  if (!call.a_values != !call.b_values) refuse("merge: give both a_values and b_values, or neither");
  auto [commands, extras, merger] =
      OrderedCall<Merger>({.value_dtype = call.a_values ? nameable(call.a_values.dtype()) : DType()}, a, call);
  const auto [keys, values] = merger->append(commands, {a, call.a_values}, {b, call.b_values}, extras);
  return {keys, values, commands.submit()};
}

Searched lower_bound(const Array& sorted, const Array& needles, const SearchCall& call) {
  return run_search(OrderedWork::lower_bound, sorted, needles, call);
}

Searched upper_bound(const Array& sorted, const Array& needles, const SearchCall& call) {
  return run_search(OrderedWork::upper_bound, sorted, needles, call);
}

Selected set_intersection(const Array& a, const Array& b, const SetCall& call) {
  return run_set_operation(OrderedWork::set_intersection, a, b, call);
}

Selected set_union(const Array& a, const Array& b, const SetCall& call) {
  return run_set_operation(OrderedWork::set_union, a, b, call);
}

Selected set_difference(const Array& a, const Array& b, const SetCall& call) {
  return run_set_operation(OrderedWork::set_difference, a, b, call);
}

Selected set_symmetric_difference(const Array& a, const Array& b, const SetCall& call) {
  return run_set_operation(OrderedWork::set_symmetric_difference, a, b, call);
}

Joined inner_join(const Array& a, const Array& b, const JoinCall& call) {
  if (!call.capacity) Capture::forbid("an inner_join with no capacity");
  auto [commands, extras, joiner] =
      OrderedCall<Joiner>({.work = OrderedWork::inner_join, .index_dtype = call.index_dtype}, a, call);
  const Joiner::Matches matches = joiner->append_matches(commands, a, b, extras, /*are_kept=*/!call.capacity);
  const auto finish = [&, &algorithm = joiner](CommandList& list, std::size_t capacity, const Array& count) {
    Joined pairs = algorithm->append_pairs(list, matches, capacity, count);
    pairs.event = list.submit();
    return pairs;
  };
  if (call.capacity) return finish(commands, *call.capacity, matches.total);

  std::size_t total = 0;  // Little-endian, and not negative.
  commands.read(matches.total, &total);
  commands.submit_and_wait();
  if (total == largest_value(matches.total.dtype()))
    refuse("inner_join: there are {} pairs or more, too many for the index_dtype {}", total,
           matches.total.dtype().name());
  CommandList second(a, call);
  return finish(second, total, {});
}

}  // namespace clsplice
