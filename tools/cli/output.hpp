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
  ProgressBar();

  bool is_shown() const { return is_shown_; }
  /// `done` goes from 0 to 1.
  void show(double done, std::string_view what) const;
  void erase() const;

 private:
  bool is_shown_;
};

}  // namespace cli
