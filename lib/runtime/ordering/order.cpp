#include "runtime/ordering/order.hpp"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <system_error>
#include <thread>

#include "clsplice/error.hpp"
#include "runtime/context/process.hpp"

namespace clsplice::detail {
namespace {

class Orders {
 public:
  static Orders& instance() {
    static auto& only = *new Orders;  // Outlives users' static objects.
    return only;
  }

  std::shared_ptr<Order> take(cl_context context, Quirks quirks, bool is_shared) {
    std::unique_lock lock(mutex_);
    auto kept = is_shared ? std::ranges::find(kept_, context, &Kept::shared_by) : kept_.end();
    if (kept == kept_.end()) {
      kept = kept_.insert(
          kept, {cl::Context(context, true), is_shared ? context : nullptr, std::make_shared<Order>(quirks), 0});
    }
    ++kept->users;
    lock.unlock();
    return {kept->order.get(), [this, kept](Order*) { give_back(*kept); }};
  }

  std::vector<std::shared_ptr<Order>> all() {
    std::unique_lock lock(mutex_);
    if (is_exiting()) {
      changed_.notify_all();
      changed_.wait_for(lock, longest_standstill, [&] { return !is_watching_; });
    }
    std::vector<std::shared_ptr<Order>> orders;
    for (const Kept& kept : kept_) orders.push_back(kept.order);
    return orders;
  }

 private:
  struct Kept {
    cl::Context context;  // Else another could get its address.
    cl_context shared_by;
    std::shared_ptr<Order> order;
    std::size_t users;
  };

  static bool is_finished(Order& order) try {
    const std::scoped_lock lock(order.mutex);
    return order.backlog.forget_ended() && order.user_events.forget_ended() && order.user_buffers.forget_ended();
  } catch (const DeviceError&) {
    return true;
  }

  /// Returns whether any is left that has no user.
  bool sweep(std::unique_lock<std::mutex>& lock) {
    std::list<Kept> finished;
    for (auto next = kept_.begin(); next != kept_.end();) {
      const auto kept = next++;
      if (kept->users == 0 && is_finished(*kept->order)) finished.splice(finished.end(), kept_, kept);
    }
    lock.unlock();
    finished.clear();
    lock.lock();
    return std::ranges::count(kept_, 0U, &Kept::users) != 0;
  }

  void give_back(Kept& kept) {
    std::unique_lock lock(mutex_);
    --kept.users;
    if (!sweep(lock) || is_watching_ || is_exiting()) return;
    try {
      std::thread(&Orders::watch, this).detach();
      is_watching_ = true;
    } catch (const std::system_error&) {  // The next state to go sweeps again.
    }
  }

  // Not by callbacks: a failed command may get none, and they would release a queue on the driver's own thread.
  void watch() {
    std::unique_lock lock(mutex_);
    while (!changed_.wait_for(lock, std::chrono::milliseconds(50), is_exiting) && sweep(lock)) {
    }
    is_watching_ = false;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Kept> kept_;
  bool is_watching_ = false;
};

}  // namespace

std::shared_ptr<Order> Order::of(cl_context context, Quirks quirks, bool is_shared) {
  watch_process(quirks);
  return Orders::instance().take(context, quirks, is_shared);
}

std::vector<std::shared_ptr<Order>> Order::all() { return Orders::instance().all(); }

}  // namespace clsplice::detail
