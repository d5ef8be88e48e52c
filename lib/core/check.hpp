// Turning failures into the library's exceptions.
#pragma once

#include <fmt/format.h>

#include <utility>

#include "clsplice/error.hpp"
#include "clsplice/opencl.hpp"

namespace clsplice::detail {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw ArgumentError(fmt::format(message, std::forward<Args>(args)...));
}

inline void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw DeviceError(call, status);
}

/// Calls a clCreate function, which reports through its last parameter.
template <class Function, class... Args>
auto create(Function function, const char* call, Args... args) {
  cl_int status = CL_SUCCESS;
  auto handle = function(args..., &status);
  check(status, call);
  return handle;
}

/// Calls a clGet...Info function for a value of fixed size.
template <class T, class Function, class... Args>
T query(Function function, const char* call, Args... args) {
  T value{};
  check(function(args..., sizeof(T), &value, nullptr), call);  // NOLINT(bugprone-sizeof-expression): T may be a handle.
  return value;
}

/// Calls a clGet...Info function for a list or a string.
template <class List, class Function, class... Args>
List query_list(Function function, const char* call, Args... args) {
  std::size_t bytes = 0;
  check(function(args..., 0, nullptr, &bytes), call);
  List values(bytes / sizeof(typename List::value_type), {});  // NOLINT(bugprone-sizeof-expression)
  if (bytes > 0) check(function(args..., bytes, values.data(), nullptr), call);
  while (!values.empty() && !values.back()) values.pop_back();  // A string's terminator.
  return values;
}

}  // namespace clsplice::detail

/// The first two arguments of `create`, `query` and `query_list`: an OpenCL function and its name.
#define CLSPLICE_NAMED(function) function, #function
