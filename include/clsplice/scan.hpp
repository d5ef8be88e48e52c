// Scan: a running result for every index.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clsplice/argument.hpp"
#include "clsplice/segments.hpp"
#include "clsplice/spec.hpp"

namespace clsplice {

namespace detail {
class Scan;
}

/// Gives `array[i + offset]` a name in the input and segment expressions.
struct InputFetch {
  Snippet name{};
  Snippet array{};
  int offset = 0;  ///< 0 or -1. The element before the first is all zeros.
};

/// What to scan and what to do with the results. Every snippet sees the length `N`.
struct ScanSpec {
  Snippet arguments{};              ///< For example "const float* x, float* out".
  DType dtype{};                    ///< The type of `a`, `b` and the items.
  Snippet input_expr{};             ///< The value of index `i`.
  Snippet scan_expr{};              ///< Joins the earlier `a` and the later `b`; associative.
  Snippet neutral{};                ///< The identity of `scan_expr`.
  Snippet output_statement{};       ///< Sees `i`, `item`, `prev_item` and, without segments, `last_item`.
  Snippet is_segment_start_expr{};  ///< Sees `i` and its value `a`. Feeds `across_seg_boundary` in `scan_expr`.
  std::vector<InputFetch> input_fetch_exprs{};
  DType index_dtype = "int";          ///< The snippets' `index_type`. A length too large for it is an error.
  std::vector<cl::Device> devices{};  ///< Where it may run; by default on all of the context's.
  Snippet preamble{};                 ///< Functions, macros and tables for the snippets.
  Options options{};
  Snippet name = "scan";  ///< Begins the kernels' names in profiles.
  TypeAliases type_aliases{};
};

struct ScanCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  std::optional<Size> size{};  ///< By default that of the first array.
  Segments segments{};         ///< The scan starts again in each of these, and skips what lies in none.
  std::optional<int> axis{};   ///< The same for the lines along this axis of the first array. Negative from the end.
};

/// A scan that behaves as if it read every input, once, before it ran any output statement.
/// Cheap to copy, safe to share between threads.
class GenericScanKernel : public CallForms<GenericScanKernel, ScanCall> {
 public:
  /// @throws ArgumentError for a wrong spec, BuildError for a snippet that does not compile.
  GenericScanKernel(const cl::Context& context, const ScanSpec& spec);

  /// Does not wait for the device. @throws ArgumentError if `args` disagrees with the spec; nothing is enqueued.
  cl::Event enqueue(const ScanCall& call, std::span<const Argument> args) const;

 protected:
  explicit GenericScanKernel(std::shared_ptr<const detail::Scan> impl) : impl_(std::move(impl)) {}

 private:
  friend struct detail::Inner;

  std::shared_ptr<const detail::Scan> impl_;
};

/// The same scan by one work-item, from left to right. If its results differ, the operator is not associative.
class GenericDebugScanKernel : public GenericScanKernel {
 public:
  GenericDebugScanKernel(const cl::Context& context, const ScanSpec& spec);
};

/// A scan from one array to another. The fields mean what they do in ScanSpec.
struct ArrayScanSpec {
  DType dtype{};
  Snippet scan_expr{};
  Snippet neutral{};
  std::vector<cl::Device> devices{};
  Snippet preamble{};
  Options options{};
  Snippet name = "scan";
  TypeAliases type_aliases{};
};

/// The call forms of InclusiveScanKernel and ExclusiveScanKernel.
class ArrayScanKernel {
 public:
  /// `output` has at least as many elements as `input`, and may overlap it.
  cl::Event operator()(const Array& input, const Array& output, const Call& call = {}) const;
  /// In place.
  cl::Event operator()(const Array& array, const Call& call = {}) const { return (*this)(array, array, call); }

 protected:
  ArrayScanKernel(const cl::Context& context, const ScanSpec& spec) : scan_(context, spec) {}

 private:
  friend struct detail::Inner;

  GenericScanKernel scan_;
};

/// With "a + b", [1, 2, 3] becomes [1, 3, 6].
class InclusiveScanKernel : public ArrayScanKernel {
 public:
  InclusiveScanKernel(const cl::Context& context, const ArrayScanSpec& spec);
};

/// With "a + b", [1, 2, 3] becomes [0, 1, 3].
class ExclusiveScanKernel : public ArrayScanKernel {
 public:
  ExclusiveScanKernel(const cl::Context& context, const ArrayScanSpec& spec);
};

}  // namespace clsplice
