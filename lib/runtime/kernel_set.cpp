#include "runtime/kernel_set.hpp"

#include <algorithm>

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

}  // namespace

KernelSet::KernelSet(ContextState& state, const SpecText& spec, const std::vector<cl::Device>& devices)
    : state_(state),
      targets_(targets_for(state, devices)),
      code_(read_spec(spec, [&](const UserCode& code,
                                const std::string& name) { return probe_type(state, targets_, code, name); })),
      programs_(targets_.size()) {}

const Target& KernelSet::target_for(const Queue& queue) const {
  const auto found = std::ranges::find(targets_, queue.device, [](const Target& target) { return target.device.id; });
  if (found == targets_.end()) {
    refuse("{}: the queue is on {}, which is not among the spec's devices", code_.name, query_facts(queue.device).name);
  }
  return *found;
}

}  // namespace clsplice::detail
