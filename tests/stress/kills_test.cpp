// A child process is killed at each step of writing its files, in turn.
#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "cache_support.hpp"

namespace {

std::string doomed_folder;
int steps_to_live = 0;

bool is_last_step(int descriptor) {
  if (steps_to_live == 0) return false;
  std::error_code ignored;
  const std::string path = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
  return path.starts_with(doomed_folder) && --steps_to_live == 0;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t write(int descriptor, const void* bytes, size_t count) {
  static const auto real = reinterpret_cast<decltype(&write)>(dlsym(RTLD_NEXT, "write"));
  if (!is_last_step(descriptor)) return real(descriptor, bytes, count);
  real(descriptor, bytes, count / 2);
  return raise(SIGKILL);
}

extern "C" int fsync(int descriptor) {
  static const auto real = reinterpret_cast<decltype(&fsync)>(dlsym(RTLD_NEXT, "fsync"));
  return is_last_step(descriptor) ? raise(SIGKILL) : real(descriptor);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace clsplice::test {

TEST_CASE("the doomed child" * doctest::skip()) {
  doomed_folder = detail::environment("DOOMED_FOLDER");
  steps_to_live = std::stoi(detail::environment("STEPS_TO_LIVE"));
  const Process process(DiskCache(doomed_folder + "/cache"));
  process.runtime.set_record_path(doomed_folder + "/kernels.toml");
  CHECK(sum(arange<int>(process.queue, 4)).value.item<int>() == 6);
}

TEST_CASE("a process that is killed as it writes leaves each file whole or absent" * doctest::test_suite("kills")) {
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  int steps = 0;
  for (bool has_survived = false; !has_survived && steps < 50;) {
    ++steps;
    CAPTURE(steps);
    const CacheFixture files;
    const auto run_child = [&](int steps_left) {
      const std::string command = fmt::format(
          "DOOMED_FOLDER='{}' STEPS_TO_LIVE={} exec '{}' --no-skip --test-case='the doomed child' >/dev/null",
          std::filesystem::canonical(files.folder.path).string(), steps_left, program);
      return std::system(command.c_str()) == 0;
    };
    has_survived = run_child(steps);
    for (const CacheEntry& entry : files.cache.entries()) CHECK(entry.damage.empty());
    if (std::filesystem::exists(files.manifest_path)) CHECK_FALSE(Manifest::load(files.manifest_path).entries.empty());

    REQUIRE(run_child(0));
    CHECK(files.cache.entries().size() == 2);
    CHECK(Manifest::load(files.manifest_path).entries.size() == 2);
  }
  CHECK(steps == 9);  // Two entries and two specs, each written and synced.
}

}  // namespace clsplice::test
