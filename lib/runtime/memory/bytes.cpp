#include "runtime/memory/bytes.hpp"

#include <cstring>

#include "runtime/launch/command_list.hpp"
#include "runtime/memory/pinned_staging.hpp"

namespace clsplice::detail {

void read_into(void* host, const Array& array, const Call& call) {
  constexpr std::size_t most_staged = 4096;
  CommandList commands(array, call);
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

void write_all(const Array& array, const void* host) {
  CommandList commands(array, no_settings());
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
