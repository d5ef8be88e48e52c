// Element types, as values.
#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "clsplice/opencl.hpp"

/// Lets argument-dependent lookup find a CLSPLICE_STRUCT written at global scope.
struct ClspliceGlobalScope;

namespace clsplice {

struct StructMember;
namespace detail {
struct TypeInfo;
}

/// An OpenCL C type: a scalar, a vector, a complex number or a struct. Cheap to copy.
class DType {
 public:
  /// A vector has the kind of its lanes.
  enum class Kind {
    none,  ///< Default-constructed.
    boolean,
    signed_integer,
    unsigned_integer,
    floating,
    complex,
    structure,  ///< Described by CLSPLICE_STRUCT.
    opaque,     ///< Declared only in a preamble: its name and size are all that is known.
    name_only,  ///< To be looked up among a spec's aliases and in its preamble.
  };

  DType() = default;
  /// From a C name: "float", "unsigned long", "int2", "cfloat_t", a struct, an alias or a preamble's typedef.
  DType(std::string_view name);
  DType(const char* name) : DType(std::string_view(name != nullptr ? name : "")) {}
  DType(std::nullptr_t) = delete;
  DType(const std::string& name) : DType(std::string_view(name)) {}
  explicit DType(detail::TypeInfo info);

  Kind kind() const;
  /// The OpenCL C spelling: "ulong" for "unsigned long".
  const std::string& name() const;
  /// In bytes; 0 for `none` and `name_only`.
  std::size_t size() const;
  std::size_t alignment() const;
  /// 1, or the width of a vector.
  std::size_t lanes() const;
  /// Empty unless this is a `structure`.
  const std::vector<StructMember>& members() const;

  friend bool operator==(const DType& left, const DType& right);

 private:
  const detail::TypeInfo& info() const;

  std::shared_ptr<const detail::TypeInfo> info_;
};

struct StructMember {
  std::string name{};
  DType dtype{};
  std::size_t offset = 0;
  std::vector<std::size_t> extents{};  ///< {2, 3} for `float m[2][3]`.

  friend bool operator==(const StructMember&, const StructMember&) = default;
};

namespace detail {

template <class T, class Scope = ::ClspliceGlobalScope>
struct StructTag {};

template <class T>
concept DescribedStruct = requires {
  clsplice_describe(StructTag<T>{});
};

template <class T>
concept Complex = std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// cl_int2 and its relatives.
template <class T>
concept Vector = std::is_union_v<T> && std::is_array_v<decltype(T::s)> &&(sizeof(T::s) == sizeof(T));

template <class T>
concept Number = (std::is_arithmetic_v<T> || std::is_enum_v<T>)&&sizeof(T) <= sizeof(cl_long);

DType builtin_type(DType::Kind kind, std::size_t lane_size, std::size_t lanes);

template <Number T>
constexpr DType::Kind kind_of() {
  if constexpr (std::is_enum_v<T>) {
    return kind_of<std::underlying_type_t<T>>();
  } else if constexpr (std::same_as<T, bool>) {
    return DType::Kind::boolean;
  } else if constexpr (std::floating_point<T>) {
    return DType::Kind::floating;
  } else {  // OpenCL's char is signed, whatever the host's is.
    return std::is_signed_v<T> || std::same_as<T, char> ? DType::Kind::signed_integer : DType::Kind::unsigned_integer;
  }
}

}  // namespace detail

/// A host type that has a DType: a number, a `cl_` vector, a `std::complex`, or a struct after CLSPLICE_STRUCT.
template <class T>
concept Element = detail::Number<T> || detail::Complex<T> || detail::DescribedStruct<T> || detail::Vector<T>;

/// @throws ArgumentError for a struct that OpenCL C would lay out differently.
template <Element T>
const DType& dtype_of() {
  static const DType dtype = [] {
    if constexpr (detail::Number<T>) {
      return detail::builtin_type(detail::kind_of<T>(), sizeof(T), 1);
    } else if constexpr (detail::Complex<T>) {
      return detail::builtin_type(DType::Kind::complex, sizeof(T), 1);
    } else if constexpr (detail::DescribedStruct<T>) {
      return clsplice_describe(detail::StructTag<T>{});
    } else {
      using Lane = std::remove_extent_t<decltype(T::s)>;
      return detail::builtin_type(detail::kind_of<Lane>(), sizeof(Lane), std::extent_v<decltype(T::s)>);
    }
  }();
  return dtype;
}

}  // namespace clsplice
