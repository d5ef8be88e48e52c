// BitonicSort: divides the network of common/bitonic.cl into launches.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "algorithms/sort/functions.hpp"
#include "clsplice/sort.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/key_format.hpp"
#include "primitives/raw_type.hpp"
#include "primitives/tuning.hpp"
#include "runtime/launch/submission.hpp"
#include "runtime/programs/kernel_set.hpp"

namespace clsplice {
namespace detail {
namespace {

// The kernel's cls_lines and cls_phase, which say what the members mean.
struct Lines {
  cl_long outer, length, inner, column_bits, place_bits;
};
struct Phase {
  cl_long low_bits, gap, first_top, last_top, bottom, mirrors;
};

cl_long bits_to_index(std::size_t count) { return static_cast<cl_long>(std::bit_width(count - 1)); }

/// A tile keeps this many of the lowest index bits together, so that it reads whole cache lines.
cl_long contiguous_bits(cl_long tile_bits) { return std::min<cl_long>(5, tile_bits / 2); }

/// The first sorts within tiles. Each later merge takes the steps that cross tiles as many at a time as a tile has
/// bits to spare, then the rest in one.
std::vector<Phase> phases_of(const Lines& lines, cl_long tile_bits) {
  const cl_long bottom = lines.column_bits;
  const cl_long end = bottom + lines.place_bits;
  const cl_long tile_top = tile_bits - 1;
  std::vector<Phase> phases{{tile_bits, 0, bottom, std::min(end - 1, tile_top), bottom, 1}};
  for (cl_long merge = tile_bits; merge < end; ++merge) {
    for (cl_long top = merge; top >= tile_bits;) {
      const cl_long steps = std::min(top - tile_top, tile_bits - contiguous_bits(tile_bits));
      phases.push_back(
          {tile_bits - steps, top - tile_top, tile_top, tile_top, tile_bits - steps, top == merge ? 1 : 0});
      top -= steps;
    }
    phases.push_back({tile_bits, 0, tile_top, tile_top, bottom, 0});
  }
  return phases;
}

struct BitonicSpec {
  KeyFormat key;
  std::size_t payload_size;
  std::vector<cl::Device> devices{};
};

class Bitonic {
 public:
  Bitonic(ContextState& state, const BitonicSpec& spec)
      : key_(spec.key),
        kernels_(state, {.name = "bitonic"}, spec.devices),
        program_(kernels_.program(kernels_.targets().front(), 0,
                                  [&](const Target& target) { return make_recipe(target, spec.payload_size); })),
        shape_(bitonic_policy(program_.target, key_.dtype().size(), spec.payload_size)) {}

  void launch(Submission& submission, const ArrayView& keys, const Array& payloads, std::size_t axis) const {
    const std::size_t length = keys.shape[axis];
    const std::size_t inner = std::accumulate(keys.shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1,
                                              keys.shape.end(), std::size_t{1}, std::multiplies<>());
    const std::size_t outer = keys.size / length / inner;
    const Lines lines{static_cast<cl_long>(outer), static_cast<cl_long>(length), static_cast<cl_long>(inner),
                      std::min(bits_to_index(inner), contiguous_bits(tile_bits())), bits_to_index(length)};
    const std::size_t bands = outer * ceil_div(inner, std::size_t{1} << lines.column_bits);
    const std::size_t tiles = ceil_div(bands << (lines.column_bits + lines.place_bits), shape_.tile_size());
    for (const Phase& phase : phases_of(lines, tile_bits())) {
      submission.launch(program_["phase"], tiles, keys.buffer(), static_cast<cl_long>(keys.offset),
                        buffer_argument(payloads), static_cast<cl_long>(payloads ? payloads.offset() : 0),
                        key_.flip(/*descending=*/false), lines.outer, lines.length, lines.inner, lines.column_bits,
                        lines.place_bits, phase.low_bits, phase.gap, phase.first_top, phase.last_top, phase.bottom,
                        phase.mirrors, static_cast<cl_long>(keys.size));
    }
  }

 private:
  cl_long tile_bits() const { return bits_to_index(shape_.tile_size()); }

  Recipe make_recipe(const Target& target, std::size_t payload_size) const {
    const Policy shape = bitonic_policy(target, key_.dtype().size(), payload_size);
    Recipe recipe{.stages = {{"phase", shape.group_size}}};
    define_policy(recipe, shape);
    recipe.define("CLS_TILE_BITS", static_cast<std::size_t>(bits_to_index(shape.tile_size())));
    key_.add_to(recipe, payload_size);
    recipe.add_templates({"common/bitonic.cl"});
    return recipe;
  }

  KeyFormat key_;
  KernelSet kernels_;
  const FittedProgram& program_;
  Policy shape_;
};

void check_payload(const ArrayView& keys, const ArrayView& idx) {
  if (&idx.storage->state() != &keys.storage->state()) refuse("BitonicSort: idx belongs to another context");
  if (idx.shape != keys.shape) {
    refuse("BitonicSort: idx has the shape {{{}}}, but the keys have {{{}}}", fmt::join(idx.shape, ", "),
           fmt::join(keys.shape, ", "));
  }
  if (idx.overlaps(keys)) refuse("BitonicSort: idx overlaps the keys");
}

BitonicSpec bitonic_spec(const SortTypes& types) {
  const bool has_payload = types.value_dtype.kind() != Kind::none;
  return {KeyFormat(types.key_dtype, "BitonicSort"), has_payload ? complete_type(types.value_dtype).size() : 0};
}

}  // namespace

void build_bitonic_sort(ContextState& state, const SortTypes& types) {
  BitonicSpec spec = bitonic_spec(types);
  for (const DeviceFacts& device : state.devices) {
    spec.devices = {cl::Device(device.id, /*retainObject=*/true)};
    const Bitonic built(state, spec);
  }
}

}  // namespace detail

Sorted BitonicSort::operator()(const Array& keys, const BitonicCall& call) const {
  using namespace detail;
  const ArrayView& view = view_of(keys);
  ContextState& state = view.storage->state();
  if (state.context() != context_()) refuse("BitonicSort: the keys belong to another context");
  const SortTypes types{view.dtype, call.idx ? nameable(call.idx.dtype()) : DType()};
  BitonicSpec spec = bitonic_spec(types);
  if (call.axis >= view.shape.size()) {
    refuse("BitonicSort: there is no axis {} in the shape {{{}}}", std::size_t{call.axis}, fmt::join(view.shape, ", "));
  }
  if (call.idx) check_payload(view, view_of(call.idx));
  const QueuePtr queue = choose_queue(call.queue, view);
  state.record("bitonic_sort", types);

  Submission submission(state, queue, call);
  submission.use(view, Access::write);
  if (call.idx) submission.use(view_of(call.idx), Access::write);
  if (view.size > 0 && view.shape[call.axis] > 1) {
    const std::string key = fmt::format("bitonic {} {}", view.dtype.name(), spec.payload_size);
    submission.keep(state.shared_algorithm<Bitonic>(key, queue->device, [&] { return spec; }))
        .launch(submission, view, call.idx, call.axis);
  }
  return {keys, submission.finish()};
}

}  // namespace clsplice
