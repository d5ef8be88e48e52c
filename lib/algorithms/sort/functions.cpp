// The public classes and functions that sort by radix.
#include "algorithms/expression/input.hpp"
#include "algorithms/sort/sort.hpp"
#include "core/check.hpp"
#include "primitives/index_type.hpp"
#include "primitives/key_search.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice {
namespace detail {
namespace {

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

KeySearchSpec starts_spec(const SortTypes& types) {
  if (!is_integer_scalar(types.key_dtype))
    refuse("KeyValueSorter: the keys must be integers, not {}", types.key_dtype.name());
  if (!is_integer_scalar(types.index_dtype)) {
    refuse("KeyValueSorter: starts_dtype must be an integer type, not '{}'", types.index_dtype.name());
  }
  return {{types.key_dtype, "KeyValueSorter"}, types.index_dtype};
}

SortSpec for_types(SortSpec spec, const SortTypes& types) {
  spec.is_only_segmented = types.segmented;
  return spec;
}

/// Appends the sort of that spec, which is built on first use.
std::vector<Array> append_sort(CommandList& commands, std::string_view kind, const SortTypes& types,
                               const SortSpec& spec, const RadixSortCall& call, std::span<const Argument> arrays) {
  const std::tuple key(spec.returns_order, spec.descending, spec.index_dtype, types.key_dtype, types.value_dtype,
                       types.segmented);
  const auto sort =
      commands.state().shared<Sort>(commands.queue()->device, key, [&] { return for_types(spec, types); });
  commands.state().record(kind, types);
  return sort->append(commands, call, arrays);
}

/// For `sort` and `argsort`.
Array append_sort_of(CommandList& commands, std::string_view kind, const Array& keys, const DType& named_index_dtype,
                     const SortSpec& spec, const SortCall& call) {
  require_segments_or_axis(kind, call.segments, call.axis);
  const auto axis = call.axis ? std::optional(Axis(keys, *call.axis, kind)) : std::nullopt;
  const SortTypes types{keys.dtype(), {}, named_index_dtype, is_segmented(call.segments, axis)};
  const std::string_view segmented_kind = spec.returns_order ? "argsort_by_segments" : "sort_by_segments";
  return append_sort(commands, types.segmented ? segmented_kind : kind, types, spec,
                     {.key_bits = call.key_bits, .segments = call.segments, .axis = call.axis}, arguments(keys))
      .front();
}

void build_for_types(ContextState& state, const SortSpec& spec, const SortTypes& types) {
  const Sort built(state, for_types(spec, types));
  if (types.segmented) built.build_divided_variants();
}

}  // namespace

SortSpec sort_spec(const DType& key_dtype, const DType& index_dtype, bool descending) {
  return {{.arguments = "const K* keys",
           .key_expr = "keys[i]",
           .sort_arg_names = {"keys"},
           .descending = descending,
           .index_dtype = index_dtype,
           .type_aliases = {{"K", complete_type(key_dtype)}}}};
}

void build_sort(ContextState& state, const SortTypes& types) {
  for (const char* index_dtype : {"int", "long"})
    build_for_types(state, sort_spec(types.key_dtype, index_dtype), types);
}

void build_argsort(ContextState& state, const SortTypes& types) {
  if (types.index_dtype.kind() != Kind::none)
    return build_for_types(state, argsort_spec(types.key_dtype, types.index_dtype), types);
  for (const char* index_dtype : {"int", "long"})
    build_for_types(state, argsort_spec(types.key_dtype, index_dtype), types);
}

void build_key_value_sort(ContextState& state, const SortTypes& types) {
  const KeySearch find_starts(state, starts_spec(types));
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
  CommandList commands(keys, call);
  const SortSpec spec = sort_spec(keys.dtype(), index_type_for(keys.capacity()), call.descending);
  return {append_sort_of(commands, "sort", keys, {}, spec, call), commands.submit()};
}

SortOrder argsort(const Array& keys, const SortCall& call) {
  CommandList commands(keys, call);
  const DType index_dtype = call.index_dtype.kind() != Kind::none ? call.index_dtype : index_type_for(keys.capacity());
  const SortSpec spec = argsort_spec(keys.dtype(), index_dtype, call.descending);
  return {append_sort_of(commands, "argsort", keys, call.index_dtype, spec, call), commands.submit()};
}

// The passes read the keys several times, so a `key_expr` is evaluated first too.
Sorted expressions::sort(const Expr& keys, const SortCall& call) { return clsplice::sort(as_array(keys, call), call); }

SortOrder expressions::argsort(const Expr& keys, const SortCall& call) {
  return clsplice::argsort(as_array(keys, call), call);
}

Grouped KeyValueSorter::operator()(const Array& keys, const Array& values, Size nkeys, const KeyValueCall& call) const {
  ContextState& state = view_of(keys).storage->state();
  if (state.context() != context_()) refuse("KeyValueSorter: the keys belong to another context");
  if (values.capacity() != keys.capacity())
    refuse("KeyValueSorter: there are {} keys and {} values", keys.capacity(), values.capacity());
  const SortTypes types{keys.dtype(), nameable(values.dtype()), call.starts_dtype};
  CommandList commands(keys, call);
  const KeySearchSpec search = starts_spec(types);
  if (keys.capacity() > largest_value(call.starts_dtype)) {
    refuse("KeyValueSorter: the size {} is too large for the starts_dtype {}", keys.capacity(),
           call.starts_dtype.name());
  }

  const Array starts = commands.allocate(call.starts_dtype, nkeys + 1);
  const std::vector<Array> sorted =
      append_sort(commands, "key_value_sort", types, key_value_spec(types, index_type_for(keys.capacity())), {},
                  arguments(keys, retyped(values, types.value_dtype)));
  // The code of the key 0 is what its bits are inverted by.
  state.shared<KeySearch>(commands.queue()->device, search)
      ->append(commands, sorted[0], {.first = search.key.flip(false)}, starts);
  return {starts, retyped(sorted[1], values.dtype()), commands.submit()};
}

}  // namespace clsplice
