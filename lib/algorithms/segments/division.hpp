// How a map, a reduction or a scan is divided into segments, and the kernels and launches that go by that.
#pragma once

#include "algorithms/segments/place_names.hpp"
#include "algorithms/segments/plan.hpp"
#include "core/check.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// Each has a program of its own, always for counted dispatch.
enum class Way {
  walk,   ///< Stretches of indices: any `segments`, or the last axis.
  lines,  ///< Any other axis.
};

/// Whether a call's settings ask for either.
template <class Settings>
bool is_divided(const Settings& call) {
  return call.segments || call.axis;
}

/// What a manifest calls a spec of that kind, if it is to serve this call.
template <class Settings>
std::string kind_of(const std::string& kind, const Settings& call) {
  return is_divided(call) ? kind + "_by_segments" : kind;
}

/// @throws ArgumentError if it is divided. `what` rules that out: "a range".
template <class Settings>
void require_undivided(const Settings& call, std::string_view who, std::string_view what) {
  if (is_divided(call)) refuse("{}: {} cannot have segments or an axis", who, what);
}

/// The indices that all arrays have which a snippet is sure to use at `[i]`; with none, `no_length`.
Indices indices_in_reach(const Binding& binding, const Effects& effects);

struct DividedKernels {
  Way way;
  std::size_t element_size;  ///< Of the widest array.
  const DType* dtype;        ///< Of the operator; null for a map.
  bool is_serial = false;    ///< A segment has one work-item, on any device.
};

// These complete a recipe that has its hooks, in the form of `PlaceNames::in_segments`. Its own parameters come first.
void add_divided_map(Recipe& recipe, const Target& target, const DividedKernels& kernels);
void add_divided_reduction(Recipe& recipe, const Target& target, const DividedKernels& kernels);
/// With `is_staged`, it has the kernels of a map too.
void add_divided_scan(Recipe& recipe, const Target& target, const DividedKernels& kernels, bool is_staged);

class Division {
 public:
  /// `indices` are those that segments are cut to. An axis is one of the first array.
  /// @throws ArgumentError, which begins with `who`.
  Division(std::string_view who, const Binding& binding, const Segments& segments, const std::optional<int>& axis,
           Indices indices);

  /// For a map or a reduction, whose snippet has these effects.
  template <class Settings>
  Division(std::string_view who, const Binding& binding, const Settings& call, const Effects& effects)
      : Division(who, binding, call.segments, call.axis,
                 call.segments ? indices_in_reach(binding, effects) : binding.checked_indices({}, effects)) {
    if (call.range) require_undivided(call, who, "a call with a range");
  }

  Way way() const { return axis_ && axis_->inner != 1 ? Way::lines : Way::walk; }
  /// The most segments.
  std::size_t count() const { return axis_ ? axis_->lines() : segments_.capacity(); }
  /// Of an array with an element for each.
  std::vector<std::size_t> shape() const { return axis_ ? axis_->shape_of_lines() : std::vector{count()}; }
  /// From one element of a segment to the next.
  std::size_t stride() const { return axis_ ? axis_->inner : 1; }
  const Indices& indices() const { return indices_; }

  // Each declares no array but the segments'. `own` are the values of the recipe's own parameters.
  void map(CommandList& commands, const FittedProgram& program, const KernelArguments& own = {}) const;
  /// Returns how many results there are, if only the device knows; else null.
  Array reduce(CommandList& commands, const FittedProgram& program, const Array& out) const;
  void scan(CommandList& commands, const FittedProgram& program, const DType& dtype, const KernelArguments& own,
            bool is_staged, bool is_serial) const;

  // For kernels of other algorithms, which go the same ways.
  struct Walk {
    Launcher launch;
    std::size_t groups;  ///< One for each share.
    bool splits_segments;
    Array count;  ///< As `reduce` returns it.
  };
  Walk walk(CommandList& commands, const FittedProgram& program, const KernelArguments& own, const Array& out = {},
            bool is_serial = false) const;
  Launcher along_lines(CommandList& commands, const FittedProgram& program, const KernelArguments& own,
                       const Array& out = {}) const;
  const Axis& axis() const { return axis_.value(); }

 private:
  void plan_and_visit(CommandList& commands, const FittedProgram& program, const KernelArguments& own) const;

  const Binding& binding_;
  std::optional<Axis> axis_;
  Segments segments_;  // Null along lines.
  Indices indices_;
};

}  // namespace clsplice::detail
