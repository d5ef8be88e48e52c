#include "runtime/launch/scratch_memory.hpp"

#include <algorithm>
#include <numeric>

namespace clsplice::detail {

ScratchMemory::Plan ScratchMemory::plan(const CommandList& list) {
  const auto& requests = list.scratch_;
  if (requests.empty()) return {};
  Plan plan{{}, std::vector<std::size_t>(requests.size(), SIZE_MAX)};
  std::vector<std::size_t> in_turn(requests.size());
  std::iota(in_turn.begin(), in_turn.end(), 0);
  std::ranges::sort(in_turn, {}, [&](std::size_t index) { return requests[index].first; });
  std::vector<std::size_t> last_uses;
  for (const std::size_t index : in_turn) {
    const auto [bytes, first, last] = requests[index];
    if (bytes == 0 || first > last) continue;
    // Of the buffers that are free by now, the one that must grow least, then the smallest.
    const auto cost = [&, needed = bytes](std::size_t size) {
      return std::pair(needed - std::min(needed, size), size);
    };
    std::size_t best = SIZE_MAX;
    for (std::size_t buffer = 0; buffer < last_uses.size(); ++buffer) {
      if (last_uses[buffer] < first && (best == SIZE_MAX || cost(plan.sizes[buffer]) < cost(plan.sizes[best])))
        best = buffer;
    }
    if (best == SIZE_MAX) {
      best = last_uses.size();
      last_uses.emplace_back();
      plan.sizes.emplace_back();
    }
    plan.sizes[best] = std::max(plan.sizes[best], bytes);
    plan.buffer_of[index] = best;
    last_uses[best] = last;
  }
  return plan;
}

ScratchMemory::ScratchMemory(const CommandList& list) : ScratchMemory(list, plan(list)) {
  pooled_.reserve(plan_.sizes.size() + std::min<std::size_t>(list.epochs_, 1));
  for (const std::size_t bytes : plan_.sizes) take(bytes, /*for_tile_states=*/false);
  if (list.epochs_ > 0) take(list.state_words_ * sizeof(cl_ulong), /*for_tile_states=*/true);
}

std::size_t ScratchMemory::draw_epochs() {
  if (list_.epochs_ == 0) return 0;
  earlier_epochs_ = pooled_.empty() ? 0 : std::exchange(pooled_.back().epoch, 0);
  if (earlier_epochs_ + list_.epochs_ > last_epoch) earlier_epochs_ = 0;
  const std::size_t words = pooled_.empty() ? list_.state_words_ : pooled_.back().capacity / sizeof(cl_ulong);
  return words_to_clear_ = earlier_epochs_ == 0 ? words : 0;
}

ScratchMemory::~ScratchMemory() {
  for (Allocation& allocation : pooled_) list_.state_.pool.give_back(std::move(allocation));
}

void ScratchMemory::take(std::size_t bytes, bool for_tile_states) {
  if (list_.allocator_) {
    given_.push_back(allocate(list_.state_, list_.queue_, dtype_of<cl_uchar>(), bytes, list_.allocator_));
    view_of(given_.back()).require_available();
  } else {
    pooled_.push_back(list_.state_.pool.take(bytes, *list_.queue_, for_tile_states));
  }
}

cl_mem ScratchMemory::buffer(std::size_t index) const {
  if (index == SIZE_MAX) return nullptr;
  return pooled_.empty() ? view_of(given_[index]).buffer() : pooled_[index].buffer();
}

KernelArgument ScratchMemory::resolve(const KernelArgument& argument) const {
  switch (argument.kind()) {
    case KernelArgument::scratch:
      return KernelArgument::of(buffer(plan_.buffer_of[argument.number()]));
    case KernelArgument::tile_states:
      return KernelArgument::of(buffer(plan_.sizes.size()));
    case KernelArgument::epoch:
      return KernelArgument::of(cl_ulong{earlier_epochs_ + argument.number() + 1});
    default:
      return argument;
  }
}

void ScratchMemory::confirm_epochs(bool clearing_is_sure) {
  if (list_.epochs_ == 0 || pooled_.empty() || (words_to_clear_ > 0 && !clearing_is_sure)) return;
  pooled_.back().epoch = earlier_epochs_ + list_.epochs_;
  pooled_.back().is_newly_cleared = words_to_clear_ > 0;
}

}  // namespace clsplice::detail
