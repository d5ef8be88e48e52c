#include "runtime/memory/bytes.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/launch/capture.hpp"
#include "runtime/memory/parallel_staging.hpp"
#include "runtime/memory/pinned_staging.hpp"

namespace clsplice::detail {

void read_into(void* host, const Array& array, const Call& call, bool is_pinned) {
  constexpr std::size_t most_staged = 4096;
  Capture::forbid("reading an array on the host");
  CommandList commands(array, call);
  if (!is_pinned && is_worth_staging(commands, array)) return stage_in_parallel(commands, array, Access::read, host);
  const std::size_t bytes = array.size_bytes();
  std::shared_ptr<const Pinned> pinned;
  if (commands.device().has(Quirk::reads_pageable_memory_late) && bytes > 0 && bytes <= most_staged)
    pinned = PinnedStaging::of(commands.state(), *commands.queue())->take(most_staged);
  commands.read(array, pinned ? pinned->data() : host);
  commands.submit_and_wait();
  if (pinned) std::memcpy(host, pinned->data(), bytes);
}

std::string read_bytes(const Array& array, const Call& call) {
  std::string host(array.size_bytes(), '\0');
  read_into(host.data(), array, call);
  return host;
}

Array resolved(const Array& array, const Call& call) {
  const Array& count = view_of(array).count;
  if (!count) return array;
  const std::size_t bits = 8 * count.dtype().size();
  std::uint64_t number = 0;  // Like every OpenCL device in use, the host is little-endian.
  read_into(&number, count.with_queue(array.queue()), call);
  if (count.dtype().kind() == Kind::signed_integer && number >> (bits - 1) != 0) number = 0;
  return with_count(array, {}).slice(0, std::min<std::uint64_t>(number, array.capacity()));
}

void write_all(const Array& array, const void* host, bool is_pinned) {
  Capture::forbid("assigning from the host");
  CommandList commands(array, no_settings());
  if (!is_pinned && is_worth_staging(commands, array))
    return stage_in_parallel(commands, array, Access::write, const_cast<void*>(host));
  commands.write(array, host);
  commands.submit_and_wait();
}

Array array_of_bytes(ContextState& state, const QueuePtr& queue, const DType& dtype, std::string_view bytes,
                     const Allocator& allocator) {
  Array array = allocate(state, queue, dtype, bytes.size() / dtype.size(), allocator);
  write_all(array, bytes.data());
  return array;
}

}  // namespace clsplice::detail
