// Select: the elements that pass a test, in their order. Each function builds its kernel once for each distinct
// snippet, types and settings, and none waits for the device.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include "clsplice/expr.hpp"
#include "clsplice/spec.hpp"

namespace clsplice {

/// A name for the snippet, with an array or a host value. The snippet sees the value's own type; a `bool` is an `int`.
struct ExtraArgument {
  ExtraArgument(Snippet called, const Array& array) : name(std::move(called)), value(array), dtype(array.dtype()) {}
  template <Element T>
  ExtraArgument(Snippet called, const T& scalar)
      : name(std::move(called)),
        value(scalar),
        dtype(dtype_of<std::conditional_t<std::is_same_v<T, bool>, int, T>>()) {}

  Snippet name;
  Argument value;
  DType dtype;
};

struct SelectCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  std::vector<ExtraArgument> extra_args{};
  DType index_dtype = "int";  ///< The type of the count. A length too large for it is an error.
  Snippet preamble{};
  Options options{};
};

struct Selected {
  Array out;    ///< As long as the input. What lies beyond the count is unspecified.
  Array count;  ///< One element.
  cl::Event event;

  /// A counted view of the selected elements.
  Array kept() const { return out.first(count); }
};

struct Partitioned {
  Array out_true;  ///< Each part is as long as the input, and starts at index 0.
  Array out_false;
  Array count;  ///< Of `out_true`.
  cl::Event event;

  // Counted views of the two parts.
  Array kept() const { return out_true.first(count); }
  Array dropped() const;
};

// A predicate sees `ary`, `i`, the length `N` and the extra arguments, and runs once for each index.
// In its place may stand a mask: an expression or an array that broadcasts to `ary`.
// Each function throws ArgumentError for a wrong setting, and BuildError for a snippet that does not compile.

Selected copy_if(const Array& ary, const Snippet& predicate, const SelectCall& call = {});
Selected remove_if(const Array& ary, const Snippet& predicate, const SelectCall& call = {});
Partitioned partition(const Array& ary, const Snippet& predicate, const SelectCall& call = {});

struct CompressCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  DType index_dtype = "int";  ///< The type of the count. A length too large for it is an error.
};

struct Compressed {
  std::vector<Array> out{};  ///< For each column, as in `Selected`.
  Array count{};
  cl::Event event{};

  /// Counted views of the selected elements.
  std::vector<Array> kept() const;
};

/// The elements of each column at which the mask is not 0, in one pass. The columns have one shape, and any types.
Compressed compress(const std::vector<Array>& columns, const Expr& mask, const CompressCall& call = {});

/// Drops each element `b` that equals the input element `a` before it. The snippet also sees what a predicate does.
Selected unique(const Array& ary, const Snippet& is_equal_expr, const SelectCall& call = {});
/// Compares with `==`: vectors lane by lane, complex numbers and structs member by member.
Selected unique(const Array& ary, const SelectCall& call = {});

namespace detail {
enum class EmptyBraces {};
}
/// `unique(ary, {})`, in which the braces could be a snippet or settings.
inline Selected unique(const Array& ary, detail::EmptyBraces /*settings*/) { return unique(ary); }

}  // namespace clsplice
