// The public select functions: each makes a spec from its call.
#include <fmt/format.h>

#include "algorithms/select/select.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice {
namespace {

using detail::Selection;

/// A text that differs between any two specs.
std::string key_of(const detail::SelectSpec& spec) {
  std::string key =
      fmt::format("{} {} {}", to_string(spec.selection), detail::fingerprint(spec.dtype), spec.index_dtype.name());
  for (const detail::Parameter& extra : spec.extra_args) {
    key += fmt::format(",{} {} {}", detail::fingerprint(extra.dtype), extra.is_array, extra.name);
  }
  key += '\0' + spec.test + '\0' + spec.preamble;
  for (const std::string& option : spec.options) key += '\0' + option;
  return key;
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

  const detail::ArrayView& view = detail::view_of(ary);
  detail::ContextState& state = view.storage->state();
  cl_device_id device = detail::choose_queue(call.queue, view)->device;
  const auto enqueue = [&](const detail::Selector& select) {
    state.record(to_string(selection), spec);
    return select.enqueue(call, args);
  };
  bool is_new = false;
  const auto shared = [&](const std::string& headers) {
    return state.shared_algorithm<detail::Selector>(headers + key_of(spec), device, [&] {
      is_new = true;
      return spec;
    });
  };
  const auto first = shared("");
  if (is_new || !first->code().survey.names_headers()) return enqueue(*first);

  // Each call means what its headers say now.
  if (const std::optional<std::string> headers = current_header_digest(select_text(spec))) {
    const auto select = first->code().survey.header_digest == *headers ? first : shared(*headers);
    if (select->code().survey.header_digest == *headers) return enqueue(*select);  // Unless one changed just then.
  }
  spec.devices = {cl::Device(device, /*retainObject=*/true)};
  return enqueue(detail::Selector(state, spec));
}

Selected kept_part(Partitioned both) {
  return {std::move(both.out_true), std::move(both.count), std::move(both.event)};
}

}  // namespace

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
