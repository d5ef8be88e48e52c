#include "runtime/launch/binding.hpp"

#include <algorithm>
#include <utility>

#include "core/check.hpp"
#include "core/types.hpp"
#include "runtime/launch/scalars.hpp"

namespace clsplice::detail {

Binding::Binding(const KernelSet& kernels, std::span<const Argument> args, const Placement& placement)
    : kernels_(kernels), code_(kernels.code()), args_(args), accesses_(kernels.accesses()) {
  if (args.size() != code_.parameters.size()) {
    std::string list;
    for (const Parameter& parameter : code_.parameters) list += (list.empty() ? "" : ", ") + describe(parameter);
    refuse("{}: expected {} arguments ({}), got {}", code_.name, code_.parameters.size(), list, args.size());
  }
  values_.reserve(2 * args.size());
  for (std::size_t index = 0; index < args.size(); ++index) bind(code_.parameters[index], args[index].value());
  if (!code_.global_names.empty()) values_.insert(values_.end(), 2, KernelArgument::of(cl_long{0}));
  place(placement);
}

void Binding::place(const Placement& placement) {
  if (code_.global_names.empty()) return;
  values_[values_.size() - 2] = KernelArgument::of(placement.first);
  values_.back() = KernelArgument::of(placement.total.value_or(UINT64_MAX));
}

void Binding::require_fit_for_ranks() const {
  for (std::size_t index = 0; index < args_.size(); ++index) {
    const auto* array = std::get_if<Array>(&args_[index].value());
    if (array == nullptr) continue;
    view_of(*array).require_available();
    if (array->count())
      refuse_counted(fmt::format("argument '{}' of a call across ranks", code_.parameters[index].name));
  }
}

void Binding::bind(const Parameter& parameter, const Argument::Value& value) {
  const auto* array = std::get_if<Array>(&value);
  if (array != nullptr && *array && is_usable_as(array->dtype(), parameter.dtype)) {
    const ArrayView& view = view_of(*array);
    if (&view.storage->state() != &kernels_.state())
      refuse("{}: argument '{}' belongs to another context", code_.name, parameter.name);
    if (!parameter.is_array) return bind_device_scalar(parameter, view);
    if (parameter.in_constant_memory) require_constant_room(parameter, view);
    values_.push_back(buffer_argument(*array));
    values_.push_back(KernelArgument::of(static_cast<cl_long>(view.offset)));
    return;
  }
  if (!parameter.is_array) {
    if (const std::optional<KernelArgument> scalar = convert_scalar(value, parameter))
      return values_.push_back(*scalar);
  }
  refuse("{}: argument '{}': expected {} {}, got {}", code_.name, parameter.name,
         parameter.is_array ? "an array of" : "a value that fits", describe(parameter.dtype), describe(value));
}

void Binding::bind_device_scalar(const Parameter& parameter, const ArrayView& view) {
  if (view.count) refuse_counted(fmt::format("{}: the scalar argument '{}'", code_.name, parameter.name));
  if (view.size != 1) {
    refuse(
        "{}: argument '{}': expected a value that fits {}, got an array of {} with {} elements; an array must have one",
        code_.name, parameter.name, describe(parameter.dtype), describe(view.dtype), view.size);
  }
  const auto passed_size = [](const Parameter& each) -> std::size_t {
    return each.is_array ? 0 : each.dtype.name() == "half" ? sizeof(cl_float) : each.dtype.size();
  };
  if (zeros_.empty()) zeros_.resize(passed_size(*std::ranges::max_element(code_.parameters, {}, passed_size)));
  values_.emplace_back(zeros_.data(), passed_size(parameter));
}

void Binding::require_constant_room(const Parameter& parameter, const ArrayView& view) const {
  for (const Target& target : kernels_.targets()) {
    const std::size_t end = view.offset_bytes() + view.size_bytes();
    if (end <= target.device.max_constant_bytes) continue;
    refuse("{}: argument '{}' ends {} bytes into its buffer, and {} has {} bytes of constant memory", code_.name,
           parameter.name, end, target.device.name, target.device.max_constant_bytes);
  }
}

const Array& Binding::first_array(std::string_view setting) const {
  for (std::size_t index = 0; index < args_.size(); ++index) {
    if (array(index) != nullptr) return (*this)[index];
  }
  refuse("{}: there is no array to take the length from, so the call needs a {}", code_.name, setting);
}

Indices Binding::checked_indices(const std::optional<Range>& range, const Effects& effects) const {
  Indices indices = range ? Indices::of(*range) : default_indices("range");
  confine(indices, effects);
  return indices;
}

void Binding::confine(Indices& indices, const Effects& effects) const {
  for (std::size_t index = 0; index < effects.arrays.size(); ++index) {
    if (effects.arrays[index].surely_at_i) confine(indices, index);
  }
}

void Binding::confine(Indices& indices, std::size_t parameter) const {
  require_room(parameter, indices);
  const Array& count = array(parameter)->count;
  if (!count || indices.count == 0) return;
  if (indices.step != 1) {
    refuse_counted(fmt::format("{}: with a range whose step is not 1, argument '{}'", code_.name,
                               code_.parameters[parameter].name));
  }
  indices.limits.add(count);
}

void Binding::require_room(std::size_t parameter, const Indices& indices) const {
  if (indices.count == 0) return;
  const std::size_t size = array(parameter)->size;
  for (const std::int64_t index : {indices.start, indices.last()}) {
    if (index < 0 || std::cmp_greater_equal(index, size)) {
      refuse("{}: argument '{}' has {}{} elements, but the call {} its index {}", code_.name,
             code_.parameters[parameter].name, array(parameter)->count ? "room for " : "", size,
             indices.limits.empty() ? "uses" : "may use", index);
    }
  }
}

void Binding::require_match(const ArrayView& array, const DType& dtype, std::string_view role) const {
  if (!is_usable_as(array.dtype, dtype)) {
    refuse("{}: {}: expected an array of {}, got an array of {}", code_.name, role, describe(dtype),
           describe(array.dtype));
  }
  if (&array.storage->state() != &kernels_.state()) refuse("{}: {} belongs to another context", code_.name, role);
}

std::optional<std::string> Binding::overlapping(const Array& other) const {
  for (std::size_t index = 0; index < args_.size(); ++index) {
    if (array(index) != nullptr && array(index)->overlaps(view_of(other))) return code_.parameters[index].name;
  }
  return std::nullopt;
}

bool Binding::arrays_are_disjoint() const {
  for (std::size_t written = 0; written < args_.size(); ++written) {
    const ArrayView* view = array(written);
    if (view == nullptr || accesses_[written] == Access::read) continue;
    for (std::size_t other = 0; other < args_.size(); ++other) {
      const ArrayView* other_view = array(other);
      if (other != written && other_view != nullptr && view->overlaps(*other_view)) return false;
    }
  }
  return true;
}

void Binding::declare_arrays(CommandList& commands) const {
  for (std::size_t index = 0; index < args_.size(); ++index) {
    if (array(index) != nullptr) commands.use((*this)[index], accesses_[index]);
  }
}

std::vector<Array> Binding::written(std::initializer_list<Array> results) const {
  std::vector<Array> arrays = results;
  for (std::size_t index = 0; index < args_.size(); ++index) {
    if (array(index) != nullptr && accesses_[index] == Access::write) arrays.push_back((*this)[index]);
  }
  return arrays;
}

Extent Binding::extent(CommandList& commands, const Indices& indices, std::initializer_list<Array> results,
                       Dispatch least) const {
  if (indices.limits.empty() && std::max(least, dispatch()) == Dispatch::plain) return indices.count;
  const std::vector<Array> written = this->written(results);
  Extent extent(commands, indices, written, Dispatch::counted);
  for (std::size_t index = 0; index < args_.size(); ++index) {
    const auto* scalar = std::get_if<Array>(&args_[index].value());
    if (array(index) == nullptr) extent.add_scalar(commands, scalar != nullptr ? *scalar : Array(), written);
  }
  return extent;
}

}  // namespace clsplice::detail
