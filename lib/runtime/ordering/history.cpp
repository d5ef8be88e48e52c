#include "runtime/ordering/history.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

namespace clsplice::detail {
namespace {

// A read that has failed did the memory no harm, and is dropped. A write that has failed stays.
bool has_ended(const CommandPtr& command) { return command->status() <= CL_COMPLETE; }
bool has_completed(const CommandPtr& command) { return command->status() == CL_COMPLETE; }

/// `std::erase_if` would leave null commands behind if asking for a status threw.
void sweep(std::vector<CommandPtr>& commands, bool (*is_over)(const CommandPtr&)) {
  commands.erase(std::partition(commands.begin(), commands.end(), std::not_fn(is_over)), commands.end());
}

}  // namespace

void History::collect(Access access, std::vector<CommandPtr>& commands, const Queue* next) {
  const std::size_t before = commands.size();
  for (const CommandPtr& write : writes_) {
    if ((next != nullptr && write->can_be_checked_late(*next)) || write->is_pending(earlier_write))
      commands.push_back(write);
  }
  if (commands.size() == before) writes_.clear();
  if (access == Access::read) return;
  for (const CommandPtr& read : reads_) {
    if (!(next != nullptr && read->precedes_all_on(*next)) && !has_ended(read)) commands.push_back(read);
  }
}

void History::note_ordered(const CommandPtr& command, const Queue& queue, Access access) {
  if (access == Access::write) {
    reads_.clear();
    writes_.clear();
  } else {
    std::erase_if(reads_, [&](const CommandPtr& read) { return read->precedes_all_on(queue); });
  }
  note(command, access);
}

void History::note(const CommandPtr& command, Access access) {
  std::vector<CommandPtr>& commands = access == Access::write ? writes_ : reads_;
  // Only before growing, so that a long backlog is not swept every time.
  if (commands.size() == commands.capacity()) sweep(commands, access == Access::write ? has_completed : has_ended);
  commands.push_back(command);
}

void History::append_to(std::vector<CommandPtr>& commands) const {
  for (const std::vector<CommandPtr>* own : {&writes_, &reads_})
    std::ranges::copy_if(*own, std::back_inserter(commands), std::not_fn(&Command::is_known_to_have_ended));
}

bool History::forget_ended() {
  sweep(writes_, has_ended);
  sweep(reads_, has_ended);
  return writes_.empty() && reads_.empty();
}

bool History::is_out_of_the_way(const Queue& queue) const {
  const auto is_harmless = [&](const CommandPtr& command) {
    return command->precedes_all_on(queue) || has_ended(command);
  };
  return std::ranges::all_of(writes_, is_harmless) && std::ranges::all_of(reads_, is_harmless);
}

bool History::has_failed_write() const {
  return std::ranges::any_of(writes_, [](const CommandPtr& write) { return write->status() < CL_COMPLETE; });
}

void History::hand_over() {
  reads_.insert(reads_.end(), writes_.begin(), writes_.end());
  writes_.clear();
}

}  // namespace clsplice::detail
