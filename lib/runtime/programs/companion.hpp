// An object that only some calls need.
#pragma once

#include <memory>
#include <mutex>

namespace clsplice::detail {

/// Made by the first call of `get` that succeeds. `T` may be incomplete elsewhere.
template <class T>
class Companion {
 public:
  template <class... Args>
  const T& get(const Args&... args) const {
    const std::scoped_lock lock(mutex_);
    if (!made_) made_ = std::make_shared<const T>(args...);
    return *made_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const T> made_;
};

}  // namespace clsplice::detail
