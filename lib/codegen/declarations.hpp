// The C declarations of complex types, structs and aliases.
#pragma once

#include <string_view>

#include "codegen/source.hpp"
#include "codegen/user_code.hpp"

namespace clsplice::detail {

void add_template(Source& source, std::string_view path);

/// Goes before the preamble. Leaves out the structs that the preamble declares itself.
void declare_types(Source& source, const UserCode& code);

/// Goes after the preamble. The build fails there if the device lays a struct out differently from the host.
void check_layouts(Source& source, const UserCode& code);

}  // namespace clsplice::detail
