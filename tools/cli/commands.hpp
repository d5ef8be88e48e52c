// The subcommands. Each returns whether all was well.
#pragma once

#include <clsplice/runtime.hpp>
#include <string>
#include <vector>

namespace cli {

struct Options {
  std::vector<std::string> manifests{};
  std::string device{};
  bool all_devices = false;
  std::string cache_dir{};
  std::string max_size{};
  double budget_seconds = 300;
  std::vector<std::string> kernels{};
  std::vector<std::size_t> element_sizes{};
  std::string array_size{};
  bool check = false;
  bool json = false;

  /// The environment's, but for what these options say.
  clsplice::DiskCache cache() const;
  /// That of --device, else of CLSPLICE_DEVICE.
  cl::Device chosen_device() const;
};

bool show_devices(const Options& options);

bool warm_manifests(const Options& options);
bool show_sources(const Options& options);

bool tune_device(const Options& options);

bool show_cache_info(const Options& options);
bool list_cache(const Options& options);
bool verify_cache(const Options& options);
bool prune_cache(const Options& options);
bool clear_cache(const Options& options);

}  // namespace cli
