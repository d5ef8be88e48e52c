// The tuning files of a context's devices.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "core/device_facts.hpp"
#include "runtime/context/settings.hpp"

namespace clsplice::detail {

struct FoundTuning {
  TuningFile file{};
  std::shared_ptr<const Tuning> tuning{};  ///< Null unless the file is used.
};

/// Throws nothing for a wrong file.
using LoadTuning = FoundTuning (*)(const std::filesystem::path& directory, const Target& target);

class Tunings {
 public:
  /// The folder is that of CLSPLICE_TUNING_DIR.
  Tunings(const Settings& settings, LoadTuning load);

  void set_directory(const std::filesystem::path& directory);
  /// Reads the file for the target's device and strategy, the first time.
  FoundTuning find(const Target& target) const;
  /// Takes the folder, and what has been read from it.
  void take_after(const Tunings& other);
  /// As if that had been found.
  void impose(const Target& target, FoundTuning found);
  /// Differs whenever `find` might.
  std::uint64_t generation() const { return generation_; }

 private:
  const Settings& settings_;
  LoadTuning load_;
  mutable std::mutex mutex_;
  std::filesystem::path directory_;
  mutable std::map<std::pair<cl_device_id, Strategy>, FoundTuning> found_;
  std::atomic<std::uint64_t> generation_ = 0;
};

}  // namespace clsplice::detail
