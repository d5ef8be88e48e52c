// The benchmark's results, as a table and as JSON.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "measure.hpp"

namespace bench {

struct RowResult {
  std::string work;
  std::size_t size;
  std::vector<Timing> timings;  ///< Ours first.
};

/// Medians, in milliseconds.
struct StartupResult {
  std::string what;
  double whole;        ///< From the start of the process to its results.
  double after_queue;  ///< From when it had a context and a queue.
};

struct Report {
  std::string device;
  std::string strategy;
  std::vector<std::string> peers;
  std::vector<std::pair<std::string, std::string>> skipped;  ///< Each peer with the reason.
  std::vector<RowResult> rows;
  std::vector<StartupResult> startup{};
};

std::string table_head(const Report& report);
std::string table_row(const Report& report, const RowResult& row);
std::string startup_table(const Report& report);
std::string to_json(const Report& report);

}  // namespace bench
