#include "host/text_files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

namespace programs {
namespace {

class TextSource : public io::ByteSourceBase {
 public:
  explicit TextSource(const std::string& path) : path_(path), file_(std::fopen(path.c_str(), "rb"), std::fclose) {
    if (!file_) refuse(path_, "cannot read it: {}", std::strerror(errno));
  }

  int read(char* buffer, int size) override {
    std::size_t count = std::fread(buffer, 1, static_cast<std::size_t>(size), file_.get());
    if (std::ferror(file_.get()) != 0) refuse(path_, "cannot read it: {}", std::strerror(errno));
    if (std::memchr(buffer, 0, count) != nullptr) refuse(path_, "it is not plain text; unpack it, or save it as UTF-8");
    // csv.h looks past the end of a last line that has no newline.
    if (std::cmp_less(count, size) && !std::exchange(has_ended_, true)) buffer[count++] = '\n';
    return static_cast<int>(count);
  }

 private:
  std::string path_;
  File file_;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<io::ByteSourceBase> open_text(const std::string& path) { return std::make_unique<TextSource>(path); }

void save_file(const std::string& path, const std::function<void(std::FILE*)>& write) {
  const std::string target = std::filesystem::weakly_canonical(path);  // A link stays one.
  const std::string draft = fmt::format("{}.{}.part", target, getpid());
  const File file(std::fopen(draft.c_str(), "wbx"), std::fclose);
  if (!file) refuse(path, "cannot write it: {}", std::strerror(errno));
  try {
    write(file.get());
    if (std::fflush(file.get()) != 0 || std::ferror(file.get()) != 0 || fsync(fileno(file.get())) != 0 ||
        std::rename(draft.c_str(), target.c_str()) != 0)
      throw std::runtime_error(std::strerror(errno));
  } catch (const std::exception& error) {
    std::remove(draft.c_str());
    refuse(path, "cannot write it: {}", error.what());
  }
}

}  // namespace programs
