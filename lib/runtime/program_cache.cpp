#include "runtime/program_cache.hpp"

#include <chrono>
#include <fstream>

#include "codegen/digest.hpp"
#include "core/check.hpp"
#include "runtime/cache_entry.hpp"

namespace clsplice::detail {

std::shared_ptr<const Program> ProgramCache::get(const UserCode& code, const Recipe& algorithms_half,
                                                 const DeviceFacts& device) {
  const Recipe recipe = with_entry_code(algorithms_half, device);
  const Source source = generate(code, recipe, device);
  dump(code, source);
  Entry& entry = entry_for({device.id, code.options.for_driver, source.text()});
  std::unique_lock lock(entry.building);
  if (entry.program) {
    lock.unlock();
    ++memory_hits_;
    settings_.log("{}: found in memory for {}", code.name, device.name);
    return entry.program;
  }
  const auto start = std::chrono::steady_clock::now();
  const ProgramRequest request{context_, code, recipe, source, device};
  std::string story;
  entry.program = std::make_shared<const Program>(supplier ? supplier(request) : load_or_build(request, story));
  lock.unlock();
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  if (!story.empty()) settings_.log("{}: {} in {:.0f} ms", code.name, story, took.count());
  return entry.program;
}

void ProgramCache::offer(const std::string& key, std::string binary) {
  const std::scoped_lock lock(mutex_);
  offers_.insert_or_assign(key, std::move(binary));
  has_offers_ = true;
}

std::optional<std::string> ProgramCache::offered(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = offers_.find(key);
  return found != offers_.end() ? std::optional(found->second) : std::nullopt;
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
  Program program = request.build();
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

ProgramCache::Entry& ProgramCache::entry_for(Key key) {
  const std::scoped_lock lock(mutex_);
  return entries_[std::move(key)];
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
