#include "algorithms/bitonic/bitonic.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "clsplice/sort.hpp"
#include "core/check.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice {
namespace detail {
namespace {

// The kernel's cls_phase, which says what the members mean.
struct Phase {
  cl_long low_bits, gap, first_top, last_top, bottom, mirrors;
  cl_long sorted;  // The length of the runs that earlier merges have sorted.
};

cl_long bits_to_index(std::size_t count) { return static_cast<cl_long>(std::bit_width(count - 1)); }

/// A tile keeps this many of the lowest index bits together, so that it reads whole cache lines.
cl_long contiguous_bits(cl_long tile_bits) { return std::min<cl_long>(5, tile_bits / 2); }

/// The first sorts within tiles. Each later merge takes the steps that cross tiles as many at a time as a tile has
/// bits to spare, then the rest in one.
std::vector<Phase> phases_of(cl_long bottom, cl_long place_bits, cl_long tile_bits) {
  const cl_long end = bottom + place_bits;
  const cl_long tile_top = tile_bits - 1;
  std::vector<Phase> phases{{tile_bits, 0, bottom, std::min(end - 1, tile_top), bottom, 1, 1}};
  for (cl_long merge = tile_bits; merge < end; ++merge) {
    const cl_long sorted = cl_long{1} << merge;
    for (cl_long top = merge; top >= tile_bits;) {
      const cl_long steps = std::min(top - tile_top, tile_bits - contiguous_bits(tile_bits));
      phases.push_back(
          {tile_bits - steps, top - tile_top, tile_top, tile_top, tile_bits - steps, top == merge ? 1 : 0, sorted});
      top -= steps;
    }
    phases.push_back({tile_bits, 0, tile_top, tile_top, bottom, 0, sorted});
  }
  return phases;
}

void check_payload(const ArrayView& keys, const ArrayView& idx) {
  if (&idx.storage->state() != &keys.storage->state()) refuse("BitonicSort: idx belongs to another context");
  if (idx.shape != keys.shape) {
    refuse("BitonicSort: idx has the shape {{{}}}, but the keys have {{{}}}", fmt::join(idx.shape, ", "),
           fmt::join(keys.shape, ", "));
  }
  if (idx.overlaps(keys)) refuse("BitonicSort: idx overlaps the keys");
}

}  // namespace

Policy bitonic_policy(const Target& target, std::size_t key_size, std::size_t payload_size) {
  require_copyable_payload(target.device, payload_size);
  const std::size_t size = key_size + payload_size;
  Policy policy =
      within_local_memory(bitonic_table.policy(target, size), target.device, size, [&](const Policy& tried) {
        const std::size_t slots = std::max<std::size_t>(tried.group_size * std::bit_floor(tried.items), 2);
        return (slots + slots / 32) * size;
      });
  policy.items = std::bit_floor(policy.items);
  // Enough steps at a time to occupy the group, and no more than fit in registers.
  const std::size_t in_registers = std::bit_floor(std::min(policy.items, 128 / size));
  policy.steps = std::clamp<std::size_t>(static_cast<std::size_t>(std::bit_width(in_registers >> 1)), 1, policy.steps);
  return policy;
}

Bitonic::Bitonic(ContextState& state, const BitonicSpec& spec)
    : key_(spec.key_dtype, "BitonicSort"), kernels_(state, {.name = "bitonic"}, spec.devices) {
  const std::size_t payload_size = spec.idx_dtype.kind() != Kind::none ? complete_type(spec.idx_dtype).size() : 0;
  kernels_.build([this, payload_size](const Target& target) {
    Recipe recipe;
    recipe.set_policy(target, bitonic_policy(target, key_.dtype().size(), payload_size));
    recipe.define("CLS_STEPS", recipe.policy.steps);
    recipe.define("CLS_TILE_BITS", bits_to_index(recipe.policy.tile_size()));
    key_.add_to(recipe, payload_size);
    recipe.add_kernels("bitonic/phases.cl", {"phase"});
    return recipe;
  });
}

void Bitonic::append(CommandList& commands, const Array& keys, const Array& payloads, std::size_t axis) const {
  commands.use(keys, Access::write);
  commands.use(payloads, Access::write);
  Indices indices = Indices::of(keys);
  if (payloads) indices.limits.add(payloads.count());
  const Extent extent(commands, indices, std::array{keys, payloads});
  const Launcher launch(commands, kernels_.program_for(*commands.queue(), extent.dispatch()), extent);
  const std::vector<std::size_t>& shape = view_of(keys).shape;
  const cl_long tile_bits = bits_to_index(launch.policy().tile_size());
  const std::size_t length = shape[axis];
  const std::size_t inner = std::accumulate(shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end(),
                                            std::size_t{1}, std::multiplies<>());
  const std::size_t outer = indices.count / length / inner;
  const cl_long column_bits = std::min(bits_to_index(inner), contiguous_bits(tile_bits));
  const cl_long place_bits = bits_to_index(length);
  const std::size_t bands = outer * ceil_div(inner, std::size_t{1} << column_bits);
  for (const Phase& phase : phases_of(column_bits, place_bits, tile_bits)) {
    launch("phase", launch.groups_for(launch.policy().tiles(bands << (column_bits + place_bits))), WithOffset{keys},
           WithOffset{payloads}, key_.flip(/*descending=*/false), outer, length, inner, column_bits, place_bits,
           phase.low_bits, phase.gap, phase.first_top, phase.last_top, phase.bottom, phase.mirrors, phase.sorted);
  }
}

}  // namespace detail

Sorted BitonicSort::operator()(const Array& keys, const BitonicCall& call) const {
  using namespace detail;
  const ArrayView& view = view_of(keys);
  ContextState& state = view.storage->state();
  if (state.context() != context_()) refuse("BitonicSort: the keys belong to another context");
  const BitonicSpec spec{KeyFormat(view.dtype, "BitonicSort").dtype(), call.idx ? nameable(call.idx.dtype()) : DType()};
  if (call.axis >= view.shape.size()) {
    refuse("BitonicSort: there is no axis {} in the shape {{{}}}", std::size_t{call.axis}, fmt::join(view.shape, ", "));
  }
  if (call.idx) check_payload(view, view_of(call.idx));
  CommandList commands(keys, call);
  state.record("bitonic_sort", spec);
  commands.use(keys, Access::write);
  commands.use(call.idx, Access::write);
  if (view.size > 0 && view.shape[call.axis] > 1)
    state.shared<Bitonic>(commands.queue()->device, spec)->append(commands, keys, call.idx, call.axis);
  return {keys, commands.submit()};
}

}  // namespace clsplice
