#include "clsplice/disk_cache.hpp"

#include <locale>
#include <sstream>

#include "core/check.hpp"
#include "core/device_facts.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "runtime/programs/cache_entry.hpp"

namespace clsplice {
namespace {

std::vector<CacheEntry> deleted(std::vector<CacheEntry> entries) {
  for (const CacheEntry& entry : entries) {
    std::error_code error;
    std::filesystem::remove(entry.path, error);
    if (error) throw Error(fmt::format("cannot delete {}: {}", entry.path.string(), error.message()));
  }
  return entries;
}

}  // namespace

DiskCache::DiskCache(const std::filesystem::path& directory, std::uint64_t size_limit)
    : directory_(detail::anchored(directory)), size_limit_(size_limit) {}

DiskCache DiskCache::from_environment() {
  const std::string size = detail::environment("CLSPLICE_CACHE_SIZE");
  try {
    return DiskCache(detail::users_folder("CLSPLICE_CACHE_DIR", "XDG_CACHE_HOME", ".cache"),
                     size.empty() ? default_size_limit : parse_size(size));
  } catch (const ArgumentError& error) {
    detail::refuse("CLSPLICE_CACHE_SIZE: {}", error.what());
  }
}

std::uint64_t DiskCache::parse_size(std::string_view text) {
  const std::string lowered = detail::lower_case(detail::trimmed(text));
  const std::size_t digits = std::min(lowered.find_first_not_of("0123456789."), lowered.size());
  std::istringstream number(lowered.substr(0, digits));
  number.imbue(std::locale::classic());
  double size = 0;
  const bool is_number = (number >> size) && number.eof();
  std::string_view unit = detail::trimmed(std::string_view(lowered).substr(digits));
  if (const std::size_t power = std::string_view("kmgt").find(unit.empty() ? ' ' : unit.front());
      power != std::string_view::npos) {
    size *= static_cast<double>(std::uint64_t{1024} << 10 * power);
    unit.remove_prefix(unit.substr(1) == "ib" ? 2 : 1);
  }
  if (!is_number || !(unit.empty() || unit == "b") || !(size >= 0 && size < 0x1p63)) {
    detail::refuse("'{}' is not a size such as 500M or 2G", text);
  }
  return static_cast<std::uint64_t>(size);
}

std::vector<CacheEntry> DiskCache::entries() const {
  std::vector<CacheEntry> all = detail::list_entries(*this, /*sweeps_up=*/false);
  for (CacheEntry& entry : all) detail::inspect_entry(entry);
  return all;
}

std::vector<CacheEntry> DiskCache::prune() const {
  std::vector<CacheEntry> sound;
  std::vector<CacheEntry> doomed;
  for (CacheEntry& entry : detail::list_entries(*this, /*sweeps_up=*/true)) {
    detail::inspect_entry(entry);
    (entry.damage.empty() || entry.is_foreign ? sound : doomed).push_back(entry);
  }
  for (CacheEntry& entry : detail::beyond_limit(sound, size_limit_)) doomed.push_back(std::move(entry));
  return deleted(doomed);
}

std::vector<CacheEntry> DiskCache::clear() const { return deleted(detail::list_entries(*this, /*sweeps_up=*/true)); }

}  // namespace clsplice
