// The public select functions: each makes a spec from its call.
#include "algorithms/select/masks.hpp"
#include "algorithms/select/select.hpp"

namespace clsplice {
namespace {

using detail::Selection;

/// With no `test`, the elements are compared by `==`.
Partitioned run(Selection selection, const Array& ary, const Snippet* test, const SelectCall& call) {
  detail::CommandList commands(ary, call);
  const bool is_masked = test != nullptr && test->mask;
  if (is_masked && selection == Selection::unique)
    detail::refuse("unique: is_equal_expr is text, and cannot be a mask");
  const auto [spec, args] = is_masked ? detail::read_masked_call(commands, selection, ary, *test->mask, call)
                                      : detail::read_select_call(selection, ary, test, call);
  const auto selector = detail::shared_with_current_headers<detail::Selector>(
      commands.state(), commands.queue()->device, spec, detail::Selector::text_of);
  commands.state().record(to_string(selection), spec);
  Partitioned result = selector->append(commands, args);
  result.event = commands.submit();
  return result;
}

Selected kept_part(Partitioned both) {
  return {std::move(both.out_true), std::move(both.count), std::move(both.event)};
}

}  // namespace

Array Partitioned::dropped() const {
  const Array& filled = detail::view_of(out_false).filled;
  if (!filled) throw ArgumentError("dropped: out_false is not the one that partition gave");
  return out_false.first(filled);
}

Selected copy_if(const Array& ary, const Snippet& predicate, const SelectCall& call) {
  return kept_part(run(Selection::copy_if, ary, &predicate, call));
}

Selected remove_if(const Array& ary, const Snippet& predicate, const SelectCall& call) {
  return kept_part(run(Selection::remove_if, ary, &predicate, call));
}

Partitioned partition(const Array& ary, const Snippet& predicate, const SelectCall& call) {
  return run(Selection::partition, ary, &predicate, call);
}

Selected unique(const Array& ary, const Snippet& is_equal_expr, const SelectCall& call) {
  return kept_part(run(Selection::unique, ary, &is_equal_expr, call));
}

Selected unique(const Array& ary, const SelectCall& call) {
  return kept_part(run(Selection::unique, ary, nullptr, call));
}

}  // namespace clsplice
