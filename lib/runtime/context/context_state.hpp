// Everything that the library keeps for one context.
#pragma once

#include <any>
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
#include "runtime/context/process.hpp"
#include "runtime/context/settings.hpp"
#include "runtime/context/tunings.hpp"
#include "runtime/memory/mailbox.hpp"
#include "runtime/memory/memory_pool.hpp"
#include "runtime/ordering/order.hpp"
#include "runtime/programs/program_cache.hpp"

namespace clsplice::detail {

class ContextState;

/// Adds the spec to the manifest that the settings name. A hook: the manifest layer defines it.
void record_spec(ContextState& state, std::string_view kind, std::any spec);

class ContextState : public std::enable_shared_from_this<ContextState> {
 public:
  static constexpr std::size_t most_shared_algorithms = 128;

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

  /// An algorithm that the library's own functions share between calls, made on first use. Hold it until the
  /// submission that it launches into has finished.
  template <class Algorithm, class MakeSpec>
  std::shared_ptr<const Algorithm> shared_algorithm(const std::string& name, cl_device_id device, MakeSpec make_spec) {
    AlgorithmKey key{name, device, settings.forced_strategy(), tunings.generation()};
    if (std::shared_ptr<const void> known = find_algorithm(key))
      return std::static_pointer_cast<const Algorithm>(std::move(known));
    auto spec = make_spec();
    spec.devices = {cl::Device(device, /*retainObject=*/true)};
    auto algorithm = std::make_shared<const Algorithm>(*this, spec);
    keep_algorithm(std::move(key), algorithm);
    return algorithm;
  }

  /// Notes that the user has used a spec of one of the kinds in `manifest/kinds.cpp`.
  template <class Spec>
  void record(std::string_view kind, const Spec& spec) {
    if (settings.is_recording()) record_spec(*this, kind, spec);
  }

  const cl::Context context;
  std::vector<DeviceFacts> devices;  ///< Only tests change them.
  const std::shared_ptr<Order> order;
  Settings settings;
  Tunings tunings{settings};
  ProgramCache programs;
  MemoryPool pool;
  Mailbox mailbox;
  std::atomic<std::uint64_t> launches = 0;

  /// Held while a spec is recorded.
  std::mutex recording;
  /// Only spares reading the manifest again.
  RecentlyUsed<std::string> recorded{1024};

 private:
  using AlgorithmKey = std::tuple<std::string, cl_device_id, std::optional<Strategy>, std::uint64_t>;

  static std::shared_ptr<ContextState> make(cl_context handle, bool is_aside);
  ContextState(cl_context handle, bool is_aside);

  std::shared_ptr<const void> find_algorithm(const AlgorithmKey& key);
  void keep_algorithm(AlgorithmKey key, std::shared_ptr<const void> algorithm);

  std::vector<cl::Device> held_devices_;  // Sub-devices are counted too.
  std::mutex mutex_;
  std::map<cl_device_id, QueuePtr> fallback_queues_;
  RecentlyUsed<AlgorithmKey, std::shared_ptr<const void>> algorithms_{most_shared_algorithms};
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
