// The blocking forms of OpenCL's reads and writes can wait for a whole out-of-order queue, so they are not used.
#include "runtime/memory/bytes.hpp"

#include "core/check.hpp"
#include "runtime/launch/submission.hpp"

namespace clsplice::detail {

void read_into(void* host, const ArrayView& array, std::size_t offset, std::size_t bytes, const QueuePtr& queue,
               const WaitList& wait_for) {
  ContextState& state = array.storage->state();
  const auto read = [&](void* to) {
    const Allocator none;
    Submission submission(state, queue, wait_for, none);
    submission.use(array, Access::read);
    if (bytes > 0) {
      submission.enqueue(CLSPLICE_NAMED(clEnqueueReadBuffer), array.buffer(), cl_bool{CL_FALSE},
                         array.offset_bytes() + offset, bytes, to);
    }
    submission.finish_and_wait();
  };
  if (!state.facts_of(queue->device).has(Quirk::reads_pageable_memory_late)) return read(host);
  state.mailbox.receive(*queue, host, bytes, read);
}

std::string read_bytes(const ArrayView& array, std::size_t offset, std::size_t bytes, const QueuePtr& queue,
                       const WaitList& wait_for) {
  std::string host(bytes, '\0');
  read_into(host.data(), array, offset, bytes, queue, wait_for);
  return host;
}

std::string read_bytes(const Array& array) {
  const ArrayView& view = view_of(array);
  return read_bytes(view, 0, view.size_bytes(), view.queue, {});
}

void write_all(const ArrayView& array, const void* host) {
  const Call call;
  Submission submission(array.storage->state(), array.queue, call);
  submission.use(array, Access::write);
  if (array.size > 0) {
    submission.enqueue(CLSPLICE_NAMED(clEnqueueWriteBuffer), array.buffer(), cl_bool{CL_FALSE}, array.offset_bytes(),
                       array.size_bytes(), host);
  }
  submission.finish_and_wait();
}

Array array_of_bytes(ContextState& state, const QueuePtr& queue, const DType& dtype, std::string_view bytes,
                     const Allocator& allocator) {
  Array array = allocate(state, queue, dtype, bytes.size() / dtype.size(), allocator);
  write_all(view_of(array), bytes.data());
  return array;
}

}  // namespace clsplice::detail
