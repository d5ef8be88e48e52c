// The public classes and functions that sort by radix.
#include <array>

#include "algorithms/elementwise.hpp"
#include "algorithms/sort/sort.hpp"
#include "codegen/templates.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice {
namespace {

DType index_type_for(std::size_t size) {
  return size <= detail::largest_value(dtype_of<cl_int>()) ? dtype_of<cl_int>() : dtype_of<cl_long>();
}

/// Runs the sort of `keys[i]` that `spec` completes, which is built on first use. The types come from the arrays.
SortedArrays sort_by_first(const std::vector<Array>& arrays, detail::SortSpec spec, const RadixSortCall& call) {
  constexpr std::array names{"keys", "values"};
  std::string key = fmt::format("{} {} {}", spec.name.c_str(), spec.descending, spec.index_dtype.name());
  for (std::size_t index = 0; index < arrays.size(); ++index) {
    const DType& dtype = arrays[index].dtype();
    spec.arguments += fmt::format("const {}* {}, ", dtype.name(), names.at(index));
    if (!spec.returns_order) spec.sort_arg_names.emplace_back(names.at(index));
    detail::pin_struct(spec.type_aliases, dtype);
    key += ' ' + detail::fingerprint(dtype);
  }
  spec.key_expr = "keys[i]";
  const detail::ArrayView& view = detail::view_of(arrays.front());
  const auto& sort = view.storage->state().shared_algorithm<detail::Sort>(
      key, detail::choose_queue(call.queue, view)->device, [&] { return spec; });
  return sort.enqueue(call, std::vector<Argument>(arrays.begin(), arrays.end()));
}

SortedArrays sort_one(const Array& keys, const SortCall& call, bool returns_order) {
  const bool names_type = returns_order && call.index_dtype.kind() != detail::Kind::none;
  return sort_by_first({keys},
                       {{.descending = call.descending,
                         .index_dtype = names_type ? call.index_dtype : index_type_for(keys.size()),
                         .name = returns_order ? "argsort" : "sort"},
                        returns_order},
                       {call.queue, call.wait_for, call.allocator, call.key_bits});
}

const detail::Elementwise& starts_finder(const detail::ArrayView& keys, const KeyValueCall& call) {
  const std::string key = fmt::format("list_starts {} {}", keys.dtype.name(), call.starts_dtype.name());
  return keys.storage->state().shared_algorithm<detail::Elementwise>(
      key, detail::choose_queue(call.queue, keys)->device, [&] {
        return ElementwiseSpec{.arguments = "start_type* starts, const key_type* keys, long count",
                               .operation = "starts[i] = lower_bound(keys, count, i)",
                               .preamble = detail::template_text("common/lower_bound.cl"),
                               .name = "list_starts",
                               .type_aliases = {{"key_type", keys.dtype}, {"start_type", call.starts_dtype}}};
      });
}

}  // namespace

RadixSort::RadixSort(const cl::Context& context, const RadixSortSpec& spec)
    : impl_(detail::make_algorithm<detail::Sort>(context, detail::SortSpec{spec})) {}

SortedArrays RadixSort::enqueue(const RadixSortCall& call, std::span<const Argument> args) const {
  return impl_->enqueue(call, args);
}

Sorted sort(const Array& keys, const SortCall& call) {
  const auto [sorted, event] = sort_one(keys, call, /*returns_order=*/false);
  return {sorted.front(), event};
}

SortOrder argsort(const Array& keys, const SortCall& call) {
  const auto [sorted, event] = sort_one(keys, call, /*returns_order=*/true);
  return {sorted.front(), event};
}

Grouped KeyValueSorter::operator()(const Array& keys, const Array& values, Size nkeys, const KeyValueCall& call) const {
  using detail::refuse;
  const detail::ArrayView& view = detail::view_of(keys);
  if (view.storage->state().context() != context_()) refuse("KeyValueSorter: the keys belong to another context");
  if (!detail::is_integer_scalar(view.dtype))
    refuse("KeyValueSorter: the keys must be integers, not {}", view.dtype.name());
  if (!detail::is_integer_scalar(call.starts_dtype)) {
    refuse("KeyValueSorter: starts_dtype must be an integer type, not '{}'", call.starts_dtype.name());
  }
  if (view.size > detail::largest_value(call.starts_dtype)) {
    refuse("KeyValueSorter: the size {} is too large for the starts_dtype {}", view.size, call.starts_dtype.name());
  }
  const detail::Elementwise& find_starts = starts_finder(view, call);
  const Array starts =
      empty(call.queue() != nullptr ? call.queue : keys.queue(), call.starts_dtype, nkeys + 1, call.allocator);

  // By all bits, so that a key out of range cannot pass for another.
  const std::vector<Array> sorted =
      sort_by_first({keys, values}, {{.index_dtype = index_type_for(view.size), .name = "sort"}},
                    {call.queue, call.wait_for, call.allocator})
          .sorted;
  const std::array<Argument, 3> args{starts, sorted[0], view.size};
  return {starts, sorted[1], find_starts.enqueue({}, args)};
}

}  // namespace clsplice
