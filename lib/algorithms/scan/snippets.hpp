// A scan's snippets: their hooks, and what they do to the arrays.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "clsplice/scan.hpp"
#include "codegen/analysis/effects.hpp"
#include "codegen/prelude.hpp"

namespace clsplice::detail {

struct ScanSnippets {
  struct Fetch {
    std::string name;
    std::size_t parameter;
    int offset;
    std::size_t halo_at = 0;  ///< Where the element before the first is, among those that come from an earlier part.
  };

  /// @throws ArgumentError for a wrong fetch, or `last_item` with segments.
  ScanSnippets(const UserCode& code, const ScanSpec& spec);

  bool is_segmented;
  bool uses_last_item;
  std::vector<Fetch> fetches;
  std::size_t halo_bytes = 0;
  std::vector<Hook> hooks;
  Effects combining;  ///< Of the operator and the neutral.
  Effects reading;    ///< Of the fetches and every snippet but the output statement.
  Effects output;
};

/// @throws ArgumentError if `index_dtype` is no integer type.
SpecText scan_text(const ScanSpec& spec);

}  // namespace clsplice::detail
