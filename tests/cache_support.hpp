// What the tests of the disk cache and of manifests share.
#pragma once

#include <sstream>

#include "support.hpp"

namespace clsplice::test {

inline std::string contents_of(const std::filesystem::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

/// As good as a new process: it has nothing in memory.
struct Process : FreshContextFixture {
  explicit Process(const DiskCache& cache = {}) { runtime.set_disk_cache(cache); }
};

struct CacheFixture {
  TemporaryFolder folder;
  DiskCache cache{folder.path / "cache"};
  std::filesystem::path manifest_path = folder.path / "kernels.toml";

  Manifest load(const std::string& text) const {
    folder.write("kernels.toml", text);
    return Manifest::load(manifest_path);
  }
};

}  // namespace clsplice::test
