#include "core/types.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <utility>

#include "core/check.hpp"

namespace clsplice {
namespace detail {
namespace {

std::vector<DType> make_builtin_types() {
  struct Scalar {
    const char* name;
    Kind kind;
    std::size_t size;
  };
  constexpr std::array<Scalar, 11> scalars{{{"char", Kind::signed_integer, 1},
                                            {"uchar", Kind::unsigned_integer, 1},
                                            {"short", Kind::signed_integer, 2},
                                            {"ushort", Kind::unsigned_integer, 2},
                                            {"int", Kind::signed_integer, 4},
                                            {"uint", Kind::unsigned_integer, 4},
                                            {"long", Kind::signed_integer, 8},
                                            {"ulong", Kind::unsigned_integer, 8},
                                            {"half", Kind::floating, 2},
                                            {"float", Kind::floating, 4},
                                            {"double", Kind::floating, 8}}};
  std::vector<DType> types{DType(TypeInfo{Kind::boolean, "bool", 1, 1}),
                           DType(TypeInfo{Kind::complex, "cfloat_t", 8, 4}),
                           DType(TypeInfo{Kind::complex, "cdouble_t", 16, 8})};
  for (const auto& [name, kind, lane_size] : scalars) {
    types.emplace_back(TypeInfo{kind, name, lane_size, lane_size});
    for (const std::size_t lanes : {2U, 3U, 4U, 8U, 16U}) {
      const std::size_t size = lane_size * (lanes == 3 ? 4 : lanes);
      types.emplace_back(TypeInfo{kind, fmt::format("{}{}", name, lanes), size, size, lanes});
    }
  }
  return types;
}

/// "unsigned long int" and "uint64_t" are "ulong", and "struct Hit" is "Hit".
std::string canonical_name(std::string_view name) {
  static const auto& spellings =
      *new std::map<std::string, std::string>{// The words of each key are in alphabetical order.
                                              {"char signed", "char"},
                                              {"char unsigned", "uchar"},
                                              {"int short", "short"},
                                              {"short signed", "short"},
                                              {"int short signed", "short"},
                                              {"short unsigned", "ushort"},
                                              {"int short unsigned", "ushort"},
                                              {"signed", "int"},
                                              {"int signed", "int"},
                                              {"unsigned", "uint"},
                                              {"int unsigned", "uint"},
                                              {"int long", "long"},
                                              {"long signed", "long"},
                                              {"int long signed", "long"},
                                              {"long unsigned", "ulong"},
                                              {"int long unsigned", "ulong"},
                                              {"int8_t", "char"},
                                              {"uint8_t", "uchar"},
                                              {"int16_t", "short"},
                                              {"uint16_t", "ushort"},
                                              {"int32_t", "int"},
                                              {"uint32_t", "uint"},
                                              {"int64_t", "long"},
                                              {"uint64_t", "ulong"},
                                              {"ptrdiff_t", "long"},
                                              {"size_t", "ulong"}};
  std::istringstream stream{std::string(name)};
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  if (words.size() == 2 && words[0] == "struct" && !registered_structs(words[1]).empty()) return words[1];

  std::vector<std::string> sorted = words;
  std::ranges::sort(sorted);
  if (std::ranges::count(sorted, "long") == 2) sorted.erase(std::ranges::find(sorted, "long"));
  const auto found = spellings.find(fmt::to_string(fmt::join(sorted, " ")));
  return found != spellings.end() ? found->second : fmt::to_string(fmt::join(sorted.size() == 1 ? sorted : words, " "));
}

std::size_t lane_size(const DType& dtype) { return dtype.size() / (dtype.lanes() == 3 ? 4 : dtype.lanes()); }

}  // namespace

const std::vector<DType>& builtin_types() {
  static const auto& types = *new std::vector<DType>(make_builtin_types());  // Outlives users' static objects.
  return types;
}

DType builtin_type(Kind kind, std::size_t lane_size, std::size_t lanes) {
  for (const DType& dtype : builtin_types()) {
    if (dtype.kind() == kind && dtype.lanes() == lanes && dtype.size() == lane_size * lanes) return dtype;
  }
  refuse("OpenCL has no vector of {} lanes of {} bytes", lanes, lane_size);
}

DType complete_type(const DType& dtype) {
  if (dtype.kind() == Kind::none) refuse("no element type is given");
  if (dtype.kind() != Kind::name_only) return dtype;
  const std::vector<DType> structs = registered_structs(dtype.name());
  if (structs.size() > 1) refuse("several structs are called '{}': name the one you mean by dtype_of", dtype.name());
  if (structs.empty())
    refuse("unknown type '{}': describe a struct with CLSPLICE_STRUCT, or in a manifest under structs", dtype.name());
  return structs.front();
}

bool is_usable_as(const DType& given, const DType& expected) {
  if (given == expected) return true;
  if (given.size() != expected.size()) return false;
  const auto is_record = [](const DType& dtype) {
    return dtype.kind() == Kind::structure || dtype.kind() == Kind::opaque;
  };
  if (given.kind() == Kind::opaque || expected.kind() == Kind::opaque) return is_record(given) && is_record(expected);
  // On the host, cl_float3 is cl_float4.
  return given.kind() == expected.kind() &&
         std::minmax({given.lanes(), expected.lanes()}) == std::pair<std::size_t, std::size_t>(3, 4);
}

std::string fingerprint(const DType& dtype) {
  std::string text = fmt::format("{}:{}(", dtype.name(), dtype.size());
  for (const StructMember& member : dtype.members()) {
    text += fmt::format("{} {}@{}", fingerprint(member.dtype), member.name, member.offset);
    for (const std::size_t extent : member.extents) text += fmt::format("[{}]", extent);
  }
  return text + ')';
}

bool is_integer_scalar(const DType& dtype) {
  return dtype.lanes() == 1 && (dtype.kind() == Kind::signed_integer || dtype.kind() == Kind::unsigned_integer);
}

bool is_real_scalar(const DType& dtype) {
  return is_integer_scalar(dtype) || dtype.kind() == Kind::boolean ||
         (dtype.kind() == Kind::floating && dtype.lanes() == 1);
}

std::uint64_t largest_value(const DType& dtype) {
  if (dtype.kind() == Kind::boolean) return 1;
  return ~std::uint64_t{0} >> (64 - 8 * lane_size(dtype) + (dtype.kind() == Kind::signed_integer ? 1 : 0));
}

bool may_round(const DType& dtype) {
  return dtype.kind() == Kind::floating || dtype.kind() == Kind::complex || dtype.kind() == Kind::opaque ||
         std::ranges::any_of(dtype.members(), may_round, &StructMember::dtype);
}

bool has_narrow_part(const DType& dtype) {
  if (dtype.members().empty()) return lane_size(dtype) < sizeof(cl_uint);
  return std::ranges::any_of(dtype.members(), has_narrow_part, &StructMember::dtype);
}

void require_small(std::string_view who, std::string_view what, std::size_t bytes, std::size_t limit) {
  if (bytes > limit) refuse("{}: {} may have at most {} bytes, and these are too large: {}", who, what, limit, bytes);
}

bool holds_floats_of(const DType& dtype, std::size_t bytes) {
  if (dtype.kind() == Kind::floating) return lane_size(dtype) == bytes;
  if (dtype.kind() == Kind::complex) return dtype.size() == 2 * bytes;
  return std::ranges::any_of(dtype.members(),
                             [&](const StructMember& member) { return holds_floats_of(member.dtype, bytes); });
}

std::string describe(const DType& dtype) {
  if (dtype.kind() != Kind::structure && dtype.kind() != Kind::opaque) return dtype.name();
  return fmt::format("{} ({} bytes)", dtype.name(), dtype.size());
}

}  // namespace detail

DType::DType(std::string_view name) {
  const std::vector<DType>& builtins = detail::builtin_types();
  // Calls name their index types, so the usual spelling must be quick.
  const bool is_canonical = std::ranges::find(builtins, name, &DType::name) != builtins.end();
  std::string canonical = is_canonical ? std::string(name) : detail::canonical_name(name);
  if (canonical.empty()) return;
  if (const auto found = std::ranges::find(builtins, canonical, &DType::name); found != builtins.end()) {
    *this = *found;
  } else if (const std::vector<DType> structs = detail::registered_structs(canonical); structs.size() == 1) {
    *this = structs.front();
  } else {
    *this = DType(detail::TypeInfo{Kind::name_only, std::move(canonical)});
  }
}

DType::DType(detail::TypeInfo info) : info_(std::make_shared<const detail::TypeInfo>(std::move(info))) {}

const detail::TypeInfo& DType::info() const {
  if (info_) return *info_;
  static const auto& none = *new detail::TypeInfo;
  return none;
}

DType::Kind DType::kind() const { return info().kind; }
const std::string& DType::name() const { return info().name; }
std::size_t DType::size() const { return info().size; }
std::size_t DType::alignment() const { return info().alignment; }
std::size_t DType::lanes() const { return info().lanes; }
const std::vector<StructMember>& DType::members() const { return info().members; }

bool operator==(const DType& left, const DType& right) {
  return left.info_ == right.info_ || left.info() == right.info();
}

}  // namespace clsplice
