// The ways to get a scan's items: each has its templates and its launches.
#pragma once

#include <cstddef>
#include <string_view>

#include "primitives/tuning.hpp"
#include "runtime/launch/submission.hpp"
#include "runtime/programs/kernel_set.hpp"

namespace clsplice::detail {

/// What a method's launches need to know.
struct ScanLaunch {
  Submission& submission;
  const FittedProgram& program;
  const DeviceFacts& device;
  Policy shape;
  const DType& dtype;
  bool is_segmented;
  bool needs_last_item;
  std::size_t size;
  std::size_t stream_bytes;  ///< What may be prefetched for each index; 0 if an array is too short for that.
  const RawArguments& arguments;
  const RawArguments& staging;

  std::size_t tiles() const;

  /// Launches a kernel that takes `own`, then CLS_PARAMS.
  template <class... Own>
  void run(std::string_view stage, std::size_t groups, const Own&... own) const {
    submission.launch(program[stage], groups, own..., static_cast<cl_long>(size), arguments, staging);
  }
};

struct ScanMethod {
  std::string_view name;
  void (*add_to)(Recipe& recipe, const Target& target, const Policy& shape);
  /// Allocates before it launches. There is at least one element.
  void (*launch)(const ScanLaunch& scan);

  // For a scan across ranks, which first needs its own total.
  void (*add_total_to)(Recipe& recipe, const Policy& shape);
  /// `totals` has room for a partial for each tile and one more. Returns the index of that of all elements.
  std::size_t (*launch_total)(const ScanLaunch& scan, cl_mem totals);
  /// If set, this takes the place of `launch`, and goes on from those totals.
  void (*launch_after_total)(const ScanLaunch& scan, cl_mem totals) = nullptr;
};

extern const ScanMethod sequential_scan;
extern const ScanMethod shares_scan;
extern const ScanMethod tile_totals_scan;
extern const ScanMethod look_back_scan;

/// The bytes that any method may ask for, if the scan is neither staged nor segmented.
std::size_t most_direct_scratch(const Target& target, const DType& dtype, std::size_t size);

}  // namespace clsplice::detail
