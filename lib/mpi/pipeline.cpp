#include "mpi/pipeline.hpp"

#include <climits>

#include "core/types.hpp"
#include "mpi/duplicates.hpp"

namespace clsplice::detail {

Pipeline::Pipeline(const Ranks& ranks, const Array& array, const cl::CommandQueue& queue, const WaitList& wait_for,
                   int root)
    : ranks_(ranks),
      comm_(ranks.comm()),
      root_(root),
      is_root_(std::cmp_equal(ranks.own(), root)),
      view_(uncounted_view_of(array, "an array to broadcast")),
      queue_(choose_queue(queue, view_)),
      staging_(PinnedStaging::of(view_.storage->state(), *queue_)),
      pieces_(ceil_div(view_.size_bytes(), piece_bytes)) {
  const Target target = view_.storage->state().target_for(queue_->device);
  // OpenCL lets no command use any part of a buffer while some of it is mapped, and the loan covers only the view.
  maps_ = target.device.is_cpu && target.strategy == Strategy::cpu && view_.is_whole;
  WaitList events = array.dependencies(is_root_ ? Access::read : Access::write);
  events.insert(events.end(), wait_for.begin(), wait_for.end());
  for (const cl::Event& event : events) {
    if (event() == nullptr) continue;
    CommandPtr command = inspect_event(event, queue_->context());
    if (command->is_pending("an event in wait_for")) earlier_.push_back(std::move(command));
  }
  pinned_ = staging_->take(std::min(slots_.size() * piece_bytes, view_.size_bytes()));
  loan_.emplace(view_);
}

void Pipeline::use_own_communicator() {
  own_ = borrow_duplicate(comm_);
  comm_ = own_->handle;
}

/// After a failure the pieces still travel, though no longer to the array, so that no other rank is left waiting.
bool Pipeline::note(cl_int status) {
  if (status < CL_SUCCESS && status_ == CL_SUCCESS) status_ = status;
  return status <= CL_SUCCESS;
}

bool Pipeline::has_ended(const cl::Event& event) {
  cl_int status = CL_COMPLETE;
  if (event() != nullptr)
    note(clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
  return note(status);
}

void Pipeline::open(std::size_t piece) {
  Slot& slot = slot_of(piece) = {.memory = pinned_->data() + piece % slots_.size() * piece_bytes};
  if (status_ != CL_SUCCESS) return;
  cl_command_queue queue = staging_->queue()();
  const std::size_t at = view_.offset_bytes() + piece * piece_bytes;
  if (maps_) {
    cl_int status = CL_SUCCESS;
    void* mapped = clEnqueueMapBuffer(queue, view_.buffer(), CL_FALSE, is_root_ ? CL_MAP_READ : CL_MAP_WRITE, at,
                                      size_of(piece), 0, nullptr, &slot.event(), &status);
    note(status);
    slot.is_mapped = status == CL_SUCCESS;
    if (slot.is_mapped) slot.memory = static_cast<std::byte*>(mapped);
  } else if (is_root_) {
    note(clEnqueueReadBuffer(queue, view_.buffer(), CL_FALSE, at, size_of(piece), slot.memory, 0, nullptr,
                             &slot.event()));
  }
  clFlush(queue);
}

void Pipeline::close(std::size_t piece) {
  Slot& slot = slot_of(piece);
  slot.event = cl::Event();
  cl_command_queue queue = staging_->queue()();
  if (slot.is_mapped) {
    note(clEnqueueUnmapMemObject(queue, view_.buffer(), slot.memory, 0, nullptr, &slot.event()));
  } else if (!is_root_ && status_ == CL_SUCCESS) {
    note(clEnqueueWriteBuffer(queue, view_.buffer(), CL_FALSE, view_.offset_bytes() + piece * piece_bytes,
                              size_of(piece), slot.memory, 0, nullptr, &slot.event()));
  }
  clFlush(queue);
}

bool Pipeline::advance() {
  if (verdict_) return is_done(*verdict_);
  // The host waits for these, since PoCL hangs if a command is made to wait for one that has failed.
  std::erase_if(earlier_, [&](const CommandPtr& command) { return has_ended(command->event()); });
  if (!earlier_.empty()) return false;

  while (opened_ < std::min(pieces_, retired_ + slots_.size())) open(opened_++);
  for (; posted_ < opened_ && has_ended(slot_of(posted_).event); ++posted_) {
    Slot& slot = slot_of(posted_);
    CLSPLICE_MPI(MPI_Ibcast, slot.memory, static_cast<int>(size_of(posted_)), MPI_BYTE, root_, comm_, &slot.request);
  }
  while (closed_ < posted_ && is_done(slot_of(closed_).request)) close(closed_++);
  while (retired_ < closed_ && has_ended(slot_of(retired_).event)) ++retired_;
  if (retired_ < pieces_) return false;

  first_failure_ = {status_ != CL_SUCCESS ? static_cast<int>(ranks_.own()) : INT_MAX, status_};
  CLSPLICE_MPI(MPI_Iallreduce, MPI_IN_PLACE, first_failure_.data(), 1, MPI_2INT, MPI_MINLOC, comm_,
               &verdict_.emplace());
  return false;
}

void Pipeline::conclude() {
  loan_.reset();
  own_.reset();
  if (const auto [rank, status] = first_failure_; rank != INT_MAX) {
    throw DeviceError("mpi::broadcast", status,
                      fmt::format("rank {}: a transfer failed, or a command before it", rank));
  }
}

}  // namespace clsplice::detail
