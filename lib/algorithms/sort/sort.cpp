#include "algorithms/sort/sort.hpp"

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

Sort::Sort(ContextState& state, const SortSpec& spec)
    : spec_(spec),
      kernels_(state, sort_text(spec), spec.devices),
      effects_(effects_of(kernels_.code(), spec.key_expr, {"i"})),
      sorted_(sorted_parameters(kernels_.code(), spec)),
      key_(key_format_of(kernels_.code())),
      key_array_(ready_keys(kernels_.code(), key_)),
      followers_(without(sorted_, key_array_)),
      payload_(choose_payload(spec)),
      radix_(state, spec.name, spec.devices,
             {.key = key_,
              .payload_size = payload_size(),
              .count_type = count_type_of(kernels_.code()),
              .most_digit_bits = static_cast<std::size_t>(spec.bits_at_a_time),
              .sequential = spec.sequential}) {
  const UserCode& code = kernels_.code();
  if (!key_array_) {
    kernels_.build([this](const Target& target) {
      Hook hook{"void", "cls_apply", {{"const long", "i"}}};
      evaluate_key(hook, kernels_.code(), key_);
      hook.write("  cls_keys[i] = cls_bits;");
      Recipe recipe{.hooks = {hook}, .parameters = {{"global " + word_type(key_.dtype().size()) + '*', "cls_keys"}}};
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

Indices Sort::checked_indices(const Binding& binding) const {
  const UserCode& code = kernels_.code();
  Indices indices = sorted_.empty() ? binding.default_indices("size") : Indices::of(binding[sorted_.front()]);
  const std::size_t size = indices.count;
  for (const std::size_t index : sorted_) {
    indices.limits.add(binding.array(index)->count);
    if (binding.array(index)->size == size) continue;
    refuse("{}: the sorted arrays differ in length: '{}' has {} elements and '{}' has {}", code.name,
           code.parameters[sorted_.front()].name, size, code.parameters[index].name, binding.array(index)->size);
  }
  require_indexable(code, size);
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

std::vector<Array> Sort::append(CommandList& commands, const RadixSortCall& call,
                                std::span<const Argument> args) const {
  const UserCode& code = kernels_.code();
  const Binding binding(kernels_, args);
  const Indices indices = checked_indices(binding);
  const std::size_t size = indices.count;
  const std::size_t key_bits = checked_key_bits(call);
  kernels_.target_for(*commands.queue());
  if (key_array_) commands.use(binding[*key_array_], Access::read);
  std::vector<Array> sorted;
  const auto add_result = [&](const DType& dtype) {
    sorted.push_back(with_count(commands.allocate(dtype, size), indices.limits.empty() ? Array() : indices.limits[0]));
  };
  for (const std::size_t index : sorted_) {
    commands.use(binding[index], Access::read);
    add_result(binding[index].dtype());
  }
  if (spec_.returns_order) add_result(index_type_of(code));
  if (size == 0) return sorted;

  const auto output_of = [&](std::optional<std::size_t> parameter) {
    const auto found = std::ranges::find(sorted_, parameter);
    return found != sorted_.end() ? sorted[static_cast<std::size_t>(found - sorted_.begin())] : Array();
  };
  // Where the keys need no computing, no snippet runs.
  const Extent extent = key_array_ ? Extent(commands, indices) : binding.extent(commands, indices);
  RadixJob job{.extent = extent.without_scalars(),
               .key_bits = key_bits,
               .descending = spec_.descending,
               .keys = key_array_ ? binding[*key_array_] : commands.scratch(key_.dtype(), size),
               .may_overwrite_keys = !key_array_,
               .sorted_keys = output_of(key_array_)};
  if (!key_array_) append_keys(commands, binding, extent, job.keys);
  if (payload_ == Payload::array) {
    job.payloads = binding[followers_.front()];
    job.sorted_payloads = output_of(followers_.front());
  } else if (payload_ == Payload::index) {
    job.sorted_payloads = spec_.returns_order ? sorted.back() : commands.scratch(count_type_of(code), size);
    for (const std::size_t index : followers_) {  // Their results are idle until they are gathered.
      if (code.parameters[index].dtype.size() >= payload_size()) job.idle_memory = output_of(index);
    }
  }
  radix_.append(commands, job);
  for (std::size_t which = 0; which < gathers_.size(); ++which)
    gathers_[which].append(commands, job.extent, binding[followers_[which]], job.sorted_payloads,
                           output_of(followers_[which]));
  return sorted;
}

SortedArrays Sort::enqueue(const RadixSortCall& call, std::span<const Argument> args) const {
  CommandList commands(kernels_.state(), kernels_.queue_for(call.queue, args), call);
  return {append(commands, call, args), commands.submit()};
}

}  // namespace clsplice::detail
