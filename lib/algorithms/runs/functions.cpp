// find_runs and reduce_by_key: each makes a spec from its call.
#include "clsplice/runs.hpp"

#include "algorithms/runs/runs.hpp"
#include "core/check.hpp"

namespace clsplice {
namespace detail {
namespace {

RunFinder::Found append_runs(CommandList& commands, const RunsSpec& spec, std::span<const Argument> args) {
  const auto finder =
      shared_with_current_headers<RunFinder>(commands.state(), commands.queue()->device, spec, RunFinder::text_of);
  commands.state().record(spec.name(), spec);
  return finder->append(commands, args);
}

Runs runs_of(const Array& keys, const Snippet* is_equal_expr, const SelectCall& call) {
  const auto [spec, args] = read_select_call(Selection::unique, keys, is_equal_expr, call);
  CommandList commands(keys, call);
  const RunFinder::Found found = append_runs(commands, {spec}, args);
  return {found.keys, Segments::from_starts(found.ends), commands.submit()};
}

}  // namespace

std::pair<RunsSpec, std::vector<Argument>> read_reduce_by_key_call(const Array& keys, const Array& values,
                                                                   const Snippet& reduce_expr, const Snippet& neutral,
                                                                   const ReduceByKeyCall& call) {
  if (keys.capacity() != values.capacity())
    refuse("reduce_by_key: there are {} keys and {} values", keys.capacity(), values.capacity());
  auto [spec, args] =
      read_select_call(Selection::unique, keys, call.is_equal_expr.empty() ? nullptr : &call.is_equal_expr, call,
                       /*has_other_snippets=*/true);
  args.emplace_back(values);
  return {RunsSpec{std::move(spec), values.dtype(), reduce_expr, neutral}, std::move(args)};
}

}  // namespace detail

Runs find_runs(const Array& keys, const Snippet& is_equal_expr, const SelectCall& call) {
  return detail::runs_of(keys, &is_equal_expr, call);
}

Runs find_runs(const Array& keys, const SelectCall& call) { return detail::runs_of(keys, nullptr, call); }

ReducedByKey reduce_by_key(const Array& keys, const Array& values, const Snippet& reduce_expr, const Snippet& neutral,
                           const ReduceByKeyCall& call) {
  const auto [spec, args] = detail::read_reduce_by_key_call(keys, values, reduce_expr, neutral, call);
  detail::CommandList commands(keys, call);
  const detail::RunFinder::Found found = detail::append_runs(commands, spec, args);
  return {found.keys, found.ends, commands.submit()};
}

}  // namespace clsplice
