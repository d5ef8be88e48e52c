// What a call does, as data. An algorithm appends its commands to a list, and so can be a step of any other.
// Until the list is submitted, no lock is held, no scratch memory is taken, and the driver hears of no command.
#pragma once

#include <array>
#include <concepts>
#include <functional>
#include <memory_resource>
#include <span>
#include <variant>
#include <vector>

#include "runtime/memory/storage.hpp"

namespace clsplice::detail {

/// As a kernel's argument, the buffer and then the offset; -1 for a null array. A plain Array is the buffer alone.
struct WithOffset {
  const Array& array;
};

/// The buffer, or if it is scratch memory, the promise of one.
KernelArgument buffer_argument(const Array& array);

/// For a call that has none.
const Call& no_settings();

/// Each command runs after the one before.
class CommandList {
 public:
  /// A stretch of the list's arguments.
  struct Arguments {
    std::size_t begin = 0;
    std::size_t end = 0;
  };
  struct Launch {
    const Kernel* kernel = nullptr;
    std::size_t groups = 0;
    Arguments own{};
    Arguments shared{};  ///< CLS_KERNEL_PARAMS.
  };

  /// Of the settings it uses `wait_for` and `allocator`, which must outlive it.
  template <class Settings>
  CommandList(ContextState& state, QueuePtr queue, const Settings& call)
      : state_(state), queue_(std::move(queue)), wait_for_(call.wait_for), allocator_(call.allocator) {
    uses_.reserve(8);
    arguments_.reserve(64);
  }
  /// On the queue that the call names, else on the array's.
  template <class Settings>
  CommandList(const Array& array, const Settings& call)
      : CommandList(view_of(array).storage->state(), choose_queue(call.queue, view_of(array)), call) {}
  CommandList(const CommandList&) = delete;
  CommandList& operator=(const CommandList&) = delete;

  ContextState& state() const { return state_; }
  const QueuePtr& queue() const { return queue_; }
  const DeviceFacts& device() const { return state_.facts_of(queue_->device); }

  /// Orders the list after the array's earlier uses, and keeps the array. It may be null.
  void use(const Array& array, Access access);
  /// A new array that the commands write, and that outlives the list.
  Array allocate(const DType& dtype, std::size_t size);
  /// The same, flat and as long as `input`, with its count if it has one. By default it has the input's type.
  Array allocate_like(const Array& input, const DType& dtype) {
    return with_count(allocate(dtype, input.capacity()), view_of(input).count);
  }
  Array allocate_like(const Array& input) { return allocate_like(input, input.dtype()); }
  /// An array for this list's commands alone. It gets memory when the list is submitted, and shares that with others
  /// that are used only before or after it.
  Array scratch(const DType& dtype, std::size_t size);
  /// All that submitting would ask an allocator for.
  std::size_t scratch_bytes() const;

  /// A line for the context's log, which gets it when the list is submitted.
  template <class... Args>
  void log(fmt::format_string<Args...> line, Args&&... args) {
    if (state_.settings.is_logging()) log_.push_back(fmt::format(line, std::forward<Args>(args)...));
  }

  // These use their arrays, which may be empty. Host memory must last until the commands have run.
  void zero(const Array& array) { transfer(Transfer::Kind::zero, {}, array, nullptr); }
  void copy(const Array& from, const Array& to) { transfer(Transfer::Kind::copy, from, to, nullptr); }
  void read(const Array& from, void* to) { transfer(Transfer::Kind::read, from, {}, to); }
  void write(const Array& to, const void* from) { transfer(Transfer::Kind::write, {}, to, const_cast<void*>(from)); }

  // Launcher is the way to these.
  template <class... Values>
  Arguments add_arguments(const Values&... values) {
    const std::size_t begin = arguments_.size();
    (add(values), ...);
    return {begin, arguments_.size()};
  }
  /// For as long as the list lives.
  void keep(std::shared_ptr<const void> owner) { kept_.push_back(std::move(owner)); }
  /// And until each submission has ended. It may be null.
  void keep_host_memory(std::shared_ptr<const void> owner) {
    if (owner) host_memory_.push_back(std::move(owner));
  }
  void launch(const Launch& launch);
  /// The words of `block/tile_states.cl` and an epoch, for one launch. All share one buffer. Should that need clearing,
  /// the list begins with `clear`, whose own arguments are then the buffer and its words.
  std::array<KernelArgument, 2> tile_states(std::size_t words, const Launch& clear);

  /// All of another list's commands, with what they use and keep. Its settings and its log are left out.
  void append(const CommandList& other);

  /// Returns the event that covers all commands. With none, it still covers what they would have waited for.
  /// Within `capture` it hands the commands to that, and returns a null event.
  cl::Event submit() const;
  void submit_and_wait() const;
  /// For a list with no commands: waits for its turn, and runs `work` in their place, as one call. `work` may use the
  /// arrays on a queue of its own.
  void submit_around(const std::function<void()>& work) const;

 private:
  friend class Capture;
  friend class Replay;
  friend class ScratchMemory;
  friend class Submission;

  struct Transfer {
    enum class Kind { zero, copy, read, write } kind;
    Arguments buffers;  ///< The source's and the target's.
    std::size_t from_offset, to_offset, bytes;
    void* host;
  };
  struct Use {
    Array array;
    Access access;
  };
  struct ScratchRequest {
    std::size_t bytes;
    std::size_t first = SIZE_MAX;  ///< The commands that use it lie between these two.
    std::size_t last = 0;
  };

  void add(const KernelArgument& argument) {
    arguments_.push_back(argument);
    // A step's own arguments are gone before the list is submitted.
    if (argument.kind() == KernelArgument::borrowed)
      arguments_.back() = {std::memcpy(memory_.allocate(argument.size()), argument.data(), argument.size()),
                           argument.size()};
  }
  void add(std::span<const KernelArgument> arguments) {
    for (const KernelArgument& argument : arguments) add(argument);
  }
  void add(std::integral auto number) { add(KernelArgument::of(static_cast<cl_long>(number))); }
  void add(const Array& array) { add(buffer_argument(array)); }
  void add(WithOffset located) { add_arguments(located.array, located.array ? located.array.offset() : SIZE_MAX); }
  std::span<const KernelArgument> at(Arguments range) const {
    return {arguments_.data() + range.begin, range.end - range.begin};
  }
  void transfer(Transfer::Kind kind, const Array& from, const Array& to, void* host);
  void note_scratch(Arguments range);
  void write_log() const;

  ContextState& state_;
  QueuePtr queue_;
  const WaitList& wait_for_;
  const Allocator& allocator_;
  std::array<std::byte, 8192> arena_;  // So that a small call takes nothing from the heap.
  std::pmr::monotonic_buffer_resource memory_{arena_.data(), arena_.size()};
  std::pmr::vector<Use> uses_{&memory_};
  std::pmr::vector<KernelArgument> arguments_{&memory_};
  std::pmr::vector<std::variant<Launch, Transfer>> commands_{&memory_};
  std::pmr::vector<std::shared_ptr<const void>> kept_{&memory_};
  std::pmr::vector<ScratchRequest> scratch_{&memory_};
  std::vector<std::shared_ptr<const void>> host_memory_;
  std::vector<std::string> log_;
  std::size_t state_words_ = 0;
  std::size_t epochs_ = 0;
  Launch clear_states_;
};

}  // namespace clsplice::detail
