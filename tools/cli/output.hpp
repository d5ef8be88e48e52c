// What the subcommands print with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace cli {

using Json = nlohmann::ordered_json;

/// As one object on standard output, with the format's version first.
void print_json(const Json& fields);
void print_error(std::string_view message);

/// "1.5 MiB".
std::string readable_size(std::uint64_t bytes);

/// A line on standard error that redraws itself. It shows only on a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total);

  bool is_shown() const { return is_shown_; }
  /// Shows that the next step, `what`, has begun.
  void begin_step(std::string_view what);
  void erase() const;

 private:
  std::size_t total_;
  std::size_t begun_ = 0;
  bool is_shown_;
};

}  // namespace cli
