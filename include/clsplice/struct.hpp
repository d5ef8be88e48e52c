// CLSPLICE_STRUCT: makes a host struct known to snippets.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clsplice/dtype.hpp"

/// Describes a struct by its members, all of them, in order: `CLSPLICE_STRUCT(Hit, id, at);`
/// Write it in the struct's namespace or at global scope. Snippets then know the type by its unqualified name.
#define CLSPLICE_STRUCT(Type, ...)                                                                              \
  [[maybe_unused]] inline ::clsplice::DType clsplice_describe(::clsplice::detail::StructTag<Type>) {            \
    using Described = Type;                                                                                     \
    static_assert(std::is_trivially_copyable_v<Described> && std::is_standard_layout_v<Described>,              \
                  "CLSPLICE_STRUCT needs a plain C struct");                                                    \
    return ::clsplice::detail::describe_struct(#Type, sizeof(Described), alignof(Described),                    \
                                               {CLSPLICE_DETAIL_RESCAN(CLSPLICE_DETAIL_MEMBERS(__VA_ARGS__))}); \
  }                                                                                                             \
  [[maybe_unused]] static const bool CLSPLICE_DETAIL_JOIN(clsplice_registered_, __COUNTER__) =                  \
      ::clsplice::detail::register_struct(#Type, &::clsplice::dtype_of<Type>)

// A loop over the members. Each rescan unrolls one more step, which allows for 256 of them.
#define CLSPLICE_DETAIL_MEMBERS(name, ...)                                                 \
  ::clsplice::detail::member<decltype(Described::name)>(#name, offsetof(Described, name)), \
      __VA_OPT__(CLSPLICE_DETAIL_MEMBERS_AGAIN CLSPLICE_DETAIL_PARENTHESES(__VA_ARGS__))
#define CLSPLICE_DETAIL_MEMBERS_AGAIN() CLSPLICE_DETAIL_MEMBERS
#define CLSPLICE_DETAIL_PARENTHESES ()
#define CLSPLICE_DETAIL_RESCAN(...) CLSPLICE_DETAIL_X64(CLSPLICE_DETAIL_X64(CLSPLICE_DETAIL_X64(__VA_ARGS__)))
#define CLSPLICE_DETAIL_X64(...) \
  CLSPLICE_DETAIL_X16(CLSPLICE_DETAIL_X16(CLSPLICE_DETAIL_X16(CLSPLICE_DETAIL_X16(__VA_ARGS__))))
#define CLSPLICE_DETAIL_X16(...) \
  CLSPLICE_DETAIL_X4(CLSPLICE_DETAIL_X4(CLSPLICE_DETAIL_X4(CLSPLICE_DETAIL_X4(__VA_ARGS__))))
#define CLSPLICE_DETAIL_X4(...) \
  CLSPLICE_DETAIL_X1(CLSPLICE_DETAIL_X1(CLSPLICE_DETAIL_X1(CLSPLICE_DETAIL_X1(__VA_ARGS__))))
#define CLSPLICE_DETAIL_X1(...) __VA_ARGS__
#define CLSPLICE_DETAIL_JOIN(left, right) CLSPLICE_DETAIL_PASTE(left, right)
#define CLSPLICE_DETAIL_PASTE(left, right) left##right

namespace clsplice::detail {

/// @throws ArgumentError if OpenCL C would lay these members out differently.
DType describe_struct(std::string_view name, std::size_t size, std::size_t alignment,
                      std::vector<StructMember> members);

/// `describe` runs when the name is first used, so that a bad layout is an exception there, not before `main`.
bool register_struct(std::string_view name, const DType& (*describe)());

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t extent>
inline constexpr bool is_std_array<std::array<T, extent>> = true;

template <class T>
StructMember member(const char* name, std::size_t offset) {
  if constexpr (std::is_array_v<T> || is_std_array<T>) {
    using Item = std::remove_cvref_t<decltype(std::declval<T&>()[0])>;
    StructMember result = member<Item>(name, offset);
    result.extents.insert(result.extents.begin(), sizeof(T) / sizeof(Item));
    return result;
  } else if constexpr (std::is_same_v<T, bool>) {  // A struct passed to a kernel may not hold a bool.
    return {name, dtype_of<cl_uchar>(), offset, {}};
  } else {
    return {name, dtype_of<std::remove_cv_t<T>>(), offset, {}};
  }
}

}  // namespace clsplice::detail
