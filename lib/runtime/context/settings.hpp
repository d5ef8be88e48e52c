// A context's settings. They start from the environment, and a Runtime may change them on any thread.
#pragma once

#include <fmt/format.h>

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <utility>

#include "clsplice/disk_cache.hpp"
#include "clsplice/runtime.hpp"
#include "core/stalls.hpp"

namespace clsplice::detail {

class Settings {
 public:
  /// @throws ArgumentError for a variable with a wrong value.
  Settings();

  std::optional<Strategy> forced_strategy() const { return copy_of(forced_strategy_); }
  void force_strategy(std::optional<Strategy> strategy) { assign(forced_strategy_, strategy); }

  std::optional<std::size_t> sub_group_size() const { return sub_group_size_; }
  const Stalls& stalls() const { return stalls_; }

  std::filesystem::path dump_dir() const { return copy_of(dump_dir_); }
  void set_dump_dir(const std::filesystem::path& directory) { assign(dump_dir_, directory); }

  DiskCache disk_cache() const { return copy_of(disk_cache_); }
  void set_disk_cache(const DiskCache& cache) { assign(disk_cache_, cache); }

  bool is_recording() const { return is_recording_; }
  std::filesystem::path record_path() const { return copy_of(record_path_); }
  void set_record_path(const std::filesystem::path& manifest);

  void set_log(LogSink sink);
  bool is_logging() const { return is_logging_; }
  template <class... Args>
  void log(fmt::format_string<Args...> line, Args&&... args) const {
    if (!is_logging_) return;
    // A copy, since the sink may call the library.
    if (const LogSink sink = copy_of(log_)) sink(fmt::format(line, std::forward<Args>(args)...));
  }

 private:
  template <class T>
  T copy_of(const T& setting) const {
    const std::scoped_lock lock(mutex_);
    return setting;
  }
  template <class T>
  void assign(T& setting, const T& value) {
    const std::scoped_lock lock(mutex_);
    setting = value;
  }

  mutable std::mutex mutex_;
  std::optional<Strategy> forced_strategy_;
  std::optional<std::size_t> sub_group_size_;
  Stalls stalls_;
  std::filesystem::path dump_dir_;
  DiskCache disk_cache_;
  std::filesystem::path record_path_;
  LogSink log_;
  std::atomic<bool> is_recording_ = false;
  std::atomic<bool> is_logging_ = false;
};

}  // namespace clsplice::detail
