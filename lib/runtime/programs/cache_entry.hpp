// The files of the disk cache, one for each program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clsplice/disk_cache.hpp"

namespace clsplice::detail {

/// Part of every key, so a release that changes the format leaves the older entries alone.
inline constexpr int cache_format_version = 1;

struct StoredProgram {
  std::string name{};
  std::string device{};
  bool is_warmed = false;
  std::string binary{};
};

/// Nothing if the cache is off, or the entry is missing or cannot be used. The last sets `damage`.
std::optional<StoredProgram> load_entry(const DiskCache& cache, const std::string& key, std::string* damage = nullptr);
/// Puts the entry last in line for eviction, where the folder allows.
void mark_used(const DiskCache& cache, const std::string& key);
/// Also evicts. @throws Error that says why it could not be stored.
void store_entry(const DiskCache& cache, const std::string& key, const StoredProgram& program);

/// By their files alone, the most recently used first. Deletes on request what killed writers left behind.
std::vector<CacheEntry> list_entries(const DiskCache& cache, bool sweeps_up);
/// Fills in what only the file's contents tell.
void inspect_entry(CacheEntry& entry);
/// Those at the end of a list that do not fit the limit.
std::vector<CacheEntry> beyond_limit(std::vector<CacheEntry> entries, std::uint64_t limit);

}  // namespace clsplice::detail
