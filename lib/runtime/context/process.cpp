#include "runtime/context/process.hpp"

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "core/check.hpp"
#include "runtime/context/default_queue.hpp"
#include "runtime/ordering/order.hpp"

namespace clsplice::detail {
namespace {

// Nothing here has a destructor, since all of it is used during the exit.
struct Process {
  std::atomic<bool> is_watched = false;
  std::atomic<unsigned> forks = 0;
  std::atomic<bool> is_exiting = false;
  std::atomic<WaitClock::rep> others_resume_at = 0;
  std::atomic<bool> has_lost_compiler = false;
  std::atomic<int> builds = 0;
  std::atomic<bool> has_compiled = false;
  std::atomic<bool> has_new_program = false;
  std::atomic<int> handlers_left = 256;
};

constinit Process process;
thread_local bool is_exiting_thread = false;
thread_local int own_builds = 0;

/// The exit may come from a signal handler, on a thread that has the mutex.
bool wait_out_enqueues(Order& order) {
  const WaitClock::time_point start = WaitClock::now();
  for (; !order.mutex.try_lock(); nap(start)) {
    if (WaitClock::now() - start > longest_standstill) return false;
  }
  order.mutex.unlock();
  return true;
}

/// The user's own commands too.
void finish_default_queue() {
  const QueuePtr queue = default_queue_if_made();
  cl_event marker = nullptr;
  if (!queue || clEnqueueMarkerWithWaitList(queue->handle(), 0, nullptr, &marker) != CL_SUCCESS) return;
  const auto last = std::make_shared<const Command>(cl::Event(marker), queue);
  const Quirks quirks = query_facts(queue->device).quirks;
  if (!quirks.has(Quirk::starts_work_unflushed)) last->flush();
  const std::shared_ptr<Order> order = Order::of(queue->context(), quirks, /*is_shared=*/true);
  order->backlog.wait_for({last});
}

void finish_work() noexcept try {
  if (!process.is_watched || process.forks != 0) return;
  const bool is_first = !std::exchange(is_exiting_thread, true);
  process.others_resume_at = WaitClock::time_point::max().time_since_epoch().count();
  process.is_exiting = true;
  for (const WaitClock::time_point start = WaitClock::now(); own_builds == 0 && process.builds > 0;) nap(start);
  for (const std::shared_ptr<Order>& order : Order::all()) {
    if (wait_out_enqueues(*order)) order->backlog.wait_for_all();
  }
  if (is_first) finish_default_queue();
  process.others_resume_at = (WaitClock::now() + longest_standstill).time_since_epoch().count();
} catch (const std::exception&) {
  process.others_resume_at = 0;
}

/// Handlers run in reverse, and a compiler makes static objects as it goes. Each costs memory, hence the limit.
void get_ahead_of_compiler() {
  if (process.handlers_left > 0 && process.handlers_left-- > 0) std::atexit(finish_work);
}

// An exit from the main thread destroys its thread_local objects before it runs any handler.
[[maybe_unused]] const bool main_thread_finishes_work = [] {
  thread_local const struct Finish {
    ~Finish() { finish_work(); }
  } finish;
  return true;
}();

}  // namespace

void watch_process(Quirks quirks) {
  // Such a driver does nothing behind the process's back, and a call to Oclgrind during the exit corrupts the heap.
  if (quirks.has(Quirk::works_only_when_awaited) || process.is_watched.exchange(true)) return;
  pthread_atfork(nullptr, nullptr, [] { ++process.forks; });
  std::atexit(finish_work);
}

bool is_exiting() { return process.is_exiting; }

void give_way_to_exit() {
  if (!process.is_exiting || is_exiting_thread || own_builds > 0) return;
  while (WaitClock::now().time_since_epoch().count() < process.others_resume_at)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  process.is_exiting = false;  // Or only a thread has ended: the one that loaded the library.
}

Building::Building() {
  for (++process.builds; process.is_exiting && !is_exiting_thread && own_builds == 0; ++process.builds) {
    --process.builds;
    give_way_to_exit();
  }
  ++own_builds;
  get_ahead_of_compiler();
}

Building::~Building() {
  get_ahead_of_compiler();
  process.has_new_program = true;
  --own_builds;
  --process.builds;
  give_way_to_exit();
}

void note_compiler_used() {
  if (!process.has_compiled.exchange(true)) std::atexit([] { process.has_lost_compiler = true; });
}

void require_not_lost(const DeviceFacts& device, Quirk loss) {
  if (device.has(loss) && process.has_lost_compiler)
    throw Error(fmt::format("the process is exiting, and {}: do this before main returns", reason_for(loss)));
}

void see_launch_compiled(const Command& call) {
  if (!process.has_new_program || !process.has_new_program.exchange(false) || process.handlers_left <= 0) return;
  for (const WaitClock::time_point start = WaitClock::now();; nap(start)) {
    const cl_int status = call.status_of_first_step();
    const WaitClock::duration limit = status == CL_SUBMITTED ? longest_standstill : std::chrono::milliseconds(20);
    if (status <= CL_RUNNING || WaitClock::now() - start > limit) break;
  }
  get_ahead_of_compiler();
}

unsigned fork_count() { return process.forks; }

}  // namespace clsplice::detail
