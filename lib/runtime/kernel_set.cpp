#include "runtime/kernel_set.hpp"

#include <algorithm>

#include "codegen/effects.hpp"
#include "core/check.hpp"
#include "runtime/type_probe.hpp"

namespace clsplice::detail {
namespace {

std::vector<Target> targets_for(const ContextState& state, const std::vector<cl::Device>& devices) {
  std::vector<Target> targets;
  targets.reserve(state.devices.size());
  for (const cl::Device& device : devices) targets.push_back(state.target_for(device()));
  if (devices.empty()) {
    for (const DeviceFacts& device : state.devices) targets.push_back(state.target_for(device.id));
  }
  return targets;
}

std::vector<Access> accesses_of(const UserCode& code) {
  Effects effects;
  for (const NamedText& snippet : code.snippets) effects |= effects_of(code, snippet.text, {});
  std::vector<Access> accesses(code.parameters.size(), Access::write);
  for (std::size_t index = 0; index < accesses.size(); ++index) {
    if (code.parameters[index].is_const && !effects.arrays[index].may_write) accesses[index] = Access::read;
  }
  return accesses;
}

}  // namespace

KernelSet::KernelSet(ContextState& state, const SpecText& spec, const std::vector<cl::Device>& devices)
    : state_(state),
      targets_(targets_for(state, devices)),
      code_(read_spec(spec, [&](const UserCode& code,
                                const std::string& name) { return probe_type(state, targets_, code, name); })),
      accesses_(accesses_of(code_)),
      programs_(targets_.size()) {}

const Target& KernelSet::target_for(const Queue& queue) const {
  const auto found = std::ranges::find(targets_, queue.device, [](const Target& target) { return target.device.id; });
  if (found == targets_.end()) {
    refuse("{}: the queue is on {}, which is not among the spec's devices", code_.name, query_facts(queue.device).name);
  }
  return *found;
}

}  // namespace clsplice::detail
