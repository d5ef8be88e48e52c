// Everything that the library keeps for one context.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/device_facts.hpp"
#include "core/recently_used.hpp"
#include "core/typed_cache.hpp"
#include "runtime/context/process.hpp"
#include "runtime/context/services.hpp"
#include "runtime/context/settings.hpp"
#include "runtime/memory/memory_pool.hpp"
#include "runtime/ordering/order.hpp"
#include "runtime/programs/program_cache.hpp"

namespace clsplice::detail {

/// The `devices` of a spec that is the library's own, and may be a key of the cache.
struct Devices : std::vector<cl::Device> {
  friend bool operator==(const Devices& left, const Devices& right) {
    return std::ranges::equal(left, right,
                              [](const cl::Device& one, const cl::Device& other) { return one() == other(); });
  }
};

class ContextState : public std::enable_shared_from_this<ContextState> {
 public:
  /// The context's one state, made anew if nothing holds it.
  static std::shared_ptr<ContextState> of(cl_context context);

  /// A state apart, with this one's strategy, tunings and dump folder, that records nothing and has no disk cache.
  std::shared_ptr<ContextState> aside() const;

  /// @throws ArgumentError if the device is not one of the context's.
  const DeviceFacts& facts_of(cl_device_id device) const;
  /// @throws ArgumentError also if the library cannot use the device.
  Target target_for(cl_device_id device) const;

  /// The queue of a call that has no array and names none.
  QueuePtr fallback_queue(cl_device_id device);

  /// An algorithm for one device that the library's own functions share between calls. `key` decides its spec.
  template <class Algorithm, class Key, class MakeSpec>
  std::shared_ptr<const Algorithm> shared(cl_device_id device, Key key, MakeSpec make_spec) {
    return cache.get<Algorithm>(std::tuple(device, settings.forced_strategy(), tunings.generation(), std::move(key)),
                                [&] {
                                  auto spec = make_spec();
                                  spec.devices.emplace_back(device, /*retainObject=*/true);
                                  return std::make_shared<const Algorithm>(*this, spec);
                                });
  }
  template <class Algorithm, class Spec>
  std::shared_ptr<const Algorithm> shared(cl_device_id device, const Spec& spec) {
    return shared<Algorithm>(device, spec, [&] { return spec; });
  }

  /// Notes that the user has used a spec of a kind that some algorithm's descriptor has.
  template <class Spec>
  void record(std::string_view kind, const Spec& spec) {
    if (settings.is_recording()) services.record_spec(*this, kind, spec);
  }

  const Services& services = installed_services;
  const cl::Context context;
  std::vector<DeviceFacts> devices;  ///< Only tests change them.
  const std::shared_ptr<Order> order;
  Settings settings;
  Tunings tunings{settings, services.load_tuning};
  ProgramCache programs;
  MemoryPool pool;
  TypedCache cache;
  std::atomic<std::uint64_t> launches = 0;

  /// Held while a spec is recorded.
  std::mutex recording;
  /// Only spares reading the manifest again.
  RecentlyUsed<std::string> recorded{1024};

 private:
  static std::shared_ptr<ContextState> make(cl_context handle, bool is_aside);
  ContextState(cl_context handle, bool is_aside);

  std::vector<cl::Device> held_devices_;  // Sub-devices are counted too.
  std::mutex mutex_;
  std::map<cl_device_id, QueuePtr> fallback_queues_;
};

/// An algorithm for a kernel object of the user's. Unlike a shared one, it keeps the context's state alive.
template <class Algorithm, class Spec, class... Args>
std::shared_ptr<const Algorithm> make_algorithm(const cl::Context& context, std::string_view kind, const Spec& spec,
                                                const Args&... args) {
  struct Owner {
    Owner(std::shared_ptr<ContextState> owned, const Spec& spec, const Args&... args)
        : state(std::move(owned)), algorithm(*state, spec, args...) {}
    std::shared_ptr<ContextState> state;
    Algorithm algorithm;
  };
  const auto owner = make_shared_in_process<const Owner>(ContextState::of(context()), spec, args...);
  owner->state->record(kind, spec);
  return {owner, &owner->algorithm};
}

}  // namespace clsplice::detail
