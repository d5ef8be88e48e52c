#include "runtime/context/default_queue.hpp"

#include <mutex>

#include "clsplice/runtime.hpp"
#include "core/check.hpp"
#include "core/device_facts.hpp"
#include "runtime/context/process.hpp"

namespace clsplice {
namespace detail {
namespace {

struct Default {
  std::mutex mutex;
  cl::Device device;
  QueuePtr queue;
};

Default& the_default() {
  static auto& instance = *new Default;  // Outlives users' static objects.
  return instance;
}

}  // namespace

QueuePtr default_queue_if_made() {
  const std::scoped_lock lock(the_default().mutex);
  return the_default().queue;
}

}  // namespace detail

cl::CommandQueue default_queue() {
  auto& [mutex, device, queue] = detail::the_default();
  const std::scoped_lock lock(mutex);
  if (!queue) {
    if (device() == nullptr) device = find_device(detail::environment("CLSPLICE_DEVICE"));
    const cl::Context context(
        detail::create(CLSPLICE_NAMED(clCreateContext), nullptr, cl_uint{1}, &device(), nullptr, nullptr));
    queue = detail::inspect_queue(detail::make_queue(context(), device())());
    detail::watch_process(detail::query_facts(device()).quirks);
  }
  return queue->handle;
}

void Runtime::set_default_device(const cl::Device& device) {
  detail::Default& current = detail::the_default();
  const std::scoped_lock lock(current.mutex);
  if (current.queue && current.queue->device != device()) {
    detail::refuse("the default queue is already on {}", name_of(current.device));
  }
  current.device = device;
}

}  // namespace clsplice
