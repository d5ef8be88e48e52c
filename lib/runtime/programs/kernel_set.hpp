// A spec's programs: one for each of its devices and each variant, built when first asked for.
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
  static constexpr std::size_t max_variants = 6;

  /// With no `devices`, for all of the context's. The strategy is fixed here.
  KernelSet(ContextState& state, const SpecText& spec, const std::vector<cl::Device>& devices);

  ContextState& state() const { return state_; }
  const UserCode& code() const { return code_; }
  /// A write for any array that is not `const`, or whose `const` a snippet may get around.
  Access access(std::size_t parameter) const { return accesses_[parameter]; }
  const std::vector<Target>& targets() const { return targets_; }
  /// @throws ArgumentError if the queue's device is not among the spec's.
  const Target& target_for(const Queue& queue) const;
  /// The queue that a call names, else that of its first array, else of `other_array`, else the context's own.
  QueuePtr queue_for(const cl::CommandQueue& named, std::span<const Argument> args,
                     const Array& other_array = {}) const;
  /// For what a higher layer derives from this spec, and wants to keep for as long as it lives.
  TypedCache& attachments() const { return attachments_; }

  /// `wanted` is one of `targets()`. `make_recipe(target)` runs only if the variant is not at hand yet: first for
  /// `wanted`, then for ever lower limits until the kernels fit.
  template <class Variant, class MakeRecipe>
  const FittedProgram& program(const Target& wanted, Variant variant, MakeRecipe make_recipe) const {
    Slot& slot = programs_[static_cast<std::size_t>(&wanted - targets_.data())].at(static_cast<std::size_t>(variant));
    const FittedProgram* known = slot.program;
    return known != nullptr ? *known : slot.fill(build_to_fit(wanted, make_recipe));
  }
  /// For a spec with only one variant: builds that for every target.
  void build(const std::function<Recipe(const Target&)>& make_recipe) const {
    for (const Target& target : targets_) program(target, 0, make_recipe);
  }
  /// After that. @throws ArgumentError as `target_for` does.
  const FittedProgram& program_for(const Queue& queue) const { return program(target_for(queue), 0, nullptr); }

 private:
  struct Slot {
    ~Slot() { delete program.load(); }
    /// Returns what another thread has put there meanwhile, if any.
    const FittedProgram& fill(FittedProgram built);

    std::atomic<const FittedProgram*> program = nullptr;
  };

  FittedProgram build_to_fit(const Target& wanted, const std::function<Recipe(const Target&)>& make_recipe) const;

  ContextState& state_;
  std::vector<Target> targets_;
  UserCode code_;
  std::vector<Access> accesses_;
  mutable std::vector<std::array<Slot, max_variants>> programs_;
  mutable TypedCache attachments_;
};

}  // namespace clsplice::detail
