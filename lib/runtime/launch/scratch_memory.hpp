// The memory that a list's scratch arrays and tile states get: for one submission, or for all of a graph's.
#pragma once

#include "runtime/launch/command_list.hpp"

namespace clsplice::detail {

class ScratchMemory {
 public:
  static constexpr std::size_t last_epoch = (1U << 29) - 1;  ///< A state's word has no room for more.

  struct Plan {
    std::vector<std::size_t> sizes;      ///< Of the buffers.
    std::vector<std::size_t> buffer_of;  ///< For each request; SIZE_MAX if it needs none.
  };
  static Plan plan(const CommandList& list);

  /// From the list's allocator, else from the pool, which may wait for the device.
  explicit ScratchMemory(const CommandList& list);
  ScratchMemory(const ScratchMemory&) = delete;
  ScratchMemory& operator=(const ScratchMemory&) = delete;
  ~ScratchMemory();

  /// Keeps a promise, and leaves any other argument as it is.
  KernelArgument resolve(const KernelArgument& argument) const;
  /// The commands write all of it.
  template <class Visit>
  void for_each_history(Visit visit) {
    for (Allocation& allocation : pooled_) visit(allocation.history);
    for (const Array& array : given_) visit(view_of(array).storage->history());
  }

  /// Begins each submission. Returns how many words of the tile states to clear; 0 if they hold only earlier epochs.
  std::size_t draw_epochs();
  /// Once all commands are enqueued. Without this, the next user of the tile states clears them.
  void confirm_epochs(bool clearing_is_sure);

 private:
  /// An exception from the constructor that delegates to this one still runs the destructor.
  ScratchMemory(const CommandList& list, Plan plan) : list_(list), plan_(std::move(plan)) {}
  void take(std::size_t bytes, bool for_tile_states);
  cl_mem buffer(std::size_t index) const;

  const CommandList& list_;
  Plan plan_;
  std::vector<Allocation> pooled_;  // One of these two has the plan's buffers, then that of the tile states.
  std::vector<Array> given_;
  std::size_t earlier_epochs_ = 0;
  std::size_t words_to_clear_ = 0;
};

}  // namespace clsplice::detail
