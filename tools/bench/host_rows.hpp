// The rows that make their own data and contenders.
#pragma once

#include <clsplice/clsplice.hpp>
#include <functional>

#include "measure.hpp"

namespace bench {

inline constexpr const char* raw_name = "raw OpenCL";
inline constexpr const char* raw_with_event_name = "raw, with event";
inline constexpr const char* native_name = "native C++";
inline constexpr const char* torch_name = "PyTorch";
inline constexpr const char* cub_name = "CUB";  ///< Or another of CUDA's libraries, if the row says so.
inline constexpr const char* cuda_graph_name = "CUDA graph";
inline constexpr const char* plain_name = "plain call";  ///< A simpler call of ours, as a measure of the limit.

struct HostRow {
  std::string work;
  std::size_t size;
  std::function<std::vector<Timing>(int rounds)> measure;
};

struct Setting {
  cl::CommandQueue queue;
  std::size_t size;          ///< That of the main rows, in four-byte elements.
  bool has_cub;              ///< Whether the functions of `*_cub.cu` exist, and run on the queue's device.
  bool has_native;           ///< Likewise of `*_native.cpp`, which use oneTBB.
  std::string torch_python;  ///< An interpreter that has PyTorch for that device; empty if there is none.
};

/// Those in which the host is the limit: many small launches, and transfers.
std::vector<HostRow> host_rows(const Setting& setting);
// Each in a folder of that name.
std::vector<HostRow> segments_rows(const Setting& setting);
std::vector<HostRow> histogram_rows(const Setting& setting);
std::vector<HostRow> merge_rows(const Setting& setting);
std::vector<HostRow> sorts_rows(const Setting& setting);
std::vector<HostRow> exact_rows(const Setting& setting);
std::vector<HostRow> expression_rows(const Setting& setting);
std::vector<HostRow> programs_rows(const Setting& setting);

}  // namespace bench
