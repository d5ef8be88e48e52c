#include "runtime/context/settings.hpp"

#include <cstdio>

#include "core/device_facts.hpp"
#include "core/files.hpp"

namespace clsplice::detail {

Settings::Settings() : dump_dir_(environment("CLSPLICE_DUMP_DIR")), disk_cache_(DiskCache::from_environment()) {
  set_record_path(environment("CLSPLICE_RECORD"));
  if (const std::string strategy = environment("CLSPLICE_STRATEGY"); !strategy.empty()) {
    forced_strategy_ = parse_strategy(strategy);
  }
  if (const std::string log = environment("CLSPLICE_LOG"); !log.empty() && log != "0") {
    set_log([](std::string_view line) { std::fputs(fmt::format("clsplice: {}\n", line).c_str(), stderr); });
  }
}

std::optional<Strategy> Settings::forced_strategy() const {
  const std::scoped_lock lock(mutex_);
  return forced_strategy_;
}

void Settings::force_strategy(std::optional<Strategy> strategy) {
  const std::scoped_lock lock(mutex_);
  forced_strategy_ = strategy;
}

std::filesystem::path Settings::dump_dir() const {
  const std::scoped_lock lock(mutex_);
  return dump_dir_;
}

void Settings::set_dump_dir(const std::filesystem::path& directory) {
  const std::scoped_lock lock(mutex_);
  dump_dir_ = directory;
}

DiskCache Settings::disk_cache() const {
  const std::scoped_lock lock(mutex_);
  return disk_cache_;
}

void Settings::set_disk_cache(DiskCache cache) {
  const std::scoped_lock lock(mutex_);
  disk_cache_ = std::move(cache);
}

std::filesystem::path Settings::record_path() const {
  const std::scoped_lock lock(mutex_);
  return record_path_;
}

void Settings::set_record_path(const std::filesystem::path& manifest) {
  const std::scoped_lock lock(mutex_);
  record_path_ = anchored(manifest);
  is_recording_ = !manifest.empty();
}

void Settings::set_log(LogSink sink) {
  const std::scoped_lock lock(mutex_);
  log_ = std::move(sink);
  is_logging_ = log_ != nullptr;
}

void Settings::write_to_log(std::string_view line) const {
  std::unique_lock lock(mutex_);
  const LogSink sink = log_;
  lock.unlock();  // The sink may call the library.
  if (sink) sink(line);
}

}  // namespace clsplice::detail
