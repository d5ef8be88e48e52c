#include "startup.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "bench_sources.hpp"
#include "child.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

using Command = std::vector<std::string>;

/// A folder for the caches of the drivers, of PyOpenCL and of ours, so that the user's own are left alone.
class Caches {
 public:
  explicit Caches(const std::string& name)
      : folder_(fs::temp_directory_path() / (name + '-' + std::to_string(getpid()))) {
    empty();
  }
  Caches(const Caches&) = delete;
  Caches& operator=(const Caches&) = delete;
  ~Caches() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  void empty() const {
    fs::remove_all(folder_);
    fs::create_directory(folder_);
  }

  std::string file(const char* name) const { return (folder_ / name).string(); }

  Command around(const Command& command) const {
    Command whole{"env", "XDG_CACHE_HOME=" + folder_.string(), "POCL_CACHE_DIR=" + file("pocl"),
                  "CUDA_CACHE_PATH=" + file("nvidia"), "CLSPLICE_CACHE_DIR=" + file("clsplice")};
    whole.insert(whole.end(), command.begin(), command.end());
    return whole;
  }

 private:
  fs::path folder_;
};

class Starts {
 public:
  explicit Starts(std::string what) : what_(std::move(what)) {}

  void add(const Command& command) {
    std::optional<Child> child;  // It ends after the time is taken.
    double after_queue = 0;
    whole_.push_back(milliseconds_of([&] {
      if (!child.emplace(command).read(&after_queue, sizeof after_queue))
        throw std::runtime_error("this start failed: " + what_);
    }));
    after_queue_.push_back(after_queue);
  }

  StartupResult medians() {
    std::ranges::sort(whole_);
    std::ranges::sort(after_queue_);
    return {what_, whole_[whole_.size() / 2], after_queue_[whole_.size() / 2]};
  }

 private:
  std::string what_;
  std::vector<double> whole_;
  std::vector<double> after_queue_;
};

void run_to_end(const Command& command) {
  const Child child(command);
  for (char ignored = 0; child.read(&ignored, 1);) {
  }
}

}  // namespace

std::vector<StartupResult> measure_startup(const std::string& device_name, const std::string& python, int rounds) {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  const std::string application = programs / "clsplice-startup";
  const Command peer{python, "-W", "ignore", "-c", pyopencl_peer_source, device_name};
  const Caches used("clsplice-used");
  const Caches peers("clsplice-peer");
  const Caches warmed("clsplice-warmed");
  Starts bare("bare OpenCL, with no kernel");
  Starts cold("clsplice, cold");
  Starts again("clsplice, a later start");
  Starts warm("clsplice, after clsplice warm");
  Starts peer_cold("PyOpenCL, cold");
  Starts peer_again("PyOpenCL, a later start");

  for (int round = 0; round < std::min(rounds, 3); ++round) {
    used.empty();
    cold.add(used.around({application}));
    peers.empty();
    if (!python.empty()) peer_cold.add(peers.around(peer));
  }
  const std::string manifest = used.file("kernels.toml");
  run_to_end(used.around({"CLSPLICE_RECORD=" + manifest, application}));
  run_to_end(warmed.around({programs / "clsplice", "warm", manifest}));
  for (int round = 0; round < rounds; ++round) {
    warm.add(warmed.around({application, "warmed"}));
    bare.add(warmed.around({application, "bare"}));
    again.add(used.around({application}));
    if (!python.empty()) peer_again.add(peers.around(peer));
  }
  Starts("clsplice, warmed, at other lengths").add(warmed.around({application, "lengths"}));

  std::vector<StartupResult> results{bare.medians(), warm.medians(), again.medians(), cold.medians()};
  if (!python.empty()) results.insert(results.end(), {peer_again.medians(), peer_cold.medians()});
  return results;
}

}  // namespace bench
