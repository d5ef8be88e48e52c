// The binder: a call's arguments, checked against the spec and ready for a kernel.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "clsplice/argument.hpp"
#include "codegen/analysis/effects.hpp"
#include "runtime/launch/indices.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

/// Where a call's indices lie, if they are a part of a longer sequence.
struct Placement {
  std::uint64_t first = 0;
  std::optional<std::uint64_t> total{};  ///< None if they are the whole.
};

/// For a step's arguments.
template <class... Values>
std::array<Argument, sizeof...(Values)> arguments(const Values&... values) {
  return {Argument(values)...};
}

/// Every check throws an ArgumentError that names the argument, what was expected and what was given.
class Binding {
 public:
  /// `args` must outlive the binding.
  Binding(const KernelSet& kernels, std::span<const Argument> args, const Placement& placement = {});

  void place(const Placement& placement);

  /// The array passed for a parameter; null for a scalar.
  const ArrayView* array(std::size_t parameter) const {
    return code_.parameters[parameter].is_array ? &view_of((*this)[parameter]) : nullptr;
  }
  const Array& operator[](std::size_t parameter) const { return std::get<Array>(args_[parameter].value()); }

  /// The first array's size. `setting` is what the caller could have given instead.
  std::size_t default_length(std::string_view setting) const;
  /// By default those of the first array. Refuses them as `require_room` does.
  Indices checked_indices(const std::optional<Range>& range, const Effects& effects) const;

  /// Refuses an array that a snippet is sure to overrun.
  void require_room(const Effects& effects, const Indices& indices) const;
  void require_room(std::size_t parameter, const Indices& indices) const;
  /// Refuses an array that the call has besides its arguments, if it is not of this type and context.
  void require_match(const ArrayView& array, const DType& dtype, std::string_view role) const;

  /// Refuses an array that a broadcast is using, as `declare_arrays` does.
  void require_available() const;

  /// Whether no array that may be written overlaps another.
  bool arrays_are_disjoint() const;

  void declare_arrays(CommandList& commands) const;
  /// The user's part of CLS_PARAMS.
  const KernelArguments& values() const { return values_; }

 private:
  void bind(const Parameter& parameter, const Argument::Value& value);
  void require_constant_room(const Parameter& parameter, const ArrayView& view) const;

  const KernelSet& kernels_;
  const UserCode& code_;
  std::span<const Argument> args_;
  KernelArguments values_;
};

}  // namespace clsplice::detail
