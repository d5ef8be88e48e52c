// The files of templates/, embedded when the library is built.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "codegen/analysis/survey.hpp"

namespace clsplice::detail {

/// `path` is relative to templates/: "block/scan.cl". @throws std::out_of_range if there is no such file.
std::string_view template_text(std::string_view path);

/// The files in order, with what they include in place of each `#include`, which no `#if` may surround. A file comes
/// only once, or if it is a generic block, once for each CLS_PREFIX.
std::vector<Passage> splice_templates(std::span<const std::string_view> paths);

/// Whether `path` is among them, or among what they include.
bool includes_template(std::span<const std::string_view> paths, std::string_view path);

}  // namespace clsplice::detail
