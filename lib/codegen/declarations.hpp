// The C declarations of complex types, structs and aliases.
#pragma once

#include <string_view>

#include "codegen/source.hpp"
#include "codegen/user_code.hpp"

namespace clsplice::detail {

void add_template(Source& source, std::string_view path);

/// Most types go before the preamble, which may use them. Those built on a struct that it declares itself go after it.
void declare_types(Source& source, const UserCode& code, bool after_preamble);

/// The build fails here if the device lays a struct out differently from the host.
void check_layouts(Source& source, const UserCode& code);

}  // namespace clsplice::detail
