// The public select functions: each makes a spec from its call.
#include <fmt/format.h>

#include "algorithms/select/select.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice {
namespace {

using detail::Selection;

void declare(detail::SelectSpec& spec, const DType& dtype, std::string_view form, std::string_view name) {
  spec.arguments += fmt::format("{}{}{} {}", spec.arguments.empty() ? "" : ", ", dtype.name(), form, name);
  detail::pin_struct(spec.type_aliases, dtype);
}

Partitioned run(Selection selection, const Array& ary, const Snippet& test, const SelectCall& call) {
  const detail::ArrayView& view = detail::view_of(ary);
  detail::SelectSpec spec{.selection = selection,
                          .test = test,
                          .index_dtype = call.index_dtype,
                          .preamble = call.preamble,
                          .options = call.options,
                          .name = to_string(selection)};
  declare(spec, view.dtype, " const*", "ary");
  std::vector<Argument> args{ary};
  for (const ExtraArgument& extra : call.extra_args) {
    if (const std::string_view objection = detail::objection_to_name(extra.name); !objection.empty()) {
      detail::refuse("{}: extra_args: '{}': {}", to_string(selection), std::string(extra.name), objection);
    }
    declare(spec, extra.dtype, std::holds_alternative<Array>(extra.value.value()) ? "*" : "", extra.name);
    args.push_back(extra.value);
  }

  detail::ContextState& state = view.storage->state();
  cl_device_id device = detail::choose_queue(call.queue, view)->device;
  std::string key =
      spec.name + '\0' + spec.arguments + '\0' + spec.index_dtype.name() + '\0' + test + '\0' + spec.preamble;
  for (const std::string& option : spec.options) key += '\0' + option;
  for (const auto& [name, dtype] : spec.type_aliases) key += '\0' + detail::fingerprint(dtype);
  if (key.find("include") == std::string::npos) {
    return state.shared_algorithm<detail::Select>(key, device, [&] { return spec; }).enqueue(call, args);
  }
  // A header may have changed. If not, the program cache still has the program.
  spec.devices = {cl::Device(device, /*retainObject=*/true)};
  return detail::Select(state, spec).enqueue(call, args);
}

Selected kept_part(Partitioned both) {
  return {std::move(both.out_true), std::move(both.count), std::move(both.event)};
}

/// Appends a comparison of `a` and `b` for each number or vector within the part of them that `path` leads to.
void add_comparisons(std::vector<std::string>& terms, const DType& dtype, const std::string& path,
                     std::span<const std::size_t> extents = {}) {
  if (!extents.empty()) {
    for (std::size_t index = 0; index < extents.front(); ++index) {
      add_comparisons(terms, dtype, fmt::format("{}[{}]", path, index), extents.subspan(1));
    }
  } else if (dtype.kind() == detail::Kind::structure) {
    for (const StructMember& member : dtype.members())
      add_comparisons(terms, member.dtype, path + '.' + member.name, member.extents);
  } else if (dtype.kind() == detail::Kind::complex) {
    terms.push_back(fmt::format("a{0}.real == b{0}.real && a{0}.imag == b{0}.imag", path));
  } else {
    terms.push_back(dtype.lanes() > 1 ? fmt::format("all(a{0} == b{0})", path) : fmt::format("a{0} == b{0}", path));
  }
}

}  // namespace

Selected copy_if(const Array& ary, const Snippet& predicate, const SelectCall& call) {
  return kept_part(run(Selection::copy_if, ary, predicate, call));
}

Selected remove_if(const Array& ary, const Snippet& predicate, const SelectCall& call) {
  return kept_part(run(Selection::remove_if, ary, predicate, call));
}

Partitioned partition(const Array& ary, const Snippet& predicate, const SelectCall& call) {
  return run(Selection::partition, ary, predicate, call);
}

Selected unique(const Array& ary, const Snippet& is_equal_expr, const SelectCall& call) {
  return kept_part(run(Selection::unique, ary, is_equal_expr, call));
}

Selected unique(const Array& ary, const SelectCall& call) {
  std::vector<std::string> terms;
  add_comparisons(terms, ary.dtype(), "");
  return unique(ary, fmt::format("{}", fmt::join(terms, " && ")), call);
}

}  // namespace clsplice
