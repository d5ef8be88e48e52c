#include "output.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdio>

namespace cli {

void print_json(const Json& fields) {
  Json whole{{"version", 1}};
  whole.update(fields);
  fmt::print("{}\n", whole.dump(2, ' ', false, Json::error_handler_t::replace));  // A path need not be UTF-8.
}

void print_error(std::string_view message) {
  std::fflush(stdout);
  fmt::print(stderr, "clsplice: {}\n", message);
}

std::string readable_size(std::uint64_t bytes) {
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  auto size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < units.size(); ++unit) size /= 1024;
  return fmt::format("{:.1f} {}", size, units.at(unit));
}

ProgressBar::ProgressBar() : is_shown_(isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double done, std::string_view what) const {
  if (!is_shown_) return;
  constexpr std::size_t width = 20;
  winsize window{};
  const std::size_t columns = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1 ? window.ws_col : 80;
  const std::string line =
      fmt::format("[{:-<{}}] {}", std::string(static_cast<std::size_t>(width * done), '#'), width, what);
  fmt::print(stderr, "\r\x1b[K{}", line.substr(0, columns - 1));
}

void ProgressBar::erase() const {
  if (is_shown_) fmt::print(stderr, "\r\x1b[K");
}

}  // namespace cli
