#include "runtime/launch/command_list.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "runtime/launch/capture.hpp"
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

void CommandList::append(const CommandList& other) {
  const std::size_t first_argument = arguments_.size();
  for (const KernelArgument& argument : other.arguments_) {
    const KernelArgument::Kind kind = argument.kind();
    const bool is_numbered = kind == KernelArgument::scratch || kind == KernelArgument::epoch;
    add(is_numbered ? KernelArgument::promise(
                          kind, argument.number() + (kind == KernelArgument::epoch ? epochs_ : scratch_.size()))
                    : argument);
  }
  const auto moved = [&](Arguments range) {
    return Arguments{range.begin + first_argument, range.end + first_argument};
  };
  const auto moved_launch = [&](const Launch& old) {
    return Launch{old.kernel, old.groups, moved(old.own), moved(old.shared)};
  };
  for (const ScratchRequest& request : other.scratch_) scratch_.push_back({request.bytes});
  for (const auto& command : other.commands_) {
    if (const auto* old = std::get_if<Launch>(&command)) {
      launch(moved_launch(*old));
    } else {
      Transfer transfer = std::get<Transfer>(command);
      transfer.buffers = moved(transfer.buffers);
      note_scratch(transfer.buffers);
      commands_.emplace_back(transfer);
    }
  }
  for (const auto& [array, access] : other.uses_) use(array, access);
  kept_.insert(kept_.end(), other.kept_.begin(), other.kept_.end());
  host_memory_.insert(host_memory_.end(), other.host_memory_.begin(), other.host_memory_.end());
  if (other.epochs_ > 0) clear_states_ = moved_launch(other.clear_states_);
  state_words_ = std::max(state_words_, other.state_words_);
  epochs_ += other.epochs_;
}

void CommandList::write_log() const {
  for (const std::string& line : log_) state_.settings.log("{}", line);
}

cl::Event CommandList::submit() const {
  write_log();
  if (Capture* capture = Capture::current()) {
    capture->take(*this, queue_, wait_for_);
    return {};
  }
  ScratchMemory memory(*this);
  return Submission(*this, memory, queue_, wait_for_).run();
}

void CommandList::submit_and_wait() const {
  Capture::forbid("this call");
  write_log();
  ScratchMemory memory(*this);
  Submission(*this, memory, queue_, wait_for_).run_and_wait();
}

void CommandList::submit_around(const std::function<void()>& work) const {
  Capture::forbid("this call");
  ScratchMemory memory(*this);
  Submission(*this, memory, queue_, wait_for_).run_around(work);
}

}  // namespace clsplice::detail
