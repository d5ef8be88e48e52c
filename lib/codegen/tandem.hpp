// Gives a program as much of the random generator's source as it uses.
#pragma once

#include <string>

#include "codegen/source.hpp"
#include "codegen/user_code.hpp"
#include "core/device_facts.hpp"

namespace clsplice::detail {

/// By the names that the code mentions.
TandemPart tandem_part_used(const UserCode& code);

/// @throws ArgumentError for an option that could change a draw, or a device that cannot round as the stream does.
void add_tandem_source(Source& source, const UserCode& code, const DeviceFacts& device);

/// What the compiler must be told besides the spec's options.
std::string tandem_options(const UserCode& code, const DeviceFacts& device);

std::string whole_tandem_source();

}  // namespace clsplice::detail
