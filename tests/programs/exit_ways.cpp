// Leaves the process in the way that the argument names, mostly while the driver still compiles a launch. The test is
// that the process ends, with its own status.
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <clsplice/clsplice.hpp>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>
#include <thread>

namespace {

using namespace clsplice;

constexpr int own_status = 7;

// Made before the driver is loaded, and so destroyed after its static objects.
struct Survivor {
  ~Survivor() {
    if (is_read && x.to_vector<int>().back() != 100) std::_Exit(1);
  }
  Array x;
  std::optional<ElementwiseKernel> kernel;
  bool is_read = false;
} survivor;

cl::CommandQueue own_queue() {
  static const auto& context = *new cl::Context(device_of(default_queue()));
  return *new cl::CommandQueue(context, device_of(default_queue()));  // NOLINT(*NewDeleteLeaks): it must outlive main.
}

void start_work(const cl::CommandQueue& queue, const WaitList& wait_for = {}) {
  sum(arange<int>(queue, 100'000), {.wait_for = wait_for});
}

const cl::UserEvent& unset_event(const cl::CommandQueue& queue) { return *new cl::UserEvent(context_of(queue)); }

void exit_after(std::chrono::milliseconds delay) {
  std::this_thread::sleep_for(delay);
  std::exit(own_status);
}

void exit_from_thread() {
  arange<int>(default_queue(), 100'000);
  std::thread(exit_after, std::chrono::milliseconds(30)).join();
}

void exit_from_working_thread() {
  std::thread([] {
    start_work(own_queue());
    exit_after(std::chrono::milliseconds(20));
  }).join();
}

void exit_beside_busy_thread() {
  const Array x = arange<int>(default_queue(), 1000);
  std::thread(exit_after, std::chrono::milliseconds(300)).detach();
  for (int limit = 0;; ++limit) copy_if(x, "ary[i] > " + std::to_string(limit));
}

void hold_up_unseen() {
  const std::vector<cl::Event> user_events{unset_event(default_queue())};
  default_queue().enqueueBarrierWithWaitList(&user_events);
  start_work(default_queue());
}

void fill_survivor() {
  survivor.x = arange<int>(default_queue(), 100);
  survivor.kernel.emplace(context_of(default_queue()),
                          ElementwiseSpec{.arguments = "int* x", .operation = "x[i] += 1"});
  (*survivor.kernel)(survivor.x);
}

void call_in_destructor() {
  static struct Late {
    ~Late() {
      try {
        if (sum(x).value.item<int>() != 6) std::_Exit(1);
        maximum(x);
      } catch (const Error&) {  // Where the compiler is gone.
      }
    }
    Array x = to_device(default_queue(), std::array{1, 2, 3});
  } late;
  sum(late.x);
}

void exit_in_child() {
  fill_survivor();
  // That driver's own exit waits for the work in flight, which no thread of the child will do.
  const cl::Platform platform(device_of(default_queue()).getInfo<CL_DEVICE_PLATFORM>());
  if (platform.getInfo<CL_PLATFORM_NAME>() == "Intel(R) OpenCL") default_queue().finish();
  const pid_t child = fork();
  if (child == 0) std::exit(own_status);
  int status = 0;
  if (waitpid(child, &status, 0) != child || !WIFEXITED(status) || WEXITSTATUS(status) != own_status) std::_Exit(1);
  survivor.is_read = true;
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string, void (*)()> ways{
      {"own-queue", [] { start_work(own_queue()); }},
      {"thread", exit_from_thread},
      {"working-thread", exit_from_working_thread},
      {"busy-thread", exit_beside_busy_thread},
      {"unset-event", [] { start_work(default_queue(), unset_event(default_queue())); }},
      {"unseen-event", hold_up_unseen},
      {"child", exit_in_child},
      {"static", fill_survivor},
      {"static-read", [] { fill_survivor(), survivor.is_read = true; }},
      {"static-call", call_in_destructor},
  };
  ways.at(count > 1 ? arguments[1] : "")();
  return own_status;
}
