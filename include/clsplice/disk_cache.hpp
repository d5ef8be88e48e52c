// The folder in which built programs outlive their process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace clsplice {

struct CacheEntry {
  std::filesystem::path path{};
  std::uint64_t bytes = 0;
  std::filesystem::file_time_type last_used{};
  std::string name{};  ///< The spec's.
  std::string device{};
  bool is_warmed = false;   ///< By `warm`, and not merely by a first use.
  std::string damage{};     ///< Why it cannot be used; empty if it can.
  bool is_foreign = false;  ///< It cannot be used here, but may be sound: another user's, or another release's.
};

/// Names a folder and a size limit. Many processes may use one folder. Only the library's own files are ever deleted.
class DiskCache {
 public:
  static constexpr std::uint64_t default_size_limit = std::uint64_t{1} << 30;

  /// No cache. So is an empty `directory`.
  DiskCache() = default;
  explicit DiskCache(const std::filesystem::path& directory, std::uint64_t size_limit = default_size_limit);
  /// By CLSPLICE_CACHE_DIR and CLSPLICE_CACHE_SIZE. @throws ArgumentError for a wrong size.
  static DiskCache from_environment();
  /// Bytes, with an optional K, M, G or T for powers of 1024: "500M", "2 GiB". @throws ArgumentError.
  static std::uint64_t parse_size(std::string_view text);

  explicit operator bool() const { return !directory_.empty(); }
  const std::filesystem::path& directory() const { return directory_; }
  std::uint64_t size_limit() const { return size_limit_; }

  // Each throws an Error if the folder exists but cannot be read, or an entry cannot be deleted.

  /// Reads and checks every entry. The most recently used comes first.
  std::vector<CacheEntry> entries() const;
  /// Deletes damaged entries that are not foreign, then the least recently used until the rest fit the limit. Returns
  /// those it deleted.
  std::vector<CacheEntry> prune() const;
  /// Deletes all entries, and returns them.
  std::vector<CacheEntry> clear() const;

 private:
  std::filesystem::path directory_;
  std::uint64_t size_limit_ = default_size_limit;
};

}  // namespace clsplice
