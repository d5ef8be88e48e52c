// Manifests: lists of specs in TOML, and building them ahead of time.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "clsplice/error.hpp"
#include "clsplice/opencl.hpp"

namespace clsplice {

namespace detail {
struct Inner;
struct ListedSpec;
}  // namespace detail

struct GeneratedSource {
  std::string name;  ///< Begins its kernels' names.
  std::string device;
  std::string text;
};

/// One spec of a manifest. Its functions cover every variant of every program that the spec needs, on each device of
/// the context, under the context's strategy and disk cache. None runs a snippet. Each throws what a constructor would.
class ManifestEntry {
 public:
  explicit ManifestEntry(std::shared_ptr<const detail::ListedSpec> listed) : listed_(std::move(listed)) {}

  /// Where it stands and what it is: "kernels.toml:3: reduction inner (T = float)".
  std::string label() const;

  /// Fills the disk cache and the driver's own. Returns how many programs it had to build from source.
  /// @throws Error also if the cache is off or cannot be written.
  std::size_t warm(const cl::Context& context) const;
  /// Whether `warm` would build nothing. Builds nothing itself, and changes nothing.
  bool is_warm(const cl::Context& context) const;
  std::vector<GeneratedSource> sources(const cl::Context& context) const;

 private:
  friend struct detail::Inner;

  std::shared_ptr<const detail::ListedSpec> listed_;
};

struct Manifest {
  /// @throws ArgumentError that names the file and the line.
  static Manifest load(const std::filesystem::path& path);
  /// Leaves out each wrong entry, and hands its error to `on_error`. Still throws if the whole file is wrong.
  static Manifest load(const std::filesystem::path& path, const std::function<void(const ArgumentError&)>& on_error);

  /// A table that names several types has an entry for each combination.
  std::vector<ManifestEntry> entries{};
};

/// Warms every entry, so that no later process builds these specs from source.
/// @throws Error that lists each entry that failed, once it has tried them all.
void warm(const cl::Context& context, const Manifest& manifest);

}  // namespace clsplice
