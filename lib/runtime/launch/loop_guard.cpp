#include "runtime/launch/loop_guard.hpp"

#include <array>
#include <memory>

#include "core/check.hpp"

namespace clsplice::detail {
namespace {

struct AwaitedVerdict {
  cl::Event event;
  cl_uint was_cut = 0;
};

void CL_CALLBACK deliver_verdict(cl_event /*reading*/, cl_int status, void* awaited) {
  const std::unique_ptr<AwaitedVerdict> verdict(static_cast<AwaitedVerdict*>(awaited));
  clSetUserEventStatus(verdict->event(), verdict->was_cut != 0 ? LoopGuard::status_if_cut : status);
}

cl_mem make_guard_words(cl_context context) {
  std::array<cl_uint, 3> words{0, 2, 1};
  return create(CLSPLICE_NAMED(clCreateBuffer), context, cl_mem_flags{CL_MEM_COPY_HOST_PTR}, sizeof words,
                words.data());
}

}  // namespace

LoopGuard::LoopGuard(const Queue& queue) : words_(make_guard_words(queue.context())) {}

cl::Event LoopGuard::verdict(const Queue& queue, cl::Event& reading) const {
  cl::Event event(create(CLSPLICE_NAMED(clCreateUserEvent), queue.context()));
  auto awaited = std::make_unique<AwaitedVerdict>(AwaitedVerdict{event});
  cl_event read = nullptr;
  check(clEnqueueReadBuffer(queue.handle(), words_(), CL_FALSE, 0, sizeof(cl_uint), &awaited->was_cut, 1, &reading(),
                            &read),
        "clEnqueueReadBuffer");
  reading = cl::Event(read);
  check(clSetEventCallback(read, CL_COMPLETE, deliver_verdict, awaited.release()), "clSetEventCallback");
  return event;
}

}  // namespace clsplice::detail
