#include "algorithms/sort/sort.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/check.hpp"
#include "primitives/index_type.hpp"
#include "primitives/key_expr.hpp"
#include "primitives/map.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {
namespace {

SpecText sort_text(const SortSpec& spec) {
  SpecText text = with_key_type(spec_text(spec, std::nullopt, {{"key_expr", spec.key_expr}}), spec.key_dtype);
  if (spec.bits_at_a_time < 0) refuse("{}: bits_at_a_time cannot be negative: {}", text.name, spec.bits_at_a_time);
  return with_index_type(std::move(text), spec.index_dtype);
}

std::vector<std::size_t> sorted_parameters(const UserCode& code, const SortSpec& spec) {
  if (spec.sort_arg_names.empty() && !spec.returns_order) refuse("{}: sort_arg_names is missing", code.name);
  std::vector<std::size_t> sorted;
  for (const std::string& name : spec.sort_arg_names) {
    const std::size_t index = code.parameter_index(name).value_or(code.parameters.size());
    if (index == code.parameters.size() || !code.parameters[index].is_array) {
      refuse("{}: sort_arg_names: there is no array argument '{}' in \"{}\"", code.name, name, code.arguments);
    }
    if (std::ranges::count(sorted, index) != 0) refuse("{}: sort_arg_names: '{}' is named twice", code.name, name);
    sorted.push_back(index);
  }
  return sorted;
}

std::vector<std::size_t> without(std::vector<std::size_t> parameters, std::optional<std::size_t> one) {
  std::erase(parameters, one);
  return parameters;
}

}  // namespace

bool is_segmented(const Segments& segments, const std::optional<Axis>& axis) {
  return segments || (axis && axis->lines() > 1);
}

Sort::Sort(ContextState& state, const SortSpec& spec)
    : spec_(spec),
      kernels_(state, sort_text(spec), spec.devices),
      effects_(effects_of(kernels_.code(), spec.key_expr, {"i"})),
      sorted_(sorted_parameters(kernels_.code(), spec)),
      key_(key_format_of(kernels_.code())),
      key_array_(ready_keys(kernels_.code(), key_)),
      followers_(without(sorted_, key_array_)),
      payload_(choose_payload(spec)) {
  const UserCode& code = kernels_.code();
  if (!spec.is_only_segmented) radix_.emplace(state, spec.name, spec.devices, radix_form());
  if (!key_array_) {
    kernels_.build([this](const Target& target) {
      Recipe recipe = keys_recipe(/*is_divided=*/false);
      add_map(recipe, target, map_policy(target));
      return recipe;
    });
  }
  if (payload_ != Payload::index) return;
  for (const std::size_t follower : followers_) {
    gathers_.emplace_back(state, spec.name, spec.devices, code.parameters[follower].dtype.size(), count_type_of(code));
  }
}

Sort::Payload Sort::choose_payload(const SortSpec& spec) const {
  if (spec_.returns_order || followers_.size() > 1) return Payload::index;
  if (followers_.empty()) return Payload::none;
  // Up to these sizes, the array's spare copy is within the memory that the manual promises.
  const std::size_t largest = sorted_.size() == 2 && !spec.keys_are_scratch ? 16 : 8;
  return kernels_.code().parameters[followers_.front()].dtype.size() <= largest ? Payload::array : Payload::index;
}

std::size_t Sort::payload_size() const {
  const UserCode& code = kernels_.code();
  if (payload_ == Payload::index) return (spec_.returns_order ? index_type_of(code) : count_type_of(code)).size();
  return payload_ == Payload::array ? code.parameters[followers_.front()].dtype.size() : 0;
}

Recipe Sort::keys_recipe(bool is_divided) const {
  Hook hook{"void", "cls_apply", {{"const long", "i"}}};
  evaluate_key(hook, kernels_.code(), key_);
  hook.write("  cls_keys[i] = cls_bits;");
  const PlaceNames names(kernels_.code());
  return {.hooks = is_divided ? names.in_segments({hook}) : names.in_whole({hook}),
          .parameters = {{"global " + word_type(key_.dtype().size()) + '*', "cls_keys"}}};
}

const FittedProgram& Sort::divided_keys_program(const Target& wanted, Way way) const {
  return kernels_.program(wanted, way == Way::walk ? 1 : 2, Dispatch::counted, [&](const Target& target) {
    Recipe recipe = keys_recipe(/*is_divided=*/true);
    add_divided_map(recipe, target, {way, key_.dtype().size(), nullptr});
    return recipe;
  });
}

RadixForm Sort::radix_form() const {
  return {.key = key_,
          .payload_size = payload_size(),
          .count_type = count_type_of(kernels_.code()),
          .most_digit_bits = static_cast<std::size_t>(spec_.bits_at_a_time),
          .sequential = spec_.sequential};
}

std::shared_ptr<const SegmentedRadix> Sort::segmented_radix() const {
  return kernels_.attachments().get<SegmentedRadix>(
      0, [&] { return std::make_shared<SegmentedRadix>(kernels_.state(), spec_.name, spec_.devices, radix_form()); });
}

void Sort::build_divided_variants() const {
  segmented_radix()->build_other_variants();
  std::vector sizes{key_.dtype().size()};
  if (spec_.returns_order) sizes.push_back(payload_size());
  for (const std::size_t follower : followers_) sizes.push_back(kernels_.code().parameters[follower].dtype.size());
  for (const Target& target : kernels_.targets()) {
    for (const std::size_t size : sizes) kernels_.state().shared<Transpose>(target.device.id, TransposeSpec{size});
    if (!has_placed_keys()) continue;
    const SegmentPlan plan(kernels_.state(), {});
    for (const Way way : {Way::walk, Way::lines}) divided_keys_program(target, way);
  }
}

std::optional<Axis> Sort::checked_axis(const Binding& binding, const RadixSortCall& call) const {
  const UserCode& code = kernels_.code();
  require_segments_or_axis(code.name, call.segments, call.axis);
  if (!call.axis) return std::nullopt;
  const std::size_t first = sorted_.empty() ? 0 : sorted_.front();
  for (const std::size_t index : sorted_) {
    if (binding.array(index)->shape == binding.array(first)->shape) continue;
    refuse("{}: the sorted arrays differ in shape: '{}' has {{{}}} and '{}' has {{{}}}", code.name,
           code.parameters[first].name, fmt::join(binding.array(first)->shape, ", "), code.parameters[index].name,
           fmt::join(binding.array(index)->shape, ", "));
  }
  Axis axis(binding[first], *call.axis, code.name);
  for (std::size_t index = 0; index < code.parameters.size() && axis.shape.size() > 1; ++index) {
    if (binding.array(index) != nullptr && binding.array(index)->count && effects_.arrays[index].surely_at_i)
      refuse_counted(fmt::format("{}: '{}', in a sort along an axis,", code.name, code.parameters[index].name));
  }
  return axis;
}

Indices Sort::checked_indices(const Binding& binding, const std::optional<Axis>& axis) const {
  const UserCode& code = kernels_.code();
  Indices indices = sorted_.empty() ? binding.default_indices("size") : Indices::of(binding[sorted_.front()]);
  const std::size_t size = indices.count;
  for (const std::size_t index : sorted_) {
    indices.limits.add(binding.array(index)->count);
    if (binding.array(index)->size == size) continue;
    refuse("{}: the sorted arrays differ in length: '{}' has {} elements and '{}' has {}", code.name,
           code.parameters[sorted_.front()].name, size, code.parameters[index].name, binding.array(index)->size);
  }
  // Indices along an axis may be narrower than the counters are.
  require_indexable(code, axis && spec_.returns_order && size <= INT32_MAX ? axis->length : size);
  binding.confine(indices, effects_);
  if (key_array_) binding.confine(indices, *key_array_);
  return indices;
}

std::size_t Sort::checked_key_bits(const RadixSortCall& call) const {
  const std::size_t bits = call.key_bits.value_or(key_.bits());
  const std::string& name = kernels_.code().name;
  if (bits > key_.bits())
    refuse("{}: key_bits is {}, but a {} has {} bits", name, bits, key_.dtype().name(), key_.bits());
  if (bits < key_.bits() && key_.is_float())
    refuse("{}: key_bits is {}, but float keys need all their bits", name, bits);
  return bits;
}

void Sort::append_keys(CommandList& commands, const Binding& binding, const Extent& extent, const Array& keys) const {
  binding.declare_arrays(commands);
  launch_map({commands, kernels_.program_for(*commands.queue(), extent.dispatch()), extent, binding.values(), keys});
}

void Sort::append_divided_keys(CommandList& commands, const Binding& binding, const Indices& indices,
                               const RadixSortCall& call, const Array& keys) const {
  const std::string& name = kernels_.code().name;
  if (call.axis && view_of(binding.first_array("size")).shape != binding.array(sorted_.front())->shape)
    refuse("{}: key_expr uses its place along the axis, so the first array needs the shape of the sorted ones", name);
  const Division division(name, binding, call.segments, call.axis, indices);
  binding.declare_arrays(commands);
  division.map(commands, divided_keys_program(kernels_.target_for(*commands.queue()), division.way()),
               {buffer_argument(keys)});
}

void Sort::append_passes(CommandList& commands, const Binding& binding, const Indices& indices,
                         const RadixSortCall& call, const std::optional<Axis>& axis,
                         const std::vector<Array>& results) const {
  const UserCode& code = kernels_.code();
  const AsRows rows(commands, axis);
  const auto result_of = [&](std::optional<std::size_t> parameter) {
    const auto found = std::ranges::find(sorted_, parameter);
    return found != sorted_.end() ? results[static_cast<std::size_t>(found - sorted_.begin())] : Array();
  };
  // Where the keys need no computing, no snippet runs.
  const Extent extent = key_array_ ? Extent(commands, indices) : binding.extent(commands, indices);
  const Array keys = key_array_ ? binding[*key_array_] : commands.scratch(key_.dtype(), indices.count);
  if (is_divided(call) && has_placed_keys()) {
    append_divided_keys(commands, binding, indices, call, keys);
  } else if (!key_array_) {
    append_keys(commands, binding, extent, keys);
  }
  RadixJob job{.extent = extent.without_scalars(),
               .key_bits = checked_key_bits(call),
               .descending = spec_.descending,
               .keys = rows.input(keys),
               .may_overwrite_keys = !key_array_,
               .sorted_keys = rows.output(result_of(key_array_))};
  Array payloads_result;
  if (payload_ == Payload::array) {
    job.payloads = rows.input(binding[followers_.front()]);
    payloads_result = result_of(followers_.front());
  } else if (spec_.returns_order) {
    payloads_result = results.back();
  }
  job.sorted_payloads =
      gathers_.empty() ? rows.output(payloads_result) : commands.scratch(count_type_of(code), indices.count);
  for (std::size_t which = 0; which < gathers_.size(); ++which) {  // Their results are idle until they are gathered.
    if (code.parameters[followers_[which]].dtype.size() >= payload_size())
      job.idle_memory = result_of(followers_[which]);
  }

  if (is_segmented(call.segments, axis)) {
    segmented_radix()->append(commands, job, axis ? Segments::uniform(axis->lines(), axis->length) : call.segments,
                              /*counts_within=*/axis && spec_.returns_order);
  } else {
    radix_.value().append(commands, job);
  }
  rows.deliver(job.sorted_keys, result_of(key_array_));
  rows.deliver(job.sorted_payloads, payloads_result);
  for (std::size_t which = 0; which < gathers_.size(); ++which) {
    const Array gathered = rows.output(result_of(followers_[which]));
    gathers_[which].append(commands, job.extent, rows.input(binding[followers_[which]]), job.sorted_payloads, gathered);
    rows.deliver(gathered, result_of(followers_[which]));
  }
}

std::vector<Array> Sort::append(CommandList& commands, const RadixSortCall& call,
                                std::span<const Argument> args) const {
  const Binding binding(kernels_, args);
  const std::optional<Axis> axis = checked_axis(binding, call);
  const Indices indices = checked_indices(binding, axis);
  checked_key_bits(call);
  kernels_.target_for(*commands.queue());
  if (key_array_) commands.use(binding[*key_array_], Access::read);
  std::vector<Array> results;
  for (const std::size_t index : sorted_) {
    commands.use(binding[index], Access::read);
    results.push_back(commands.allocate(binding[index].dtype(), indices.count));
  }
  if (spec_.returns_order) results.push_back(commands.allocate(index_type_of(kernels_.code()), indices.count));
  if (indices.count > 0) append_passes(commands, binding, indices, call, axis, results);
  for (Array& result : results) {
    if (!indices.limits.empty()) {
      result = with_count(result, indices.limits[0]);
    } else if (axis) {
      result = result.reshape(axis->shape);
    }
  }
  return results;
}

SortedArrays Sort::enqueue(const RadixSortCall& call, std::span<const Argument> args) const {
  CommandList commands(kernels_.state(), kernels_.queue_for(call.queue, args), call);
  std::vector<Array> sorted = append(commands, call, args);
  if (is_divided(call)) kernels_.state().record("radix_sort_by_segments", spec_);
  return {std::move(sorted), commands.submit()};
}

}  // namespace clsplice::detail
