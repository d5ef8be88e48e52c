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

  /// `setting` is what the caller could have given instead.
  const Array& first_array(std::string_view setting) const;
  Indices default_indices(std::string_view setting) const { return Indices::of(first_array(setting)); }
  /// By default those of the first array. They are kept within the arrays, as by `confine`.
  Indices checked_indices(const std::optional<Range>& range, const Effects& effects) const;

  /// For each array that a snippet is sure to use at `[i]`: refuses it if it is too short, and limits the indices to
  /// its count if it has one.
  void confine(Indices& indices, const Effects& effects) const;
  void confine(Indices& indices, std::size_t parameter) const;
  void require_room(std::size_t parameter, const Indices& indices) const;
  /// Refuses an array that the call has besides its arguments, if it is not of this type and context.
  void require_match(const ArrayView& array, const DType& dtype, std::string_view role) const;

  /// For a call across ranks: refuses a counted view, and as `declare_arrays` does, an array that a broadcast is using.
  void require_fit_for_ranks() const;

  /// The name of an argument that overlaps the array, if there is one.
  std::optional<std::string> overlapping(const Array& other) const;
  /// Whether no array that may be written overlaps another.
  bool arrays_are_disjoint() const;

  /// For an algorithm that knows better than the spec what is written. They must outlive the binding.
  void set_accesses(std::span<const Access> accesses) { accesses_ = accesses; }
  void declare_arrays(CommandList& commands) const;

  /// Counted if a scalar is on the device. Limits make it so too.
  Dispatch dispatch() const { return zeros_.empty() ? Dispatch::plain : Dispatch::counted; }
  /// `results`, which are the arrays that a call writes besides its arguments, and the arguments that it may write.
  std::vector<Array> written(std::initializer_list<Array> results = {}) const;
  /// For the launches that follow.
  Extent extent(CommandList& commands, const Indices& indices, std::initializer_list<Array> results = {},
                Dispatch least = Dispatch::plain) const;
  /// The user's part of CLS_PARAMS.
  const KernelArguments& values() const { return values_; }

 private:
  void bind(const Parameter& parameter, const Argument::Value& value);
  void bind_device_scalar(const Parameter& parameter, const ArrayView& view);
  void require_constant_room(const Parameter& parameter, const ArrayView& view) const;

  const KernelSet& kernels_;
  const UserCode& code_;
  std::span<const Argument> args_;
  std::span<const Access> accesses_;
  KernelArguments values_;
  std::vector<std::byte> zeros_;  // Stands in `values_` for each scalar that is on the device.
};

}  // namespace clsplice::detail
