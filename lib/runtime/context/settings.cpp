#include "runtime/context/settings.hpp"

#include <cstdio>

#include "core/device_facts.hpp"
#include "core/files.hpp"

namespace clsplice::detail {

Settings::Settings()
    : sub_group_size_(parse_sub_group_size(environment("CLSPLICE_SUB_GROUP"))),
      stalls_(parse_stalls(environment("CLSPLICE_STALLS"))),
      dump_dir_(environment("CLSPLICE_DUMP_DIR")),
      disk_cache_(DiskCache::from_environment()) {
  set_record_path(environment("CLSPLICE_RECORD"));
  if (const std::string strategy = environment("CLSPLICE_STRATEGY"); !strategy.empty()) {
    forced_strategy_ = parse_strategy(strategy);
  }
  if (const std::string log = environment("CLSPLICE_LOG"); !log.empty() && log != "0") {
    set_log([](std::string_view line) { std::fputs(fmt::format("clsplice: {}\n", line).c_str(), stderr); });
  }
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

}  // namespace clsplice::detail
