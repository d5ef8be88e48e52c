// Files that several processes read and replace. Failures are std::system_error.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace clsplice::detail {

/// Absolute, so that a later change of directory does not move it. An empty path stays empty.
std::filesystem::path anchored(const std::filesystem::path& path);

/// The folder that `variable` names, or none for "off". By default `clsplice` in that of `base_variable`, or else in
/// the home folder's `home_base`.
std::filesystem::path users_folder(const char* variable, const char* base_variable, const char* home_base);

class File {
 public:
  /// As `open` takes them.
  File(const std::filesystem::path& path, int flags, mode_t mode = 0);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int descriptor() const { return descriptor_; }
  struct stat status() const;
  /// The rest of the file, but at most `limit` bytes.
  std::string read(std::size_t limit) const;
  /// Waits until no other process holds the file. The lock ends with this object, or with the process.
  void lock() const;

 private:
  int descriptor_;
};

/// Ends the name of the file that `replace_file` writes beside `path`, after a dot and a random number.
inline constexpr std::string_view unfinished_suffix = ".part";

/// Others see either what was there or all of `bytes`, even after a crash. The new file gets the owner of
/// `owned_like`, if that is given and allowed.
void replace_file(const std::filesystem::path& path, std::string_view bytes, mode_t mode,
                  const struct stat* owned_like = nullptr);

/// The same for a file that does not exist yet, with the usual mode. Returns false if it does by now, or if the file
/// system has no hard links.
bool create_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace clsplice::detail
