#include "runtime/context/tunings.hpp"

#include "core/files.hpp"

namespace clsplice::detail {

Tunings::Tunings(const Settings& settings, LoadTuning load)
    : settings_(settings),
      load_(load),
      directory_(anchored(users_folder("CLSPLICE_TUNING_DIR", "XDG_CONFIG_HOME", ".config"))) {}

void Tunings::set_directory(const std::filesystem::path& directory) {
  const std::scoped_lock lock(mutex_);
  directory_ = anchored(directory);
  found_.clear();
  ++generation_;
}

FoundTuning Tunings::find(const Target& target) const {
  const std::pair key{target.device.id, target.strategy};
  std::unique_lock lock(mutex_);
  if (const auto known = found_.find(key); known != found_.end()) return known->second;
  FoundTuning found = found_[key] = directory_.empty() ? FoundTuning() : load_(directory_, target);
  lock.unlock();
  if (found.file.is_used) settings_.log("{} is tuned by {}", target.device.name, found.file.path.string());
  if (!found.file.complaint.empty()) settings_.log("a tuning file is ignored: {}", found.file.complaint);
  return found;
}

void Tunings::take_after(const Tunings& other) {
  const std::scoped_lock lock(mutex_, other.mutex_);
  directory_ = other.directory_;
  found_ = other.found_;
  ++generation_;
}

void Tunings::impose(const Target& target, FoundTuning found) {
  const std::scoped_lock lock(mutex_);
  found_[{target.device.id, target.strategy}] = std::move(found);
  ++generation_;
}

}  // namespace clsplice::detail
