// The memory behind arrays, and an array's view of it.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "clsplice/array.hpp"
#include "runtime/context/context_state.hpp"

namespace clsplice::detail {

struct ArrayView;
class CommandList;

/// A root buffer. All arrays within it, through sub-buffers too, share this object and so its history.
class Storage : public std::enable_shared_from_this<Storage> {
 public:
  Storage(std::shared_ptr<ContextState> state, Allocation allocation, bool is_exposed)
      : state_(std::move(state)), allocation_(std::move(allocation)), is_exposed_(is_exposed) {}
  /// Of a CommandList's scratch array, which has no buffer of its own.
  Storage(std::shared_ptr<ContextState> state, const CommandList& list, std::size_t scratch_request)
      : state_(std::move(state)), list_(&list), scratch_request_(scratch_request) {}
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  /// Keeps the buffer out of the pool from now on: the user may use it in ways that its history does not show.
  void expose();

  ContextState& state() const { return *state_; }
  History& history() { return allocation_.history; }
  /// Null unless it is scratch.
  const CommandList* list() const { return list_; }
  std::size_t scratch_request() const { return scratch_request_; }

 private:
  friend class Loan;
  friend struct ArrayView;

  std::shared_ptr<ContextState> state_;
  Allocation allocation_;
  const CommandList* list_ = nullptr;
  std::size_t scratch_request_ = 0;
  std::atomic<bool> is_exposed_ = false;
  std::atomic<bool> has_loans_ = false;
  std::vector<const ArrayView*> loans_;  // The context's ordering mutex guards them.
};

struct ArrayView {
  std::shared_ptr<Storage> storage{};
  cl::Buffer buffer{};     ///< The root, or a sub-buffer of it.
  std::size_t origin = 0;  ///< Of `buffer` in the root, in bytes.
  std::size_t offset = 0;  ///< In `buffer`, in elements.
  std::size_t size = 0;    ///< Of a counted view, its capacity.
  std::vector<std::size_t> shape{};
  DType dtype{};
  QueuePtr queue{};
  bool is_whole = false;  ///< No other array can use any other part of the root.
  Array count{};          ///< Null unless the view is counted.
  Array filled{};         ///< For a partition's rejected elements, how many they are.

  std::size_t offset_bytes() const { return offset * dtype.size(); }
  std::size_t size_bytes() const { return size * dtype.size(); }
  std::size_t start_in_root() const { return origin + offset_bytes(); }
  bool overlaps(const ArrayView& other) const;
  /// Whether both are the same bytes, as the same type.
  bool coincides(const ArrayView& other) const;
  /// @throws ArgumentError if it overlaps a Loan.
  void require_available() const;
};

/// While it lives, a broadcast has the view's memory, and any other use of that is refused.
class Loan {
 public:
  /// `view` must outlive it.
  explicit Loan(const ArrayView& view);
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan();

 private:
  const ArrayView& view_;
};

/// For what needs a length on the host. `what` is the array's part in that: "an array to reshape".
[[noreturn]] void refuse_counted(std::string_view what);
/// `view_of`, for such a use.
const ArrayView& uncounted_view_of(const Array& array, std::string_view what);
/// The array with that count in place of its own; if that is null, with all its capacity.
Array with_count(const Array& array, const Array& count);

/// The queue that a call names, else that of `array`. @throws ArgumentError if it is of another context.
QueuePtr choose_queue(const cl::CommandQueue& named, const ArrayView& array);

/// @throws ArgumentError if that overflows.
std::size_t checked_bytes(const DType& dtype, std::size_t size);

/// From the allocator if there is one, else from the pool.
Array allocate(ContextState& state, const QueuePtr& queue, const DType& dtype, std::size_t size,
               const Allocator& allocator);

/// The same memory, as another type of the same size.
Array retyped(const Array& array, const DType& dtype);

/// That many of its elements from `first` on, whatever its shape.
Array flat_slice(const Array& array, std::size_t first, std::size_t count);

/// All of a user's buffer, or its first `size` elements.
Array adopt(ContextState& state, const QueuePtr& queue, const DType& dtype, const cl::Buffer& buffer,
            std::optional<std::size_t> size);

}  // namespace clsplice::detail
