#include "runtime/settings.hpp"

#include <cstdio>

#include "core/device_facts.hpp"

namespace clsplice::detail {

Settings::Settings() : dump_dir_(environment("CLSPLICE_DUMP_DIR")) {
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
