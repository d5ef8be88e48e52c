// The rows of the benchmark.
#pragma once

#include <clsplice/device.hpp>
#include <optional>

#include "problem.hpp"

namespace bench {

struct Row {
  std::string work;  ///< Its group, a colon, and its own name.
  Operation operation;
  Element element;
  Data data;
  std::size_t size = 0;
  std::size_t offset = 0;
  std::optional<clsplice::Strategy> strategy{};
  bool only_fastest_peers = false;  ///< The others add nothing, or take seconds for each sort on a CPU.
  std::size_t segments = 0;         ///< Of a top-k.
  std::size_t k = 0;
  std::size_t capacity = 0;   ///< Of a counted call, whose peer is then the plain one.
  bool has_raw_peer = false;  ///< A hand-written kernel, as the least that a launch can cost.
};

inline constexpr std::string_view main_group = "main: ";

/// `size` is that of the main rows.
std::vector<Row> all_rows(std::size_t size, bool is_on_cpu);

}  // namespace bench
