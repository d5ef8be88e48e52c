// The root buffers that the user holds, and may wrap at any time. Each has one history, however often it is wrapped.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/ordering/history.hpp"

namespace clsplice::detail {

class ContextState;
class Storage;

class UserBuffers {
 public:
  /// The buffer's storage; a new one takes over the commands that an earlier one left in flight.
  std::shared_ptr<Storage> storage_of(ContextState& state, cl_mem root);
  /// For a buffer of the pool's that is handed out.
  void add(cl_mem root, std::weak_ptr<Storage> storage);
  /// For a storage that is being destroyed.
  void retire(cl_mem root, History history);
  /// Returns whether nothing is left.
  bool forget_ended();

 private:
  struct Entry {
    std::weak_ptr<Storage> storage;
    bool is_retired = false;
    History history;  // Once retired. While a command is in flight, the driver cannot reuse the buffer's handle.
  };

  void sweep();

  std::mutex mutex_;
  std::map<cl_mem, Entry> entries_;
  std::size_t next_sweep_ = 0;
};

}  // namespace clsplice::detail
