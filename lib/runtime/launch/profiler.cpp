#include "runtime/launch/profiler.hpp"

#include <algorithm>
#include <utility>

#include "core/check.hpp"
#include "runtime/ordering/command.hpp"

namespace clsplice {
namespace detail {
namespace {

thread_local Profiler* innermost_profiler = nullptr;

cl_ulong nanoseconds_at(const cl::Event& event, cl_profiling_info moment) {
  return query<cl_ulong>(CLSPLICE_NAMED(clGetEventProfilingInfo), event(), moment);
}

}  // namespace

Profiler::Profiler(bool hides) : outer_(std::exchange(innermost_profiler, this)), hides_(hides) {}

Profiler::~Profiler() { innermost_profiler = outer_; }

bool Profiler::is_running() { return innermost_profiler != nullptr; }

void Profiler::note(std::string_view name, const cl::Event& event, const Queue& queue) {
  for (Profiler* profiler = innermost_profiler; profiler != nullptr && !profiler->hides_; profiler = profiler->outer_) {
    profiler->noted_.push_back({std::string(name), event, queue});
  }
}

Profile Profiler::result() const {
  for (const auto& [name, event, queue] : noted_) {
    if (!queue.is_profiling)
      refuse("profile: {} ran on a queue without CL_QUEUE_PROFILING_ENABLE; see profiling_queue", name);
    if (queue.device != noted_.front().queue.device)
      refuse("profile: the calls ran on two devices, whose clocks differ");
  }
  cl_ulong earliest = CL_ULONG_MAX;
  for (const Noted& noted : noted_) {
    await(noted.event);
    earliest = std::min(earliest, nanoseconds_at(noted.event, CL_PROFILING_COMMAND_START));
  }
  Profile profile;
  for (const Noted& noted : noted_) {
    const std::chrono::nanoseconds start(nanoseconds_at(noted.event, CL_PROFILING_COMMAND_START) - earliest);
    const std::chrono::nanoseconds end(nanoseconds_at(noted.event, CL_PROFILING_COMMAND_END) - earliest);
    profile.steps.push_back({noted.name, start, end - start});
    profile.total = std::max<Profile::Milliseconds>(profile.total, end);
  }
  return profile;
}

}  // namespace detail

Profile profile(const std::function<void()>& calls) {
  if (!calls) detail::refuse("profile: the function is empty");
  detail::Profiler profiler;  // NOLINT(misc-const-correctness): the calls add to it.
  calls();
  return profiler.result();
}

cl::CommandQueue profiling_queue(const cl::CommandQueue& like) {
  const detail::QueuePtr queue = detail::inspect_queue(like());
  return detail::make_queue(queue->context(), queue->device, CL_QUEUE_PROFILING_ENABLE);
}

std::string to_string(const Profile& profile) {
  std::string table = "  start ms  device ms\n";
  for (const auto& [name, start, duration] : profile.steps) {
    table += fmt::format("{:10.3f} {:10.3f}  {}\n", start.count(), duration.count(), name);
  }
  return table + fmt::format("{:21.3f}  total\n", profile.total.count());
}

}  // namespace clsplice
