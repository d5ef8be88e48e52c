#include "runtime/context/context_state.hpp"

#include "core/check.hpp"
#include "runtime/context/default_queue.hpp"

namespace clsplice::detail {
namespace {

std::vector<DeviceFacts> devices_of(cl_context context) {
  std::vector<DeviceFacts> devices;
  for (cl_device_id device :
       query_list<std::vector<cl_device_id>>(CLSPLICE_NAMED(clGetContextInfo), context, cl_uint{CL_CONTEXT_DEVICES})) {
    devices.push_back(query_facts(device));
  }
  return devices;
}

std::size_t least(const std::vector<DeviceFacts>& devices, std::size_t DeviceFacts::*limit) {
  return std::ranges::min(devices, {}, limit).*limit;
}

}  // namespace

std::shared_ptr<ContextState> ContextState::of(cl_context context) {
  if (context == nullptr) refuse("the context is null");
  struct Registry {
    std::mutex mutex;
    std::map<cl_context, std::weak_ptr<ContextState>> states;
  };
  static auto& registry = *new Registry;  // Outlives users' static objects.

  const std::scoped_lock lock(registry.mutex);
  if (std::shared_ptr<ContextState> state = registry.states[context].lock()) return state;
  std::erase_if(registry.states, [](const auto& entry) { return entry.second.expired(); });
  auto state = make(context, /*is_aside=*/false);
  registry.states[context] = state;
  return state;
}

std::shared_ptr<ContextState> ContextState::make(cl_context handle, bool is_aside) {
  return {new ContextState(handle, is_aside), [forks = fork_count()](const ContextState* state) {
            if (forks == fork_count()) delete state;
          }};
}

ContextState::ContextState(cl_context handle, bool is_aside)
    : context(handle, /*retainObject=*/true),
      devices(devices_of(handle)),
      order(Order::of(handle, devices.front().quirks, /*is_shared=*/!is_aside)),
      programs(handle, settings),
      pool(handle, order->backlog, least(devices, &DeviceFacts::max_allocation),
           least(devices, &DeviceFacts::global_memory) / 4) {
  for (const DeviceFacts& device : devices) held_devices_.emplace_back(device.id, /*retainObject=*/true);
}

const DeviceFacts& ContextState::facts_of(cl_device_id device) const {
  if (device == nullptr) refuse("a device is null");
  const auto found = std::ranges::find(devices, device, &DeviceFacts::id);
  if (found == devices.end()) refuse("{} is not a device of this context", query_facts(device).name);
  return *found;
}

Target ContextState::target_for(cl_device_id device) const {
  const DeviceFacts& facts = facts_of(device);
  if (!facts.unfitness.empty()) refuse("{} cannot be used: {}", facts.name, facts.unfitness);
  Target target{facts, choose_strategy(facts, settings.forced_strategy())};
  if (facts.sub_groups.likely_size != 0 && target.strategy != Strategy::cpu)
    target.sub_group_size = settings.sub_group_size().value_or(facts.sub_groups.likely_size);
  target.stalls = settings.stalls();
  target.tuning = tunings.find(target).tuning;
  return target;
}

std::shared_ptr<ContextState> ContextState::aside() const {
  auto other = make(context(), /*is_aside=*/true);
  other->settings.force_strategy(settings.forced_strategy());
  other->settings.set_dump_dir(settings.dump_dir());
  other->settings.set_record_path({});
  other->settings.set_disk_cache({});
  other->tunings.take_after(tunings);
  return other;
}

QueuePtr ContextState::fallback_queue(cl_device_id device) {
  if (QueuePtr queue = default_queue_if_made(); queue && queue->context() == context()) return queue;
  const std::scoped_lock lock(mutex_);
  QueuePtr& queue = fallback_queues_[device];
  if (!queue) queue = inspect_queue(make_queue(context(), device)());
  return queue;
}

}  // namespace clsplice::detail
