// From a compiler's log to an error that names the snippet, its line and its text.
#pragma once

#include <string_view>

#include "clsplice/error.hpp"
#include "codegen/source.hpp"
#include "codegen/user_code.hpp"
#include "core/device_facts.hpp"

namespace clsplice::detail {

BuildError diagnose(const UserCode& code, const Source& source, std::string_view log, const DeviceFacts& device);

/// For a mistake found without a compiler.
BuildError error_in(const NamedText& text, int line, std::string_view complaint);

}  // namespace clsplice::detail
