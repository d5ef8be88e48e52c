// Gets a program from memory, from the disk cache, or else by building it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/recently_used.hpp"
#include "runtime/context/settings.hpp"
#include "runtime/programs/program.hpp"

namespace clsplice::detail {

class ProgramCache {
 public:
  /// Besides those that an algorithm holds.
  static constexpr std::size_t most_spare_programs = 128;
  static constexpr std::size_t most_offered_bytes = std::size_t{256} << 20;

  ProgramCache(cl_context context, const Settings& settings) : context_(context), settings_(settings) {}

  /// Threads that ask for the same program wait for one build.
  /// @throws BuildError; failures are not remembered.
  std::shared_ptr<const Program> get(const UserCode& code, const Recipe& algorithms_half, const DeviceFacts& device);

  /// A binary from another process, to be tried before the disk cache.
  void offer(const std::string& key, std::string binary);
  std::optional<std::string> offered(const std::string& key);
  /// For a build that another cache did on this one's behalf.
  void count_source_build() { ++source_builds_; }

  void report(Statistics& statistics) const;

  /// If set, this comes by each program in place of the disk cache and the compiler.
  std::function<Program(const ProgramRequest&)> supplier;
  /// Whether whoever asks for a plain program should ask for the counted one too.
  bool wants_both_dispatches = false;

 private:
  using Key = std::tuple<cl_device_id, std::string, std::string>;  // The options, then the source.
  struct Entry {
    std::mutex building;
    std::shared_ptr<const Program> program;  // Set under both mutexes.
    std::uint64_t used_at = 0;
  };

  std::shared_ptr<Entry> entry_for(Key key);
  /// Returns what it has removed.
  std::vector<std::shared_ptr<Entry>> make_room();
  /// Appends what it did to `story`.
  Program load_or_build(const ProgramRequest& request, std::string& story);
  void dump(const UserCode& code, const Source& source) const;

  cl_context context_;
  const Settings& settings_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Entry>> entries_;
  std::uint64_t clock_ = 0;
  RecentlyUsed<std::string, std::string> offers_{most_offered_bytes};
  std::atomic<bool> has_offers_ = false;
  std::atomic<std::uint64_t> shared_hits_ = 0;
  std::atomic<std::uint64_t> source_builds_ = 0;
  std::atomic<std::uint64_t> disk_hits_ = 0;
  std::atomic<std::uint64_t> memory_hits_ = 0;
};

}  // namespace clsplice::detail
