// An entry is `<key>.clsplice`: five lines and then the driver's binary.
//
//   clsplice cache <format version>
//   <digest of the key and of all that follows this line>
//   <name>
//   <device>
//   warmed | built
#include "runtime/programs/cache_entry.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

#include "core/check.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace clsplice::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view entry_suffix = ".clsplice";
constexpr std::string_view entry_magic = "clsplice cache ";
constexpr std::size_t key_length = 32;

fs::path entry_path(const DiskCache& cache, const std::string& key) {
  return cache.directory() / (key + std::string(entry_suffix));
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string as_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

mode_t mode_of(const fs::path& path) { return static_cast<mode_t>(fs::status(path).permissions()); }

/// A binary is code, so in a folder that anyone may write only one's own are trusted.
bool is_trusted(const struct stat& file, const fs::path& directory) {
  return file.st_uid == geteuid() || (mode_of(directory) & S_IWOTH) == 0;
}

struct EntryReading {
  StoredProgram program{};
  std::string damage{};
  bool is_garbage = false;
  bool is_missing = false;
};

EntryReading read_entry(const fs::path& path) try {
  const File file(path, O_RDONLY | O_NONBLOCK);
  const struct stat status = file.status();
  if (!is_trusted(status, path.parent_path()))
    return {.damage = "it is another user's, in a folder that anyone may write"};
  if (std::cmp_greater(status.st_size, largest_cache_entry))
    return {.damage = fmt::format("it has more than {} bytes", largest_cache_entry), .is_garbage = true};
  const std::string contents = file.read(static_cast<std::size_t>(status.st_size));
  std::string_view rest = contents;
  const std::string_view format = take_line(rest);
  if (!format.starts_with(entry_magic)) return {.damage = "its first line is wrong", .is_garbage = true};
  if (format.substr(entry_magic.size()) != std::to_string(cache_format_version))
    return {.damage = "it has another format version"};
  const std::string_view checksum = take_line(rest);
  if (checksum != digest(path.stem().string() + digest(rest)))
    return {.damage = "its checksum is wrong", .is_garbage = true};
  EntryReading reading;
  reading.program.name = take_line(rest);
  reading.program.device = take_line(rest);
  reading.program.is_warmed = take_line(rest) == "warmed";
  reading.program.binary = rest;
  return reading;
} catch (const std::system_error& error) {
  return {.damage = "it cannot be read: " + error.code().message(),
          .is_missing = error.code() == std::errc::no_such_file_or_directory};
}

/// A folder that we make is private. Entries may be read by those who may read their folder, unless anyone may write
/// it.
mode_t prepare_folder(fs::path directory) {
  if (!directory.has_filename()) directory = directory.parent_path();
  fs::create_directories(directory.parent_path());
  if (mkdir(directory.c_str(), S_IRWXU) != 0 && errno != EEXIST)
    throw std::system_error(errno, std::generic_category());
  const mode_t folder = mode_of(directory);
  return S_IRUSR | S_IWUSR | ((folder & S_IWOTH) != 0 ? 0 : folder & (S_IRGRP | S_IWGRP | S_IROTH));
}

}  // namespace

std::optional<StoredProgram> load_entry(const DiskCache& cache, const std::string& key, std::string* damage) {
  if (!cache) return std::nullopt;
  EntryReading reading = read_entry(entry_path(cache, key));
  if (damage != nullptr && !reading.is_missing) *damage = reading.damage;
  if (!reading.damage.empty()) return std::nullopt;
  return std::move(reading.program);
}

void mark_used(const DiskCache& cache, const std::string& key) {
  utimensat(AT_FDCWD, entry_path(cache, key).c_str(), nullptr, 0);
}

void store_entry(const DiskCache& cache, const std::string& key, const StoredProgram& program) try {
  const std::string body = fmt::format("{}\n{}\n{}\n", as_line(program.name), as_line(program.device),
                                       program.is_warmed ? "warmed" : "built") +
                           program.binary;
  const std::string contents =
      fmt::format("{}{}\n{}\n", entry_magic, cache_format_version, digest(key + digest(body))) + body;
  if (contents.size() > largest_cache_entry)
    throw Error(fmt::format("its {} bytes exceed the {} that an entry may have", contents.size(), largest_cache_entry));
  if (contents.size() > cache.size_limit()) {
    throw Error(fmt::format("its {} bytes exceed the cache's size limit of {}", contents.size(), cache.size_limit()));
  }
  replace_file(entry_path(cache, key), contents, prepare_folder(cache.directory()));
  for (const CacheEntry& evicted : beyond_limit(list_entries(cache, /*sweeps_up=*/true), cache.size_limit())) {
    if (evicted.path.stem() != key) unlink(evicted.path.c_str());
  }
} catch (const std::system_error& error) {
  throw Error(fmt::format("cannot write to {}: {}; CLSPLICE_CACHE_DIR can name another folder",
                          cache.directory().string(), error.code().message()));
}

std::vector<CacheEntry> list_entries(const DiskCache& cache, bool sweeps_up) {
  std::vector<CacheEntry> entries;
  std::error_code error;
  fs::directory_iterator files(cache.directory(), error);
  for (; !error && files != fs::directory_iterator(); files.increment(error)) {
    const std::string name = files->path().filename().string();
    if (name.find_first_not_of("0123456789abcdef") != key_length) continue;
    const std::string_view suffix = std::string_view(name).substr(key_length);
    std::error_code gone;  // Another process may delete it at any moment.
    if (!fs::is_regular_file(files->symlink_status(gone))) continue;
    const CacheEntry entry{
        .path = files->path(), .bytes = files->file_size(gone), .last_used = files->last_write_time(gone)};
    if (gone) continue;
    if (suffix == entry_suffix) entries.push_back(entry);
    const bool is_abandoned = suffix.starts_with(std::string(entry_suffix) + '.') &&
                              suffix.ends_with(unfinished_suffix) &&
                              entry.last_used < fs::file_time_type::clock::now() - std::chrono::hours(1);
    if (sweeps_up && is_abandoned) unlink(entry.path.c_str());
  }
  if (error && error != std::errc::no_such_file_or_directory) {
    throw Error(fmt::format("cannot read {}: {}", cache.directory().string(), error.message()));
  }
  std::ranges::sort(entries, std::greater(), &CacheEntry::last_used);
  return entries;
}

void inspect_entry(CacheEntry& entry) {
  const EntryReading reading = read_entry(entry.path);
  entry.name = reading.program.name;
  entry.device = reading.program.device;
  entry.is_warmed = reading.program.is_warmed;
  entry.damage = reading.damage;
  entry.is_foreign = !reading.damage.empty() && !reading.is_garbage;
}

std::vector<CacheEntry> beyond_limit(std::vector<CacheEntry> entries, std::uint64_t limit) {
  std::uint64_t total = 0;
  const auto first =
      std::ranges::find_if(entries, [&](const CacheEntry& entry) { return (total += entry.bytes) > limit; });
  entries.erase(entries.begin(), first);
  return entries;
}

}  // namespace clsplice::detail
