#include "algorithms/sort/lexsort.hpp"

#include "clsplice/sort.hpp"
#include "core/check.hpp"
#include "primitives/index_type.hpp"

namespace clsplice {
namespace detail {
namespace {

RadixForm lexsort_form(const LexsortSpec& spec) {
  if (!is_integer_scalar(spec.index_dtype))
    refuse("lexsort: index_dtype must be an integer type, not '{}'", spec.index_dtype.name());
  return {.key = {spec.key_dtype, "lexsort"},
          .payload_size = spec.index_dtype.size(),
          .count_type = spec.index_dtype.size() <= sizeof(cl_uint) ? dtype_of<cl_uint>() : dtype_of<cl_ulong>(),
          .most_digit_bits = 0,
          .sequential = false};
}

Indices common_indices(const std::vector<Array>& keys) {
  Indices indices = Indices::of(keys.front());
  for (std::size_t which = 1; which < keys.size(); ++which) {
    const ArrayView& view = view_of(keys[which]);
    if (&view.storage->state() != &view_of(keys.front()).storage->state())
      refuse("lexsort: key {} belongs to another context than key 0", which);
    if (view.size != indices.count)
      refuse("lexsort: key {} has {} elements, but key 0 has {}", which, view.size, indices.count);
    indices.limits.add(view.count);
  }
  return indices;
}

}  // namespace

/// With `argsort`'s name, so that the passes are the programs that it has.
LexsortTurn::LexsortTurn(ContextState& state, const LexsortSpec& spec)
    : form_(lexsort_form(spec)), gather_(state, "sort", spec.devices, spec.key_dtype.size(), spec.index_dtype) {
  if (spec.segmented) {
    by_segments_.emplace(state, "sort", spec.devices, form_);
  } else {
    whole_.emplace(state, "sort", spec.devices, form_);
  }
}

void LexsortTurn::build_other_variants() const {
  if (by_segments_) by_segments_->build_other_variants();
}

void LexsortTurn::append(CommandList& commands, const Extent& extent, const Segments& segments, const Array& keys,
                         bool descending, const Array& order, const Array& new_order) const {
  const RadixJob job{.extent = extent,
                     .key_bits = form_.key.bits(),
                     .descending = descending,
                     .keys = order ? commands.scratch(keys.dtype(), extent.capacity()) : keys,
                     .may_overwrite_keys = static_cast<bool>(order),
                     .payloads = order,
                     .sorted_payloads = new_order};
  if (order) gather_.append(commands, extent, keys, order, job.keys);
  whole_ ? whole_->append(commands, job) : by_segments_->append(commands, job, segments, /*counts_within=*/false);
}

}  // namespace detail

using namespace detail;

SortOrder lexsort(const std::vector<Array>& keys, const LexsortCall& call) {
  if (keys.empty()) refuse("lexsort: there are no keys");
  const std::vector<bool>& descending = call.descending.flags;
  if (descending.size() > 1 && descending.size() != keys.size())
    refuse("lexsort: there are {} keys, but descending has {} flags", keys.size(), descending.size());
  const Indices indices = common_indices(keys);
  const DType index_dtype = call.index_dtype.kind() != Kind::none ? call.index_dtype : index_type_for(indices.count);

  CommandList commands(keys.front(), call);
  std::vector<std::shared_ptr<const LexsortTurn>> turns;
  for (const Array& key : keys) {
    const LexsortSpec spec{key.dtype(), index_dtype, static_cast<bool>(call.segments)};
    turns.push_back(commands.state().shared<LexsortTurn>(commands.queue()->device, spec));
    commands.state().record(spec.segmented ? "lexsort_by_segments" : "lexsort", spec);
    commands.use(key, Access::read);
  }
  if (indices.count > largest_value(index_dtype))
    refuse("lexsort: the size {} is too large for the index_dtype {}", indices.count, index_dtype.name());

  const Extent extent(commands, indices);
  const Array result = commands.allocate(index_dtype, indices.count);
  Array order;
  for (std::size_t which = keys.size(); indices.count > 0 && which-- > 0;) {
    const Array new_order = which == 0 ? result : commands.scratch(index_dtype, indices.count);
    const bool falls = !descending.empty() && descending[descending.size() == 1 ? 0 : which];
    turns[which]->append(commands, extent, call.segments, keys[which], falls, order, new_order);
    order = new_order;
  }
  return {with_count(result, indices.limits.empty() ? Array() : indices.limits[0]), commands.submit()};
}

}  // namespace clsplice
