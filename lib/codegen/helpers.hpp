// Gives a program the searches and the atomics for snippets, if it mentions them.
#pragma once

#include "codegen/source.hpp"
#include "codegen/user_code.hpp"
#include "core/device_facts.hpp"

namespace clsplice::detail {

void add_snippet_helpers(Source& source, const UserCode& code, const DeviceFacts& device);

}  // namespace clsplice::detail
