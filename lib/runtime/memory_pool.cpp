#include "runtime/memory_pool.hpp"

#include <algorithm>
#include <bit>

#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

/// Sixteen sizes to each power of two: nearby requests share blocks, and at most a sixteenth goes to waste.
std::size_t size_class(std::size_t bytes) {
  constexpr std::size_t smallest = 256;
  return round_up(std::max(bytes, smallest), std::max(std::bit_floor(bytes) / 16, smallest));
}

}  // namespace

bool is_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY;
}

Block MemoryPool::take(std::size_t bytes, const Queue& queue, bool for_slate) {
  const std::size_t capacity = bytes >= max_allocation_ ? bytes : std::min(size_class(bytes), max_allocation_);
  const std::scoped_lock lock(mutex_);
  if (std::optional<Block> block = reuse({capacity, for_slate}, queue)) return std::move(*block);
  return {create_buffer(capacity), capacity};
}

std::optional<Block> MemoryPool::reuse(Shelf shelf, const Queue& queue) {
  for (auto [idle, end] = idle_.equal_range(shelf); idle != end; ++idle) {
    Block& kept = idle->second.block;
    if (!kept.history.is_out_of_the_way(queue)) continue;
    if (kept.stamp == 1 && kept.history.has_failed_write()) kept.stamp = 0;  // That was to clear the slate.
    kept.history.hand_over();
    Block block = std::move(kept);
    idle_.erase(idle);
    idle_bytes_ -= block.capacity;
    return block;
  }
  return std::nullopt;
}

cl::Buffer MemoryPool::create_buffer(std::size_t capacity) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(context_, CL_MEM_READ_WRITE, capacity, nullptr, &status);
  if (is_out_of_memory(status)) {
    shrink_to(0);
    buffer = clCreateBuffer(context_, CL_MEM_READ_WRITE, capacity, nullptr, &status);
  }
  if (status != CL_SUCCESS) {
    throw DeviceError("clCreateBuffer", status,
                      fmt::format("asked for {} bytes; a buffer may have {}", capacity, max_allocation_));
  }
  ++buffers_created_;
  bytes_created_ += capacity;
  return cl::Buffer(buffer);
}

void MemoryPool::give_back(Block block) {
  const std::scoped_lock lock(mutex_);
  const std::size_t capacity = block.capacity;
  if (capacity > limit_) return;
  shrink_to(limit_ - capacity);
  const Shelf shelf{capacity, block.stamp != 0};
  idle_.emplace(shelf, Idle{std::move(block), ++clock_});
  idle_bytes_ += capacity;
}

void MemoryPool::shrink_to(std::size_t bytes) {
  if (bytes == 0) {
    idle_.clear();
    idle_bytes_ = 0;
  }
  while (idle_bytes_ > bytes) {
    const auto oldest = std::ranges::min_element(idle_, {}, [](const auto& idle) { return idle.second.since; });
    idle_bytes_ -= oldest->second.block.capacity;
    idle_.erase(oldest);
  }
}

void MemoryPool::trim() {
  const std::scoped_lock lock(mutex_);
  shrink_to(0);
}

std::size_t MemoryPool::limit() const {
  const std::scoped_lock lock(mutex_);
  return limit_;
}

void MemoryPool::set_limit(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  limit_ = bytes;
  shrink_to(bytes);
}

void MemoryPool::report(Statistics& statistics) const {
  const std::scoped_lock lock(mutex_);
  statistics.buffers_created = buffers_created_;
  statistics.bytes_created = bytes_created_;
  statistics.pooled_bytes = idle_bytes_;
}

}  // namespace clsplice::detail
