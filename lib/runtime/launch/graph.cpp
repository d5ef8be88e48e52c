// A graph is one list that keeps its scratch memory, and has a kernel for each launch with the arguments already set.
#include "clsplice/graph.hpp"

#include <deque>
#include <mutex>
#include <optional>

#include "core/check.hpp"
#include "runtime/launch/capture.hpp"
#include "runtime/launch/submission.hpp"

namespace clsplice {
namespace detail {

class Replay {
 public:
  Replay(const QueuePtr& queue, const std::function<void()>& calls)
      : state_(ContextState::of(queue->context())), list_(*state_, queue, settings_) {
    {
      const Capture capture(list_, settings_);
      calls();
      calls_ = std::max<std::size_t>(capture.calls(), 1);
    }
    memory_.emplace(list_);
    settings_.allocator = {};  // What it refers to need not outlive the capture.
    for (auto& command : list_.commands_) {
      if (auto* launch = std::get_if<CommandList::Launch>(&command))
        launch->kernel = &kernels_.emplace_back(launch->kernel->for_one_launch(list_.device()));
    }
  }

  cl::Event run(const Call& call, std::shared_ptr<const Replay> self) const {
    const QueuePtr queue = queue_for(call.queue);
    WaitList wait_for = call.wait_for;
    wait_for.insert(wait_for.end(), settings_.wait_for.begin(), settings_.wait_for.end());
    for (const auto& [array, access] : list_.uses_) view_of(array).require_available();
    if (Capture* outer = Capture::current()) {
      outer->take(list_, queue, wait_for, calls_);
      outer->keep(std::move(self));
      return {};
    }
    const std::scoped_lock lock(mutex_);
    return Submission(list_, *memory_, queue, wait_for, calls_).run();
  }

 private:
  QueuePtr queue_for(const cl::CommandQueue& named) const {
    if (named() == nullptr || named() == list_.queue()->handle()) return list_.queue();
    QueuePtr queue = inspect_queue(named());
    if (queue->context() != state_->context()) refuse("the queue belongs to another context than the graph");
    if (queue->device != list_.queue()->device)
      refuse("the queue is on another device than the graph was captured for");
    return queue;
  }

  std::shared_ptr<ContextState> state_;
  Call settings_;
  CommandList list_;
  std::size_t calls_ = 1;
  std::deque<Kernel> kernels_;
  mutable std::mutex mutex_;  // Guards the epochs.
  mutable std::optional<ScratchMemory> memory_;
};

}  // namespace detail

cl::Event Graph::operator()(const Call& call) const {
  if (!replay_) detail::refuse("the graph is null");
  return replay_->run(call, replay_);
}

Graph capture(const cl::CommandQueue& queue, const std::function<void()>& calls) {
  if (!calls) detail::refuse("capture: the function is empty");
  return Graph(detail::make_shared_in_process<const detail::Replay>(detail::inspect_queue(queue()), calls));
}

}  // namespace clsplice
