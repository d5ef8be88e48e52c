// The settings and counters of a context.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "clsplice/device.hpp"
#include "clsplice/disk_cache.hpp"

namespace clsplice {

namespace detail {
class ContextState;
}

/// Counts since the context's state came to be.
struct Statistics {
  std::uint64_t source_builds = 0;    ///< Programs compiled from source.
  std::uint64_t disk_hits = 0;        ///< Programs loaded from the disk cache.
  std::uint64_t memory_hits = 0;      ///< Programs asked for again and found in memory.
  std::uint64_t launches = 0;         ///< Kernels enqueued.
  std::uint64_t buffers_created = 0;  ///< By the pool.
  std::uint64_t bytes_created = 0;    ///< In those buffers.
  std::uint64_t pooled_bytes = 0;     ///< Waiting in the pool now.
  std::uint64_t shared_hits = 0;      ///< Programs loaded from the binaries of `mpi::build` and `mpi::warm`.
};

/// Where a device's tuning is looked for, and what was found.
struct TuningFile {
  std::filesystem::path path{};  ///< Empty if tuning is off.
  bool is_used = false;
  std::string complaint{};  ///< Why a file that is there is ignored.
};

/// Takes one line at a time, on the thread that made the call.
using LogSink = std::function<void(std::string_view line)>;

/// A handle to what the library keeps for a context: settings, built programs and the memory pool.
/// That state lives as long as an array, kernel object or Runtime of the context does.
class Runtime {
 public:
  explicit Runtime(const cl::Context& context);

  /// Overrides CLSPLICE_DEVICE. @throws ArgumentError if `default_queue` is already on another device.
  static void set_default_device(const cl::Device& device);

  /// The strategy that a kernel object constructed now would use; without `device`, on the context's first.
  Strategy strategy(const cl::Device& device = {}) const;
  /// Overrides CLSPLICE_STRATEGY for kernel objects constructed afterwards. With `nullopt` each device picks.
  /// @throws ArgumentError if the strategy could hang a device of the context.
  void set_strategy(std::optional<Strategy> strategy) const;

  /// That of a kernel object constructed now; without `device`, on the context's first. Each is read once.
  TuningFile tuning_file(const cl::Device& device = {}) const;
  /// Overrides CLSPLICE_TUNING_DIR for kernel objects constructed afterwards, and reads the files anew. An empty path
  /// leaves the built-in policies.
  void set_tuning_dir(const std::filesystem::path& directory) const;

  /// Overrides CLSPLICE_LOG. An empty sink turns the log off.
  void set_log(LogSink sink) const;
  /// Overrides CLSPLICE_DUMP_DIR. An empty path turns dumping off.
  void set_dump_dir(const std::filesystem::path& directory) const;

  DiskCache disk_cache() const;
  /// Overrides CLSPLICE_CACHE_DIR and CLSPLICE_CACHE_SIZE. `DiskCache()` turns the cache off.
  void set_disk_cache(const DiskCache& cache) const;
  /// Overrides CLSPLICE_RECORD for the specs used afterwards. An empty path turns recording off.
  void set_record_path(const std::filesystem::path& manifest) const;

  /// The most bytes that wait in the pool; by default a quarter of the device's memory. Whatever the limit, the pool
  /// holds at most three times what has been needed at once.
  std::size_t pool_limit() const;
  /// Overrides CLSPLICE_POOL_LIMIT.
  void set_pool_limit(std::size_t bytes) const;
  /// Releases every buffer that waits in the pool, and forgets how much has been needed.
  void trim() const;

  Statistics statistics() const;

 private:
  std::shared_ptr<detail::ContextState> state_;
};

}  // namespace clsplice
