// A struct's members as a manifest spells them: "int id; float2 at; uchar flags[2][3];"
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "clsplice/dtype.hpp"

namespace clsplice::detail {

/// Begins with `alignas(n)` if the struct is aligned more than its members are.
std::string members_text(const DType& dtype);

/// `look_up` gives the type of a name. @throws ArgumentError that quotes the member.
DType parse_struct(const std::string& name, std::string_view members,
                   const std::function<DType(const std::string&)>& look_up);

}  // namespace clsplice::detail
