// A device array's broadcast. While one piece is on the network, others are on their way from or to the devices.
#pragma once

#include <array>
#include <optional>

#include "mpi/ranks.hpp"
#include "mpi/transfer.hpp"
#include "runtime/memory/pinned_staging.hpp"

namespace clsplice::detail {

class Pipeline : public Transfer {
 public:
  static constexpr std::size_t piece_bytes = 4 << 20;

  /// Sends nothing yet.
  Pipeline(const Ranks& ranks, const Array& array, const cl::CommandQueue& queue, const WaitList& wait_for, int root);

  /// Needed if other collectives may come before the end, since pieces are posted at different times on each rank.
  void use_own_communicator();

  bool advance() override;
  void conclude() override;

 private:
  struct Slot {
    std::byte* memory = nullptr;
    bool is_mapped = false;
    cl::Event event{};  ///< Of its latest command.
    MPI_Request request = MPI_REQUEST_NULL;
  };

  Slot& slot_of(std::size_t piece) { return slots_[piece % slots_.size()]; }
  std::size_t size_of(std::size_t piece) const {
    return std::min(piece_bytes, view_.size_bytes() - piece * piece_bytes);
  }
  bool note(cl_int status);
  bool has_ended(const cl::Event& event);
  void open(std::size_t piece);
  void close(std::size_t piece);

  Ranks ranks_;
  std::shared_ptr<const Communicator> own_;
  MPI_Comm comm_;
  int root_;
  bool is_root_;
  ArrayView view_;
  QueuePtr queue_;
  std::shared_ptr<const PinnedStaging> staging_;
  bool maps_;  // The array is in host memory anyway.
  std::vector<CommandPtr> earlier_;
  std::optional<Loan> loan_;
  std::shared_ptr<const Pinned> pinned_;
  std::array<Slot, 4> slots_;
  std::size_t pieces_;
  // How many pieces have reached each stage.
  std::size_t opened_ = 0, posted_ = 0, closed_ = 0, retired_ = 0;
  cl_int status_ = CL_SUCCESS;
  std::optional<MPI_Request> verdict_;
  std::array<int, 2> first_failure_{};  // A rank, and its status.
};

}  // namespace clsplice::detail
