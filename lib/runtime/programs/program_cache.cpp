#include "runtime/programs/program_cache.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>

#include "core/check.hpp"
#include "core/text.hpp"
#include "runtime/context/process.hpp"
#include "runtime/programs/cache_entry.hpp"

namespace clsplice::detail {

std::shared_ptr<const Program> ProgramCache::get(const UserCode& code, const Recipe& algorithms_half,
                                                 const DeviceFacts& device) {
  const Recipe recipe = with_entry_code(algorithms_half, device);
  const Source source = generate(code, recipe, device);
  dump(code, source);
  const std::shared_ptr<Entry> entry = entry_for({device.id, code.options.for_driver, source.text()});
  std::unique_lock lock(entry->building);
  if (entry->program) {
    lock.unlock();
    ++memory_hits_;
    settings_.log("{}: found in memory for {}", code.name, device.name);
    return entry->program;
  }
  const auto start = std::chrono::steady_clock::now();
  const ProgramRequest request{context_, code, recipe, source, device};
  request.require_room_for_arguments();
  std::string story;
  {
    const Building building;
    auto program = std::make_shared<const Program>(supplier ? supplier(request) : load_or_build(request, story));
    const std::scoped_lock all(mutex_);
    entry->program = std::move(program);
  }
  lock.unlock();
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  if (!story.empty()) settings_.log("{}: {} in {:.0f} ms", code.name, story, took.count());
  return entry->program;
}

void ProgramCache::offer(const std::string& key, std::string binary) {
  const std::scoped_lock lock(mutex_);
  const std::size_t bytes = key.size() + binary.size();
  offers_.insert(key, std::move(binary), bytes);
  has_offers_ = true;
}

std::optional<std::string> ProgramCache::offered(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const std::string* found = offers_.find(key);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

Program ProgramCache::load_or_build(const ProgramRequest& request, std::string& story) {
  const std::optional<std::string> shared = has_offers_ ? offered(request.key()) : std::nullopt;
  if (std::optional<Program> program = shared ? request.build_from(*shared) : std::nullopt) {
    ++shared_hits_;
    story = "loaded from a shared binary for " + request.device.name;
    return std::move(*program);
  }
  const DiskCache cache = request.is_repeatable() ? settings_.disk_cache() : DiskCache();
  const std::string key = cache ? request.key() : "";
  std::string damage;
  if (const std::optional<StoredProgram> stored = load_entry(cache, key, &damage)) {
    if (std::optional<Program> program = request.build_from(stored->binary)) {
      mark_used(cache, key);
      ++disk_hits_;
      story = "loaded from disk for " + request.device.name;
      return std::move(*program);
    }
    damage = "the driver refuses it";
  }
  require_not_lost(request.device, Quirk::loses_compiler_at_exit);
  Program program = request.build();
  note_compiler_used();
  ++source_builds_;
  story = "built for " + request.device.name;
  if (!damage.empty()) story += fmt::format(" (its entry on disk is no use: {})", damage);
  // Another process may have stored it meanwhile, and warmed.
  if (!cache || (damage.empty() && load_entry(cache, key))) return program;
  try {
    store_entry(cache, key,
                {request.code.name, request.device.name, /*is_warmed=*/false, program.binary(request.device)});
  } catch (const Error& error) {
    story += fmt::format(" (not stored: {})", error.what());
  }
  return program;
}

std::shared_ptr<ProgramCache::Entry> ProgramCache::entry_for(Key key) {
  std::vector<std::shared_ptr<Entry>> dropped;  // Outlives the lock, since a driver is slow to release a program.
  const std::scoped_lock lock(mutex_);
  auto found = entries_.find(key);
  if (found == entries_.end()) {
    dropped = make_room();
    found = entries_.emplace(std::move(key), std::make_shared<Entry>()).first;
  }
  found->second->used_at = ++clock_;
  return found->second;
}

std::vector<std::shared_ptr<ProgramCache::Entry>> ProgramCache::make_room() {
  // What failed to build.
  std::erase_if(entries_, [](const auto& each) { return each.second.use_count() == 1 && !each.second->program; });
  std::vector<decltype(entries_)::iterator> spare;
  for (auto each = entries_.begin(); each != entries_.end(); ++each) {
    if (each->second.use_count() == 1 && each->second->program.use_count() == 1) spare.push_back(each);
  }
  std::ranges::sort(spare, std::greater(), [](auto each) { return each->second->used_at; });
  std::vector<std::shared_ptr<Entry>> dropped;
  for (; spare.size() >= most_spare_programs; spare.pop_back())
    dropped.push_back(std::move(entries_.extract(spare.back()).mapped()));
  return dropped;
}

void ProgramCache::dump(const UserCode& code, const Source& source) const {
  const std::filesystem::path directory = settings_.dump_dir();
  if (directory.empty()) return;
  std::error_code ignored;  // Opening the file tells.
  std::filesystem::create_directories(directory, ignored);
  const std::filesystem::path path = directory / fmt::format("{}-{}.cl", code.name, digest(source.text()));
  std::ofstream file(path, std::ios::binary);
  if (!(file << source.text() << std::flush)) refuse("cannot write {} into the dump folder", path.string());
}

void ProgramCache::report(Statistics& statistics) const {
  statistics.source_builds = source_builds_;
  statistics.disk_hits = disk_hits_;
  statistics.shared_hits = shared_hits_;
  statistics.memory_hits = memory_hits_;
}

}  // namespace clsplice::detail
