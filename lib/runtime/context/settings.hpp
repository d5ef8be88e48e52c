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

namespace clsplice::detail {

class Settings {
 public:
  /// @throws ArgumentError for a variable with a wrong value.
  Settings();

  std::optional<Strategy> forced_strategy() const;
  void force_strategy(std::optional<Strategy> strategy);

  std::filesystem::path dump_dir() const;
  void set_dump_dir(const std::filesystem::path& directory);

  DiskCache disk_cache() const;
  void set_disk_cache(DiskCache cache);

  bool is_recording() const { return is_recording_; }
  std::filesystem::path record_path() const;
  void set_record_path(const std::filesystem::path& manifest);

  void set_log(LogSink sink);
  bool is_logging() const { return is_logging_; }
  template <class... Args>
  void log(fmt::format_string<Args...> line, Args&&... args) const {
    if (is_logging_) write_to_log(fmt::format(line, std::forward<Args>(args)...));
  }

 private:
  void write_to_log(std::string_view line) const;

  mutable std::mutex mutex_;
  std::optional<Strategy> forced_strategy_;
  std::filesystem::path dump_dir_;
  DiskCache disk_cache_;
  std::filesystem::path record_path_;
  LogSink log_;
  std::atomic<bool> is_recording_ = false;
  std::atomic<bool> is_logging_ = false;
};

}  // namespace clsplice::detail
