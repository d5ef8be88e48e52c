// The broadcasts that are under way.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace clsplice::detail {

class Transfer {
 public:
  Transfer() = default;
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  virtual ~Transfer() = default;

  /// Does what needs no wait, and returns whether all is done.
  virtual bool advance() = 0;
  /// Once that is so: hands the data back. @throws if any rank failed.
  virtual void conclude() = 0;
};

/// A rank that waits for the others moves all of them along, since another rank may be waiting for any.
class UnderWay {
 public:
  static UnderWay& instance() {
    static auto& only = *new UnderWay;  // Outlives users' static objects.
    return only;
  }

  void add(const std::shared_ptr<Transfer>& transfer) {
    const std::scoped_lock lock(mutex_);
    if (!transfer->advance()) unfinished_.push_back(transfer);
  }

  /// Returns whether `awaited` is done.
  bool advance(Transfer* awaited = nullptr) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(unfinished_, [](const std::weak_ptr<Transfer>& each) {
      const std::shared_ptr<Transfer> transfer = each.lock();
      return !transfer || transfer->advance();
    });
    return awaited != nullptr && awaited->advance();
  }

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<Transfer>> unfinished_;
};

}  // namespace clsplice::detail
