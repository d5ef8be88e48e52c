// The files of templates/, embedded when the library is built.
#pragma once

#include <string_view>

namespace clsplice::detail {

/// `path` is relative to templates/: "gpu/map.cl". @throws std::out_of_range if there is no such file.
std::string_view template_text(std::string_view path);

}  // namespace clsplice::detail
