#include "runtime/memory/memory_pool.hpp"

#include <algorithm>
#include <bit>

#include "core/check.hpp"
#include "core/device_facts.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

constexpr std::size_t smallest_allocation = 256;
constexpr std::size_t peaks_held = 3;
/// Released allocations that commands may still use are waited for once they exceed both this and the peak.
constexpr std::size_t released_bytes_allowed = std::size_t{64} << 20;

/// Sixteen sizes to each power of two: nearby requests share allocations, and at most a sixteenth goes to waste.
std::size_t size_class(std::size_t bytes) {
  return round_up(bytes, std::max(std::bit_floor(bytes) / 16, smallest_allocation));
}

std::size_t excess(std::size_t bytes, std::size_t over) { return bytes - std::min(bytes, over); }

std::size_t pool_limit_or(std::size_t default_limit) try {
  const std::string size = environment("CLSPLICE_POOL_LIMIT");
  return size.empty() ? default_limit : DiskCache::parse_size(size);
} catch (const ArgumentError& error) {
  refuse("CLSPLICE_POOL_LIMIT: {}", error.what());
}

}  // namespace

bool is_out_of_memory(cl_int status) {
  return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY;
}

MemoryPool::MemoryPool(cl_context context, Backlog& backlog, std::size_t max_allocation, std::size_t default_limit)
    : context_(context), backlog_(backlog), max_allocation_(max_allocation), limit_(pool_limit_or(default_limit)) {}

Allocation MemoryPool::take(std::size_t bytes, const Queue& queue, bool for_tile_states) {
  const std::size_t needed = std::max(bytes, smallest_allocation);
  const std::size_t capacity = needed >= max_allocation_ ? needed : std::min(size_class(needed), max_allocation_);
  const Request request{needed, {for_tile_states, capacity}, queue};
  std::unique_lock lock(mutex_);
  std::optional<Allocation> allocation = reuse(request);
  // Another thread may take the allocation that this one has waited for.
  for (int turn = 0; !allocation && turn < 4; ++turn) {
    std::vector<CommandPtr> awaited = worth_waiting_for(request);
    if (awaited.empty()) break;
    lock.unlock();
    backlog_.wait_for(std::move(awaited));
    lock.lock();
    allocation = reuse(request);
  }
  return lend(allocation ? std::move(*allocation) : create(request), request);
}

/// If a new allocation served the request.
std::size_t MemoryPool::room_for_idle(const Request& request) const {
  return excess(peaks_held * std::max(peak_, needed_bytes_ + request.needed), lent_bytes_ + request.shelf.second);
}

/// Where there is no room for an allocation of each size, larger ones serve too. Else a loop over many sizes would
/// evict each just before it is needed again.
MemoryPool::Shelves::iterator MemoryPool::end_of_fitting(const Request& request) {
  const auto [holds_tile_states, capacity] = request.shelf;
  if (!has_overflowed_ && idle_bytes_ <= room_for_idle(request)) return idle_.upper_bound(request.shelf);
  const std::size_t may_waste = excess(std::min(peak_, limit_ / 4), lent_bytes_ - needed_bytes_);
  return idle_.upper_bound({holds_tile_states, std::max(capacity, request.needed + may_waste)});
}

std::optional<Allocation> MemoryPool::reuse(const Request& request) {
  for (auto idle = idle_.lower_bound(request.shelf), end = end_of_fitting(request); idle != end; ++idle) {
    Allocation& kept = idle->second.allocation;
    if (!kept.history.is_out_of_the_way(request.queue)) continue;
    if (kept.is_newly_cleared && kept.history.has_failed_write()) kept.epoch = 0;
    kept.history.hand_over();
    Allocation allocation = std::move(kept);
    idle_.erase(idle);
    idle_bytes_ -= allocation.capacity;
    return allocation;
  }
  return std::nullopt;
}

/// Rather than create a buffer.
std::vector<CommandPtr> MemoryPool::worth_waiting_for(const Request& request) {
  if (released_bytes_ > std::max(peak_, released_bytes_allowed)) {
    released_bytes_ = 0;
    return std::exchange(on_released_, {});
  }
  std::vector<CommandPtr> commands;
  const auto first = idle_.lower_bound(request.shelf);
  const auto end = end_of_fitting(request);
  if (first == end || idle_bytes_ <= room_for_idle(request)) return commands;
  const auto oldest = std::ranges::min_element(first, end, {}, [](const auto& idle) { return idle.second.since; });
  oldest->second.allocation.history.append_to(commands);
  if (std::ranges::any_of(commands, [&](const CommandPtr& command) { return command->is_on(request.queue); }))
    return commands;
  // Other queues' work is waited for only if it has run ahead.
  std::size_t busy_bytes = 0;
  for (const auto& [shelf, idle] : idle_) {
    if (!idle.allocation.history.is_out_of_the_way(request.queue)) busy_bytes += idle.allocation.capacity;
  }
  if (busy_bytes <= peak_) commands.clear();
  return commands;
}

Allocation MemoryPool::create(const Request& request) {
  const auto [holds_tile_states, capacity] = request.shelf;
  shrink_to(room_for_idle(request), &request.queue);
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
  return {.buffer = cl::Buffer(buffer), .capacity = capacity, .holds_tile_states = holds_tile_states};
}

Allocation MemoryPool::lend(Allocation allocation, const Request& request) {
  allocation.needed = request.needed;
  lent_bytes_ += allocation.capacity;
  needed_bytes_ += allocation.needed;
  peak_ = std::max(peak_, needed_bytes_);
  return allocation;
}

void MemoryPool::take_back(const Allocation& allocation) {
  lent_bytes_ -= allocation.capacity;
  needed_bytes_ -= allocation.needed;
}

void MemoryPool::give_back(Allocation allocation) {
  const std::scoped_lock lock(mutex_);
  take_back(allocation);
  const std::size_t capacity = allocation.capacity;
  const std::size_t room = std::min(limit_, excess(peaks_held * peak_, lent_bytes_));
  if (capacity > room) return let_go(allocation);
  shrink_to(room - capacity);
  const Shelf shelf{allocation.holds_tile_states, capacity};
  idle_.emplace(shelf, Idle{std::move(allocation), ++clock_});
  idle_bytes_ += capacity;
}

void MemoryPool::write_off(const Allocation& allocation) {
  const std::scoped_lock lock(mutex_);
  take_back(allocation);
  let_go(allocation);
}

void MemoryPool::let_go(const Allocation& allocation) {
  const std::size_t before = on_released_.size();
  allocation.history.append_to(on_released_);
  // A command takes memory too.
  if (on_released_.size() > before) released_bytes_ += std::max(allocation.capacity, released_bytes_allowed / 1024);
}

void MemoryPool::shrink_to(std::size_t bytes, const Queue* queue) {
  if (idle_bytes_ <= bytes) return;
  has_overflowed_ = true;
  std::vector<std::tuple<bool, std::uint64_t, Shelves::iterator>> in_turn;
  for (auto idle = idle_.begin(); idle != idle_.end(); ++idle) {
    const bool is_busy = queue != nullptr && !idle->second.allocation.history.is_out_of_the_way(*queue);
    in_turn.emplace_back(is_busy, idle->second.since, idle);
  }
  std::ranges::sort(in_turn, {}, [](const auto& each) { return std::pair(std::get<0>(each), std::get<1>(each)); });
  for (const auto& [is_busy, since, idle] : in_turn) {
    if (idle_bytes_ <= bytes) break;
    let_go(idle->second.allocation);
    idle_bytes_ -= idle->second.allocation.capacity;
    idle_.erase(idle);
  }
}

void MemoryPool::trim() {
  const std::scoped_lock lock(mutex_);
  shrink_to(0);
  peak_ = needed_bytes_;
  has_overflowed_ = false;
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
