// clsplice cache
#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <clsplice/error.hpp>

#include "commands.hpp"
#include "output.hpp"

namespace cli {
namespace {

using clsplice::CacheEntry;
using clsplice::DiskCache;

std::uint64_t total_bytes(const std::vector<CacheEntry>& entries) {
  std::uint64_t total = 0;
  for (const CacheEntry& entry : entries) total += entry.bytes;
  return total;
}

std::string last_used(const CacheEntry& entry) {
  const auto time = std::chrono::file_clock::to_sys(entry.last_used);
  const std::time_t seconds = std::chrono::system_clock::to_time_t(std::chrono::floor<std::chrono::seconds>(time));
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(seconds));
}

const char* state_of(const CacheEntry& entry) {
  if (entry.is_foreign) return "foreign";
  return !entry.damage.empty() ? "damaged" : entry.is_warmed ? "warmed" : "built";
}

Json to_json(const std::vector<CacheEntry>& entries) {
  Json list = Json::array();
  for (const CacheEntry& entry : entries) {
    list.push_back({{"path", entry.path.string()},
                    {"bytes", entry.bytes},
                    {"last_used", last_used(entry)},
                    {"state", state_of(entry)},
                    {"name", entry.name},
                    {"device", entry.device},
                    {"damage", entry.damage}});
  }
  return list;
}

bool report_deleted(const std::vector<CacheEntry>& deleted, const Options& options) {
  if (options.json) {
    print_json({{"deleted", deleted.size()}, {"bytes", total_bytes(deleted)}});
  } else {
    fmt::print("deleted {} entries, {}\n", deleted.size(), readable_size(total_bytes(deleted)));
  }
  return true;
}

}  // namespace

DiskCache Options::cache() const {
  const DiskCache usual = DiskCache::from_environment();
  const std::filesystem::path named = cache_dir == "off" ? "" : cache_dir;
  DiskCache chosen(cache_dir.empty() ? usual.directory() : named,
                   max_size.empty() ? usual.size_limit() : DiskCache::parse_size(max_size));
  if (!chosen)
    throw clsplice::ArgumentError("the disk cache is off; name a folder with --cache-dir or CLSPLICE_CACHE_DIR");
  return chosen;
}

bool show_cache_info(const Options& options) {
  const DiskCache cache = options.cache();
  const std::vector<CacheEntry> entries = cache.entries();
  const auto warmed = std::ranges::count(entries, true, &CacheEntry::is_warmed);
  if (options.json) {
    print_json({{"cache_dir", cache.directory().string()},
                {"entries", entries.size()},
                {"warmed", warmed},
                {"bytes", total_bytes(entries)},
                {"max_bytes", cache.size_limit()}});
  } else {
    fmt::print("folder   {}\nentries  {}, of which {} warmed\nsize     {} of {}\n", cache.directory().string(),
               entries.size(), warmed, readable_size(total_bytes(entries)), readable_size(cache.size_limit()));
  }
  return true;
}

bool list_cache(const Options& options) {
  const std::vector<CacheEntry> entries = options.cache().entries();
  if (options.json) {
    print_json({{"entries", to_json(entries)}});
    return true;
  }
  for (const CacheEntry& entry : entries) {
    fmt::print("{:.8}  {}  {:>10}  {:<8} {:<16} {}\n", entry.path.stem().string(), last_used(entry),
               readable_size(entry.bytes), state_of(entry), entry.name, entry.device);
  }
  return true;
}

bool verify_cache(const Options& options) {
  const DiskCache cache = options.cache();
  if (!exists(cache.directory())) throw clsplice::ArgumentError("there is no folder " + cache.directory().string());
  std::vector<CacheEntry> damaged = cache.entries();
  const std::size_t sound = std::erase_if(damaged, [](const CacheEntry& entry) { return entry.damage.empty(); });
  const std::size_t foreign = std::erase_if(damaged, [](const CacheEntry& entry) { return entry.is_foreign; });
  if (options.json) {
    print_json({{"sound", sound}, {"foreign", foreign}, {"damaged", to_json(damaged)}});
  } else {
    for (const CacheEntry& entry : damaged) fmt::print("{}: {}\n", entry.path.string(), entry.damage);
    fmt::print("{} sound, {} damaged, {} of other users or releases\n", sound, damaged.size(), foreign);
  }
  return damaged.empty();
}

bool prune_cache(const Options& options) { return report_deleted(options.cache().prune(), options); }

bool clear_cache(const Options& options) { return report_deleted(options.cache().clear(), options); }

}  // namespace cli
