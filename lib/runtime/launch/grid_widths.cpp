#include "runtime/launch/grid_widths.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>

namespace clsplice::detail {
namespace {

/// PoCL keeps the 128 copies that it has used last, so one that was used within so many launches is still there.
constexpr std::uint64_t launches_remembered = 64;

/// A call's launches of one kernel.
struct Flight {
  std::weak_ptr<const Command> call{};
  bool is_published = false;
  cl_event user_event = nullptr;
  std::size_t width = 0;  // Of its widest launch.
  // With the earlier flights that it follows, and stands for.
  std::size_t narrowest = 0;
  std::size_t widest = 0;
};

struct LaunchedKernel {
  cl_kernel handle = nullptr;
  cl_context context = nullptr;
  std::size_t name = 0;  // Its hash.
  std::uint64_t launched_at = 0;
  std::size_t loaded_width = 0;  // The driver has a copy that is at least so wide.
  std::vector<Flight> flights{};
};

struct Launches {
  std::mutex mutex;
  std::uint64_t count = 0;
  std::vector<LaunchedKernel> kernels;

  bool is_stale(const LaunchedKernel& kernel) const { return count - kernel.launched_at > launches_remembered; }
};

Launches& all_launches() {
  static auto& launches = *new Launches;  // Outlives users' static objects.
  return launches;
}

bool has_landed(const Flight& flight) { return flight.is_published && flight.call.expired(); }

LaunchedKernel& note_launch(const Kernel& kernel, cl_context context) {
  Launches& launches = all_launches();
  const std::size_t name = std::hash<std::string>()(kernel.name());
  auto known = std::ranges::find_if(launches.kernels, [&](const LaunchedKernel& each) {
    return each.handle == kernel.origin() && each.name == name && each.context == context;
  });
  if (known == launches.kernels.end()) {
    std::erase_if(launches.kernels, [&](const LaunchedKernel& each) {
      return launches.is_stale(each) && std::ranges::all_of(each.flights, has_landed);
    });
    known = launches.kernels.insert(launches.kernels.end(), {kernel.origin(), context, name});
  }
  if (launches.is_stale(*known)) {
    known->loaded_width = 0;
    for (Flight& flight : known->flights) flight.width = 0;
  }
  known->launched_at = ++launches.count;
  return *known;
}

}  // namespace

GridWidths::GridWidths(Backlog& backlog, const Queue& queue, std::span<const CommandPtr> earlier)
    : lock_(all_launches().mutex), backlog_(backlog), queue_(queue), earlier_(earlier) {
  const auto is_user_event = [](const CommandPtr& command) { return command->is_user_event(); };
  if (std::ranges::count_if(earlier, is_user_event) == 1)
    user_event_ = (*std::ranges::find_if(earlier, is_user_event))->event()();
  // What a call left that failed before it was published.
  for (LaunchedKernel& kernel : all_launches().kernels)
    std::erase_if(kernel.flights, [](const Flight& flight) { return !flight.is_published; });
}

void GridWidths::make_way(const Kernel& kernel, std::size_t width, std::vector<cl_event>& waits) {
  LaunchedKernel& own = note_launch(kernel, queue_.context());
  Flight next{.user_event = user_event_, .width = width, .narrowest = width, .widest = width};
  const auto may_clash = [&](const Flight& flight) {
    return std::max(flight.widest, width) > own.loaded_width && (flight.narrowest != width || flight.widest != width);
  };
  std::vector<CommandPtr> rivals;
  const auto is_settled = [&](const Flight& flight) {
    const CommandPtr call = flight.call.lock();
    if (!flight.is_published) next.width = std::max(next.width, flight.width);
    bool is_followed =
        !flight.is_published || (call && (call->precedes_all_on(queue_) || std::ranges::count(earlier_, call) != 0));
    if (!is_followed) {
      const cl_int status = call ? call->status_or_error() : CL_COMPLETE;
      if (status == CL_COMPLETE) own.loaded_width = std::max(own.loaded_width, flight.width);
      if (status <= CL_COMPLETE) return true;
      if (!may_clash(flight)) return false;
      is_followed = user_event_ != nullptr && flight.user_event == user_event_;
      (is_followed ? awaited_ : rivals).push_back(call);
      if (!is_followed) return false;
      waits.push_back(call->event()());
    }
    next.narrowest = std::min(next.narrowest, flight.narrowest);
    next.widest = std::max(next.widest, flight.widest);
    return true;
  };
  std::erase_if(own.flights, is_settled);
  own.flights.push_back(next);

  // Within a context each program has its own code. Another context may have the same.
  for (const LaunchedKernel& other : all_launches().kernels) {
    if (other.name != own.name || other.context == own.context) continue;
    for (const Flight& flight : other.flights) {
      if (CommandPtr call = flight.call.lock(); call && may_clash(flight)) rivals.push_back(std::move(call));
    }
  }
  if (!rivals.empty()) backlog_.wait_for(std::move(rivals));
}

void GridWidths::publish(const CommandPtr& call) {
  for (LaunchedKernel& kernel : all_launches().kernels) {
    if (kernel.flights.empty() || kernel.flights.back().is_published) continue;
    kernel.flights.back().call = call;
    kernel.flights.back().is_published = true;
  }
}

}  // namespace clsplice::detail
