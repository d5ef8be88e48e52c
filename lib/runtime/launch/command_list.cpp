#include "runtime/launch/command_list.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "runtime/launch/submission.hpp"

namespace clsplice::detail {

KernelArgument buffer_argument(const Array& array) {
  if (!array) return KernelArgument::of(cl_mem{});
  const ArrayView& view = view_of(array);
  if (view.storage->list() == nullptr) return KernelArgument::of(view.buffer());
  return KernelArgument::promise(KernelArgument::scratch, view.storage->scratch_request());
}

const Call& no_settings() {
  static const auto& none = *new Call;  // Outlives users' static objects.
  return none;
}

void CommandList::use(const Array& array, Access access) {
  if (!array || view_of(array).storage->list() == this) return;
  const ArrayView& view = view_of(array);
  if (view.storage->list() != nullptr) throw std::logic_error("a scratch array belongs to another list");
  view.require_available();
  const auto known =
      std::ranges::find(uses_, view.buffer(), [](const Use& use) { return view_of(use.array).buffer(); });
  if (known == uses_.end()) {
    uses_.push_back({array, access});
  } else if (access == Access::write) {
    known->access = access;
  }
}

Array CommandList::allocate(const DType& dtype, std::size_t size) {
  Array array = detail::allocate(state_, queue_, dtype, size, allocator_);
  use(array, Access::write);
  return array;
}

Array CommandList::scratch(const DType& dtype, std::size_t size) {
  scratch_.push_back({checked_bytes(dtype, size)});
  return Array({.storage = std::make_shared<Storage>(state_.shared_from_this(), *this, scratch_.size() - 1),
                .size = size,
                .shape = {size},
                .dtype = dtype,
                .queue = queue_});
}

std::size_t CommandList::scratch_bytes() const {
  const std::vector<std::size_t> sizes = ScratchMemory::plan(*this).sizes;
  return std::reduce(sizes.begin(), sizes.end(), state_words_ * sizeof(cl_ulong));
}

void CommandList::note_scratch(Arguments range) {
  if (scratch_.empty()) return;
  for (const KernelArgument& argument : at(range)) {
    if (argument.kind() != KernelArgument::scratch) continue;
    ScratchRequest& request = scratch_[argument.number()];
    request.last = commands_.size();
    request.first = std::min(request.first, request.last);
  }
}

void CommandList::launch(const Launch& launch) {
  note_scratch(launch.own);
  note_scratch(launch.shared);
  commands_.emplace_back(launch);
}

void CommandList::transfer(Transfer::Kind kind, const Array& from, const Array& to, void* host) {
  use(from, Access::read);
  use(to, Access::write);
  const auto offset = [](const Array& array) { return array ? view_of(array).offset_bytes() : 0; };
  const Transfer transfer{kind,       add_arguments(from, to),         offset(from),
                          offset(to), (from ? from : to).size_bytes(), host};
  if (transfer.bytes == 0) return;
  note_scratch(transfer.buffers);
  commands_.emplace_back(transfer);
}

std::array<KernelArgument, 2> CommandList::tile_states(std::size_t words, const Launch& clear) {
  state_words_ = std::max(state_words_, words);
  clear_states_ = clear;
  return {KernelArgument::promise(KernelArgument::tile_states),
          KernelArgument::promise(KernelArgument::epoch, epochs_++)};
}

cl::Event CommandList::submit() const { return Submission(*this).run(); }

void CommandList::submit_and_wait() const { Submission(*this).run_and_wait(); }

}  // namespace clsplice::detail
