// The public select functions: each makes a spec from its call.
#include "algorithms/select/select.hpp"

namespace clsplice {
namespace {

using detail::Selection;

/// Each call means what its headers say now.
std::shared_ptr<const detail::Selector> selector_for(detail::ContextState& state, cl_device_id device,
                                                     const detail::SelectSpec& spec) {
  bool is_new = false;
  auto first = state.shared<detail::Selector>(device, spec, [&] {
    is_new = true;
    return spec;
  });
  if (is_new || !first->code().survey.names_headers()) return first;
  if (const std::optional<std::string> headers = current_header_digest(select_text(spec))) {
    if (first->code().survey.header_digest == *headers) return first;
    auto other = state.shared<detail::Selector>(device, std::pair(*headers, spec), [&] { return spec; });
    if (other->code().survey.header_digest == *headers) return other;  // Unless one changed just then.
  }
  detail::SelectSpec unshared = spec;
  unshared.devices.emplace_back(device, /*retainObject=*/true);
  return std::make_shared<detail::Selector>(state, unshared);
}

/// With no `test`, the elements are compared by `==`.
Partitioned run(Selection selection, const Array& ary, const Snippet* test, const SelectCall& call) {
  detail::SelectSpec spec{.selection = selection,
                          .dtype = ary.dtype(),
                          .test = test != nullptr ? *test : Snippet(),
                          .index_dtype = call.index_dtype,
                          .preamble = call.preamble,
                          .options = call.options};
  if (test == nullptr) spec = with_default_comparison(std::move(spec));
  std::vector<Argument> args{ary};
  for (const ExtraArgument& extra : call.extra_args) {
    spec.extra_args.push_back({extra.name, extra.dtype, std::holds_alternative<Array>(extra.value.value())});
    args.push_back(extra.value);
  }

  detail::CommandList commands(ary, call);
  const auto selector = selector_for(commands.state(), commands.queue()->device, spec);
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
