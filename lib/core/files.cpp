#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <random>
#include <system_error>

#include "core/device_facts.hpp"
#include "core/text.hpp"

namespace clsplice::detail {
namespace {

/// Makes a system call, again if a signal interrupts it.
template <class Function, class... Args>
auto system_call(Function function, Args... args) {
  for (;;) {
    const auto result = function(args...);
    if (result >= 0) return result;
    if (errno != EINTR) throw std::system_error(errno, std::generic_category());
  }
}

/// A file beside its destination, whose own name goes when this does.
struct Draft {
  Draft(const std::filesystem::path& destination, mode_t mode)
      : name(fmt::format("{}.{:08x}{:08x}{}", destination.string(), std::random_device()(), std::random_device()(),
                         unfinished_suffix)),
        file(name, O_WRONLY | O_CREAT | O_EXCL, mode) {}
  ~Draft() { unlink(name.c_str()); }

  void fill(std::string_view bytes) const {
    while (!bytes.empty()) {
      bytes.remove_prefix(static_cast<std::size_t>(system_call(write, file.descriptor(), bytes.data(), bytes.size())));
    }
    system_call(fsync, file.descriptor());
  }

  const std::string name;
  const File file;
};

}  // namespace

std::filesystem::path anchored(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::absolute(path, error);
  return path.empty() || error ? path : whole;
}

std::filesystem::path users_folder(const char* variable, const char* base_variable, const char* home_base) {
  const std::string chosen = environment(variable);
  if (!chosen.empty()) return lower_case(chosen) == "off" ? "" : chosen;
  if (const std::string base = environment(base_variable); base.starts_with('/')) return base + "/clsplice";
  const std::string home = environment("HOME");
  return home.empty() ? "" : fmt::format("{}/{}/clsplice", home, home_base);
}

File::File(const std::filesystem::path& path, int flags, mode_t mode)
    : descriptor_(system_call([&] { return open(path.c_str(), flags | O_CLOEXEC, mode); })) {}

File::~File() { close(descriptor_); }

struct stat File::status() const {
  struct stat status {};
  system_call(fstat, descriptor_, &status);
  return status;
}

std::string File::read(std::size_t limit) const {
  std::string bytes;
  for (std::array<char, 65536> piece{}; bytes.size() < limit;) {
    const auto count = system_call(::read, descriptor_, piece.data(), std::min(piece.size(), limit - bytes.size()));
    if (count == 0) break;
    bytes.append(piece.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

void File::lock() const {
  system_call([&] { return flock(descriptor_, LOCK_EX); });
}

void replace_file(const std::filesystem::path& path, std::string_view bytes, mode_t mode,
                  const struct stat* owned_like) {
  const Draft draft(path, mode);
  if (owned_like != nullptr) std::ignore = fchown(draft.file.descriptor(), owned_like->st_uid, owned_like->st_gid);
  fchmod(draft.file.descriptor(), mode);  // Past the umask, where the file system has modes.
  draft.fill(bytes);
  system_call(::rename, draft.name.c_str(), path.c_str());
}

bool create_file(const std::filesystem::path& path, std::string_view bytes) {
  const Draft draft(path, 0666);
  draft.fill(bytes);
  return link(draft.name.c_str(), path.c_str()) == 0;
}

}  // namespace clsplice::detail
