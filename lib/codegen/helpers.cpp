#include "codegen/helpers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/declarations.hpp"

namespace clsplice::detail {

void add_snippet_helpers(Source& source, const UserCode& code, const DeviceFacts& device) {
  const auto mentions = [&](bool (*is_helper)(std::string_view)) {
    return std::ranges::any_of(code.survey.identifiers,
                               [&](const std::string& word) { return is_helper(word) && !code.survey.declares(word); });
  };
  const bool searches = mentions(is_search_helper);
  const bool has_atomics = mentions(is_atomic_helper);
  if (searches || has_atomics) source.add("#define CLS_OVERLOAD CLS_INLINE __attribute__((overloadable))");
  if (searches) add_template(source, "base/bounds.cl");
  if (!has_atomics) return;
  source.add(fmt::format("#define CLS_ATOMICS_HAVE_PTX {:d}", device.has(Quirk::takes_ptx)));
  add_template(source, "base/vendor_atomics.cl");
}

}  // namespace clsplice::detail
