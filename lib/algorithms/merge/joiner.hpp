// The algorithm behind `inner_join`. A search counts each left key's matches, and a scan numbers the pairs. Each pair
// then finds its left key by a second search, so that no number of equal keys can weigh on one work-item.
#pragma once

#include "algorithms/merge/ordered.hpp"
#include "algorithms/scan/scan.hpp"

namespace clsplice::detail {

class Joiner {
 public:
  Joiner(ContextState& state, const OrderedSpec& spec);

  struct Matches {
    Array firsts;  ///< For each key of `a`, its first match in `b`,
    Array ends;    ///< and the number of pairs up to and with its own.
    Array total;
  };
  /// With `are_kept`, they outlive the list.
  Matches append_matches(CommandList& commands, const Array& a, const Array& b, std::span<const Argument> extras,
                         bool are_kept) const;
  /// The first `capacity` pairs, as counted views if `count` is not null. The result's `event` is null.
  Joined append_pairs(CommandList& commands, const Matches& matches, std::size_t capacity, const Array& count) const;

  const UserCode& code() const { return matches_.code(); }

 private:
  Searcher matches_;
  Scan ends_;
  Searcher pairs_;
};

}  // namespace clsplice::detail
