#include "algorithms/indexing/indexing.hpp"

#include "core/check.hpp"
#include "primitives/key_format.hpp"
#include "primitives/map.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice {
namespace detail {
namespace {

const char* indexing_name(bool is_put) { return is_put ? "put" : "take"; }

std::shared_ptr<const Indexing> indexing_for(CommandList& commands, bool is_put, const Array& x, const Array& indices) {
  if (&view_of(indices).storage->state() != &commands.state())
    refuse("{}: the indices belong to another context", indexing_name(is_put));
  const IndexingSpec spec{is_put, nameable(x.dtype()), indices.dtype()};
  auto indexing = commands.state().shared<Indexing>(commands.queue()->device, spec);
  commands.state().record(indexing_name(is_put), spec);
  return indexing;
}

/// The array, or a copy if it overlaps one that is about to be written.
Array apart_from(CommandList& commands, const Array& array, const Array& written) {
  if (!view_of(array).overlaps(view_of(written))) return array;
  Array copy = commands.scratch(array.dtype(), array.capacity());
  commands.copy(with_count(array, {}), copy);
  return copy;
}

}  // namespace

Indexing::Indexing(ContextState& state, const IndexingSpec& spec)
    : is_put_(spec.is_put), kernels_(state, {.name = indexing_name(is_put_)}, spec.devices) {
  if (!is_integer_scalar(spec.index_dtype))
    refuse("{}: the indices must be integers, not {}", indexing_name(is_put_), spec.index_dtype.name());
  kernels_.build([this, size = complete_type(spec.dtype).size(), index = spec.index_dtype](const Target& target) {
    require_copyable_payload(target.device, size);
    Recipe recipe{.templates = {is_put_ ? "indexing/put.cl" : "indexing/take.cl"},
                  .parameters = {{"global cls_element*", "cls_x"},
                                 {"long", "cls_x_at"},
                                 {"global const uchar*", "cls_x_limits"},
                                 {"long", "cls_x_limits_at"},
                                 {"long", "cls_x_limits_form"},
                                 {"long", "cls_x_capacity"},
                                 {"global const " + index.name() + '*', "cls_indices"},
                                 {"long", "cls_indices_at"},
                                 {"global cls_element*", "cls_values"},
                                 {"long", "cls_values_at"},
                                 {"long", "cls_step"},
                                 {"global uint*", "cls_owners"},
                                 {"long", "cls_has_owners"}}};
    recipe.define("CLS_ELEMENT", raw_type(size));
    add_map(recipe, target, map_policy(target, size));
    return recipe;
  });
}

void Indexing::append(CommandList& commands, const Extent& extent, const Array& x, const Array& indices,
                      const Array& values, Step step, const Array& owners) const {
  commands.use(x, is_put_ ? Access::write : Access::read);
  commands.use(values, is_put_ ? Access::read : Access::write);
  commands.use(indices, Access::read);
  const Array written = is_put_ ? x : values;
  launch_map({commands, kernels_.program_for(*commands.queue(), extent.dispatch()), extent, WithOffset{x},
              limit_arguments(commands, Indices::of(x).limits, {&written, 1}), x.capacity(), WithOffset{indices},
              WithOffset{values}, static_cast<int>(step), owners, static_cast<bool>(owners)});
}

void append_take(CommandList& commands, const Array& x, const Array& indices, const Extent& extent, const Array& to) {
  indexing_for(commands, /*is_put=*/false, x, indices)->append(commands, extent, with_count(x, {}), indices, to);
}

}  // namespace detail

using namespace detail;

Array take(const Array& x, const Array& indices, const Call& call) {
  CommandList commands(x, call);
  const auto indexing = indexing_for(commands, /*is_put=*/false, x, indices);
  const Array taken = commands.allocate_like(indices, x.dtype());
  const Extent extent(commands, Indices::of(indices), {}, x.count() ? Dispatch::counted : Dispatch::plain);
  indexing->append(commands, extent, x, indices, taken);
  commands.submit();
  return indices.count() ? taken : taken.reshape(indices.shape());
}

cl::Event put(const Array& x, const Array& indices, const Array& values, const PutCall& call) {
  CommandList commands(x, call);
  if (&view_of(values).storage->state() != &commands.state()) refuse("put: the values belong to another context");
  if (!is_usable_as(values.dtype(), x.dtype()))
    refuse("put: the array holds {}, but the values are {}", describe(x.dtype()), describe(values.dtype()));
  Indices all = Indices::of(indices);
  if (values.capacity() != all.count) refuse("put: there are {} indices and {} values", all.count, values.capacity());
  if (!call.indices_unique && all.count > UINT32_MAX)
    refuse("put: more than {} indices need indices_unique", UINT32_MAX);
  const auto indexing = indexing_for(commands, /*is_put=*/true, x, indices);

  all.limits.add(values.count());
  const Extent extent(commands, all, {&x, 1}, x.count() ? Dispatch::counted : Dispatch::plain);
  const Array places = apart_from(commands, indices, x);
  const Array sources = apart_from(commands, values, x);
  const Array owners = call.indices_unique ? Array() : commands.scratch(dtype_of<cl_uint>(), x.capacity());
  for (const Indexing::Step step : {Indexing::Step::clear, Indexing::Step::claim, Indexing::Step::move}) {
    if (owners || step == Indexing::Step::move) indexing->append(commands, extent, x, places, sources, step, owners);
  }
  return commands.submit();
}

}  // namespace clsplice
