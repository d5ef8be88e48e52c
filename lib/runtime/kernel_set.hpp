// A spec's programs: one for each of its devices and each variant, built when first asked for.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <vector>

#include "runtime/context_state.hpp"

namespace clsplice::detail {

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

  /// `target` is one of `targets()`. `make_recipe` runs only if the variant is not at hand yet.
  template <class Variant, class MakeRecipe>
  const Program& program(const Target& target, Variant variant, MakeRecipe make_recipe) const {
    auto& slot = programs_[static_cast<std::size_t>(&target - targets_.data())].at(static_cast<std::size_t>(variant));
    if (slot == nullptr) slot = &state_.programs.get(code_, make_recipe(), target.device);
    return *slot;
  }

 private:
  ContextState& state_;
  std::vector<Target> targets_;
  UserCode code_;
  std::vector<Access> accesses_;
  mutable std::vector<std::array<std::atomic<const Program*>, max_variants>> programs_;
};

}  // namespace clsplice::detail
