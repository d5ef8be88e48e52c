#include "runtime/memory/parallel_staging.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <future>
#include <thread>

#include "runtime/launch/profiler.hpp"
#include "runtime/memory/pinned_staging.hpp"

namespace clsplice::detail {
namespace {

constexpr std::size_t most_copiers = 8;

struct StagedTransfer {
  cl_command_queue queue;
  const ArrayView& view;
  Access access;
  std::byte* host;
  std::atomic<std::size_t> next_piece = 0;
};

/// A piece of pinned memory, and its way over the bus.
class Stage {
 public:
  Stage(StagedTransfer& transfer, std::byte* memory) : transfer_(transfer), memory_(memory) {}
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  /// After a failure, the device may still be using the memory.
  ~Stage() {
    if (moving_() != nullptr) clWaitForEvents(1, &moving_());
  }

  /// Ends the piece that it has, and begins the next. Returns whether there was one.
  bool advance() {
    finish();
    const ArrayView& view = transfer_.view;
    begin_ = transfer_.next_piece++ * staged_piece_bytes;
    if (begin_ >= view.size_bytes()) return false;
    bytes_ = std::min(staged_piece_bytes, view.size_bytes() - begin_);
    const auto send = [&](auto function, const char* call) {
      check(function(transfer_.queue, view.buffer(), CL_FALSE, view.offset_bytes() + begin_, bytes_, memory_, 0,
                     nullptr, &moving_()),
            call);
    };
    if (transfer_.access == Access::write) {
      std::memcpy(memory_, transfer_.host + begin_, bytes_);
      send(CLSPLICE_NAMED(clEnqueueWriteBuffer));
    } else {
      send(CLSPLICE_NAMED(clEnqueueReadBuffer));
    }
    check(clFlush(transfer_.queue), "clFlush");
    return true;
  }

  void finish() {
    if (moving_() == nullptr) return;
    await(moving_);
    moving_ = cl::Event();
    if (transfer_.access == Access::read) std::memcpy(transfer_.host + begin_, memory_, bytes_);
  }

 private:
  StagedTransfer& transfer_;
  std::byte* memory_;
  std::size_t begin_ = 0;
  std::size_t bytes_ = 0;
  cl::Event moving_;
};

/// One piece is on the bus while the thread copies the other.
void copy_pieces(StagedTransfer& transfer, std::byte* memory) {
  Stage one(transfer, memory);
  Stage other(transfer, memory + staged_piece_bytes);
  while (one.advance() && other.advance()) {
  }
  one.finish();
  other.finish();
}

}  // namespace

/// A profile is to show the transfer as one command.
bool is_worth_staging(const CommandList& commands, const Array& array) {
  return array.size_bytes() >= least_staged_bytes && commands.device().has(Quirk::stages_on_one_thread) &&
         !Profiler::is_running();
}

void stage_in_parallel(CommandList& commands, const Array& array, Access access, void* host) {
  const std::size_t copiers = std::clamp<std::size_t>(
      std::thread::hardware_concurrency(), 1, std::min(most_copiers, array.size_bytes() / (2 * staged_piece_bytes)));
  const auto staging = PinnedStaging::of(commands.state(), *commands.queue());
  const std::shared_ptr<const Pinned> pinned = staging->take(copiers * 2 * staged_piece_bytes);
  commands.use(array, access);
  commands.submit_around([&] {
    StagedTransfer transfer{staging->queue()(), view_of(array), access, static_cast<std::byte*>(host)};
    std::vector<std::future<void>> helpers;
    for (std::size_t copier = 1; copier < copiers; ++copier)
      helpers.push_back(std::async(std::launch::async | std::launch::deferred, copy_pieces, std::ref(transfer),
                                   pinned->data() + copier * 2 * staged_piece_bytes));
    copy_pieces(transfer, pinned->data());
    for (std::future<void>& helper : helpers) helper.get();
  });
}

}  // namespace clsplice::detail
