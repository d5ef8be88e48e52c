// The public select functions: each makes a spec from its call.
#include <fmt/format.h>
#include <fmt/ranges.h>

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

Partitioned run(Selection selection, const Array& ary, const Snippet& test, const SelectCall& call) {
  detail::SelectSpec spec{.selection = selection,
                          .dtype = ary.dtype(),
                          .test = test,
                          .index_dtype = call.index_dtype,
                          .preamble = call.preamble,
                          .options = call.options};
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
  if (const std::string key = key_of(spec); key.find("include") == std::string::npos) {
    return enqueue(state.shared_algorithm<detail::Selector>(key, device, [&] { return spec; }));
  }
  // A header may have changed. If not, the program cache still has the program.
  spec.devices = {cl::Device(device, /*retainObject=*/true)};
  return enqueue(detail::Selector(state, spec));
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

std::string detail::equality_of(const DType& dtype) {
  std::vector<std::string> terms;
  add_comparisons(terms, dtype, "");
  return fmt::format("{}", fmt::join(terms, " && "));
}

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
  return unique(ary, detail::equality_of(ary.dtype()), call);
}

}  // namespace clsplice
