// A spec's programs: one for each of its devices, each variant and each dispatch, built when first asked for.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "clsplice/argument.hpp"
#include "runtime/context/context_state.hpp"

namespace clsplice::detail {

/// Only a built kernel tells how large a group its registers allow, and how much local memory it takes.
struct FittedProgram {
  std::shared_ptr<const Program> program;
  Target target;  ///< With the limits that the policies keep to.
  Policy policy;  ///< The recipe's. Recipes that differ only in how they are launched share a program.
  std::vector<EntryPoint> entry_points;

  std::size_t index_of(std::string_view kernel) const;
  const Kernel& operator[](std::string_view kernel) const { return program->kernels[index_of(kernel)]; }
  const Policy& policy_of(std::string_view kernel) const { return entry_points[index_of(kernel)].policy; }
};

class KernelSet {
 public:
  static constexpr std::size_t max_variants = 11;

  /// With no `devices`, for all of the context's. The strategy is fixed here.
  KernelSet(ContextState& state, const SpecText& spec, const std::vector<cl::Device>& devices);

  ContextState& state() const { return state_; }
  const UserCode& code() const { return code_; }
  /// By parameter: a write for any array that is not `const`, or whose `const` a snippet may get around.
  std::span<const Access> accesses() const { return accesses_; }
  const std::vector<Target>& targets() const { return targets_; }
  /// @throws ArgumentError if the queue's device is not among the spec's.
  const Target& target_for(const Queue& queue) const;
  /// The queue that a call names, else that of its first array or device scalar, else of `other_array`, else the
  /// context's own.
  QueuePtr queue_for(const cl::CommandQueue& named, std::span<const Argument> args,
                     const Array& other_array = {}) const;
  /// For what a higher layer derives from this spec, and wants to keep for as long as it lives.
  TypedCache& attachments() const { return attachments_; }

  using MakeRecipe = std::function<Recipe(const Target&)>;

  /// `wanted` is one of `targets()`. `make_recipe(target)` runs only if the program is not at hand yet: first for
  /// `wanted`, then for ever lower limits until the kernels fit.
  template <class Variant, class Make>
  const FittedProgram& program(const Target& wanted, Variant variant, Dispatch dispatch,
                               const Make& make_recipe) const {
    Slots& both = slots_of(wanted, static_cast<std::size_t>(variant));
    const FittedProgram* known = both[static_cast<std::size_t>(dispatch)].program;
    return known != nullptr ? *known : fill(both, wanted, dispatch, make_recipe);
  }
  /// For a spec with only one variant: builds that for every target, and keeps the function for counted dispatch.
  void build(MakeRecipe make_recipe);
  /// The same, where no call is ever counted.
  void build_plain(const MakeRecipe& make_recipe);
  /// The same, where every call is.
  void build_counted(const MakeRecipe& make_recipe);
  /// After any of them. @throws ArgumentError as `target_for` does.
  const FittedProgram& program_for(const Queue& queue, Dispatch dispatch = Dispatch::plain) const {
    return program(target_for(queue), 0, dispatch, only_recipe_);
  }

 private:
  struct Slot {
    ~Slot() { delete program.load(); }
    /// Returns what another thread has put there meanwhile, if any.
    const FittedProgram& fill(FittedProgram built);

    std::atomic<const FittedProgram*> program = nullptr;
  };

  using Slots = std::array<Slot, 2>;  // By Dispatch.

  Slots& slots_of(const Target& target, std::size_t variant) const {
    return programs_[static_cast<std::size_t>(&target - targets_.data())].at(variant);
  }
  const FittedProgram& fill(Slots& both, const Target& wanted, Dispatch dispatch, const MakeRecipe& make_recipe) const;
  FittedProgram build_to_fit(const Target& wanted, Dispatch dispatch, const MakeRecipe& make_recipe) const;

  ContextState& state_;
  std::vector<Target> targets_;
  UserCode code_;
  std::vector<Access> accesses_;
  mutable std::vector<std::array<Slots, max_variants>> programs_;
  MakeRecipe only_recipe_;
  mutable TypedCache attachments_;
};

}  // namespace clsplice::detail
