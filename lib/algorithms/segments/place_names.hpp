// `segment` and `j`, for the snippets that see `i`.
#pragma once

#include "codegen/prelude.hpp"

namespace clsplice::detail {

class PlaceNames {
 public:
  /// A name that the user has given another meaning keeps that. `taken` are those of the algorithm's own spec.
  explicit PlaceNames(const UserCode& code, const NameSet& taken = {});

  bool are_used() const { return has_segment_ || has_position_; }
  /// For a call with no segments, which is one segment.
  std::vector<Hook> in_whole(std::vector<Hook> hooks) const;
  /// Each hook that has `i` takes the other two before it.
  std::vector<Hook> in_segments(std::vector<Hook> hooks) const;

 private:
  std::vector<Hook> declared(std::vector<Hook> hooks, std::string_view segment, std::string_view position) const;

  bool has_segment_;
  bool has_position_;
};

}  // namespace clsplice::detail
