// The k largest or smallest keys of each of many segments. Keys are ordered as in sort.hpp. Nothing here waits for the
// device.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "clsplice/expr.hpp"
#include "clsplice/segments.hpp"
#include "clsplice/spec.hpp"

namespace clsplice {

namespace detail {
class TopK;
}

enum class Select { largest, smallest };

/// Which of several equal keys is selected, and comes first.
enum class Ties { smaller_index, larger_index, any };

enum class OutputOrder {
  stable_sorted,  ///< The best key first; equal ones as `Ties` says.
  sorted,         ///< Equal ones in any order.
  unsorted,       ///< Any order, which may change from call to call.
};

struct BatchedTopKSpec {
  DType key_dtype{};  ///< May be left out if `key_expr` is exactly `name[i]`.
  Select select = Select::largest;
  Snippet arguments{};
  /// In place of an array of keys: the key at position `j` of `segment`, whose flat index is `i`. It may run again for
  /// the same key, and must then give the same value.
  Snippet key_expr{};
  Ties ties = Ties::smaller_index;
  OutputOrder order = OutputOrder::stable_sorted;
  bool with_indices = true;
  std::optional<Size> segment_size{};      ///< Fixes it for all calls, which may then leave it out.
  std::optional<Size> k{};                 ///< Likewise.
  std::optional<Size> max_segment_size{};  ///< Bounds it for all calls.
  std::optional<Size> max_k{};             ///< Likewise.
  DType index_dtype = "int";               ///< Of `indices` and `counts`. A segment size too large for it is an error.
  std::vector<cl::Device> devices{};       ///< Where it may run; by default on all of the context's.
  Snippet preamble{};                      ///< Functions, macros and tables for the snippet.
  Options options{};
  Snippet name = "top_k";  ///< Begins the kernels' names in profiles.
  TypeAliases type_aliases{};
};

/// A host integer, or an array of integers that is read on the device: one for all segments, or one for each.
/// A negative one counts as 0.
struct Count {
  Count() = default;
  template <std::integral T>
  Count(T number) : value(std::in_range<std::int64_t>(+number) ? static_cast<std::int64_t>(number) : INT64_MAX) {}
  Count(Size number) : Count(std::size_t{number}) {}
  Count(Array numbers) : value(std::move(numbers)) {}

  std::variant<Array, std::int64_t> value{};  ///< A null array if it is not given.
};

struct BatchedTopKCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Count num_segments{};
  Count segment_sizes{};
  Count k{};
  std::optional<Size> max_segment_size{};  ///< Larger sizes are clamped. An array needs it, here or in the spec.
  std::optional<Size> max_k{};             ///< Likewise.
  Array segment_starts{};                  ///< By default the segments lie back to back.
  Array values{};                          ///< A payload of any type, at the keys' flat indices.
  Array output_starts{};                   ///< By default each segment has a row as wide as its results can be.
  std::optional<Size> segment_stride{};    ///< From one segment's start to the next, in place of `segment_starts`.
  std::optional<Size> max_num_segments{};  ///< Needed if `num_segments` is an array.
  Array out_keys{};                        ///< This and the next three are by default new arrays.
  Array out_indices{};
  Array out_values{};
  Array out_counts{};
  Segments segments{};        ///< In place of `num_segments` and the segments' sizes and starts. They need no maximum.
  std::optional<int> axis{};  ///< Likewise: the lines along this axis of the first array, which the results then share.
};

struct TopKeys {
  Array keys;
  Array indices;  ///< From each segment's start. Null if the spec wants none.
  Array values;   ///< Null if the call has none.
  Array counts;   ///< How many results each segment has. The rest of its row is left as it was.
  cl::Event event;
};

/// Cheap to copy, safe to share between threads. Called as `best(keys, settings)`; or, if the spec has a `key_expr`,
/// as `best(settings, arguments...)`.
class BatchedTopK : public CallForms<BatchedTopK, BatchedTopKCall> {
 public:
  /// @throws ArgumentError for a wrong spec, BuildError for a snippet that does not compile.
  BatchedTopK(const cl::Context& context, const BatchedTopKSpec& spec);

  using CallForms::operator();
  TopKeys operator()(const Array& keys, const BatchedTopKCall& call) const { return (*this)(call, keys); }

  /// @throws ArgumentError if the call disagrees with the spec or with its arrays; nothing is enqueued.
  TopKeys enqueue(const BatchedTopKCall& call, std::span<const Argument> args) const;

  /// The most memory that such a call asks for besides its results. Checks it, and enqueues nothing.
  std::size_t scratch_bytes(const BatchedTopKCall& call, std::span<const Argument> args) const;
  template <std::convertible_to<Argument>... Args>
  std::size_t scratch_bytes(const BatchedTopKCall& call, const Args&... args) const {
    return scratch_bytes(call, std::array<Argument, sizeof...(Args)>{Argument(args)...});
  }
  std::size_t scratch_bytes(const Array& keys, const BatchedTopKCall& call) const { return scratch_bytes(call, keys); }

 private:
  friend struct detail::Inner;

  std::shared_ptr<const detail::TopK> impl_;
};

struct TopKCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Select select = Select::largest;
  Array values{};             ///< A payload of any type, shaped like the keys.
  Segments segments{};        ///< In place of the rows. The results have a row for each.
  std::optional<int> axis{};  ///< In place of the last; a negative one counts from the end.
};

/// The best `k` of each row, stable and sorted: along the last axis, which in the results is cut to `k`, a host
/// integer. Indices are `int`, or `long` where that is too small.
TopKeys top_k(const Array& keys, const Count& k, const TopKCall& call = {});

namespace expressions {
TopKeys top_k(const Expr& keys, const Count& k, const TopKCall& call = {});
}

}  // namespace clsplice
