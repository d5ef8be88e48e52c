// The rows in which the host is the limit: many small launches, and transfers.
#pragma once

#include <clsplice/clsplice.hpp>
#include <functional>

#include "measure.hpp"

namespace bench {

inline constexpr const char* raw_name = "raw OpenCL";
inline constexpr const char* raw_with_event_name = "raw, with event";
inline constexpr const char* native_name = "native C++";

struct HostRow {
  std::string work;
  std::size_t size;
  std::function<std::vector<Timing>(int rounds)> measure;
};

/// `size` is the number of four-byte elements to transfer.
std::vector<HostRow> host_rows(const cl::CommandQueue& queue, std::size_t size);

}  // namespace bench
