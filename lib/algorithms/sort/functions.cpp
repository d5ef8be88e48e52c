// The public classes and functions that sort by radix.
#include "algorithms/sort/functions.hpp"

#include <array>

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/sort/sort.hpp"
#include "codegen/templates.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice {
namespace detail {
namespace {

SortSpec sort_spec(const DType& key_dtype, const DType& index_dtype, bool descending = false) {
  return {{.arguments = "const K* keys",
           .key_expr = "keys[i]",
           .sort_arg_names = {"keys"},
           .descending = descending,
           .index_dtype = index_dtype,
           .type_aliases = {{"K", complete_type(key_dtype)}}}};
}

SortSpec argsort_spec(const DType& key_dtype, const DType& index_dtype, bool descending = false) {
  SortSpec spec = sort_spec(key_dtype, index_dtype, descending);
  spec.sort_arg_names.clear();
  spec.returns_order = true;
  return spec;
}

/// By all bits, so that a key out of range cannot pass for another.
SortSpec key_value_spec(const SortTypes& types, const DType& index_dtype) {
  SortSpec spec = sort_spec(types.key_dtype, index_dtype);
  spec.arguments += ", const V* values";
  spec.sort_arg_names.emplace_back("values");
  spec.type_aliases.emplace("V", complete_type(types.value_dtype));
  spec.keys_are_scratch = true;
  return spec;
}

ElementwiseSpec starts_spec(const SortTypes& types) {
  if (!is_integer_scalar(types.key_dtype))
    refuse("KeyValueSorter: the keys must be integers, not {}", types.key_dtype.name());
  if (!is_integer_scalar(types.index_dtype)) {
    refuse("KeyValueSorter: starts_dtype must be an integer type, not '{}'", types.index_dtype.name());
  }
  return {.arguments = "start_type* starts, const key_type* keys, long count",
          .operation = "starts[i] = lower_bound(keys, count, i)",
          .preamble = template_text("common/lower_bound.cl"),
          .name = "list_starts",
          .type_aliases = {{"key_type", types.key_dtype}, {"start_type", types.index_dtype}}};
}

/// Runs the sort of that spec, which is built on first use. It is recorded first, so that a failure leaves no work.
SortedArrays run_sort(std::string_view kind, const SortTypes& types, const SortSpec& spec, const RadixSortCall& call,
                      std::initializer_list<Argument> arrays) {
  std::string key = fmt::format("sort {} {} {}", spec.returns_order, spec.descending, spec.index_dtype.name());
  for (const auto& [name, dtype] : spec.type_aliases) key += ' ' + fingerprint(dtype);
  const ArrayView& keys = view_of(std::get<Array>(arrays.begin()->value()));
  ContextState& state = keys.storage->state();
  const auto sort = state.shared_algorithm<Sort>(key, choose_queue(call.queue, keys)->device, [&] { return spec; });
  state.record(kind, types);
  return sort->enqueue(call, arrays);
}

}  // namespace

void build_sort(ContextState& state, const SortTypes& types) {
  for (const char* index_dtype : {"int", "long"}) const Sort built(state, sort_spec(types.key_dtype, index_dtype));
}

void build_argsort(ContextState& state, const SortTypes& types) {
  if (types.index_dtype.kind() != Kind::none) {
    const Sort built(state, argsort_spec(types.key_dtype, types.index_dtype));
  } else {
    for (const char* index_dtype : {"int", "long"}) const Sort built(state, argsort_spec(types.key_dtype, index_dtype));
  }
}

void build_key_value_sort(ContextState& state, const SortTypes& types) {
  const Elementwise find_starts(state, starts_spec(types));
  const Sort built(state, key_value_spec(types, "int"));
  if (const DType longest = index_type_for(largest_value(types.index_dtype)); longest != dtype_of<cl_int>()) {
    const Sort for_long_arrays(state, key_value_spec(types, longest));
  }
}

}  // namespace detail

using namespace detail;

RadixSort::RadixSort(const cl::Context& context, const RadixSortSpec& spec)
    : impl_(make_algorithm<Sort>(context, "radix_sort", SortSpec{spec})) {}

SortedArrays RadixSort::enqueue(const RadixSortCall& call, std::span<const Argument> args) const {
  return impl_->enqueue(call, args);
}

Sorted sort(const Array& keys, const SortCall& call) {
  const auto [sorted, event] =
      run_sort("sort", {keys.dtype()}, sort_spec(keys.dtype(), index_type_for(keys.size()), call.descending),
               {call.queue, call.wait_for, call.allocator, call.key_bits}, {keys});
  return {sorted.front(), event};
}

SortOrder argsort(const Array& keys, const SortCall& call) {
  const DType index_dtype = call.index_dtype.kind() != Kind::none ? call.index_dtype : index_type_for(keys.size());
  const auto [sorted, event] = run_sort("argsort", {keys.dtype(), {}, call.index_dtype},
                                        argsort_spec(keys.dtype(), index_dtype, call.descending),
                                        {call.queue, call.wait_for, call.allocator, call.key_bits}, {keys});
  return {sorted.front(), event};
}

Grouped KeyValueSorter::operator()(const Array& keys, const Array& values, Size nkeys, const KeyValueCall& call) const {
  ContextState& state = view_of(keys).storage->state();
  if (state.context() != context_()) refuse("KeyValueSorter: the keys belong to another context");
  if (values.size() != keys.size())
    refuse("KeyValueSorter: there are {} keys and {} values", keys.size(), values.size());
  const SortTypes types{keys.dtype(), nameable(values.dtype()), call.starts_dtype};
  const QueuePtr queue = choose_queue(call.queue, view_of(keys));
  const auto find_starts = state.shared_algorithm<Elementwise>(
      fmt::format("list_starts {} {}", keys.dtype().name(), call.starts_dtype.name()), queue->device,
      [&] { return starts_spec(types); });
  if (keys.size() > largest_value(call.starts_dtype)) {
    refuse("KeyValueSorter: the size {} is too large for the starts_dtype {}", keys.size(), call.starts_dtype.name());
  }

  const Array starts = allocate(state, queue, call.starts_dtype, nkeys + 1, call.allocator);
  const auto [sorted, event] =
      run_sort("key_value_sort", types, key_value_spec(types, index_type_for(keys.size())),
               {call.queue, call.wait_for, call.allocator}, {keys, retyped(values, types.value_dtype)});
  const std::array<Argument, 3> args{starts, sorted[0], keys.size()};
  return {starts, retyped(sorted[1], values.dtype()), find_starts->enqueue({}, args)};
}

}  // namespace clsplice
