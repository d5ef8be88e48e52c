// How a top-k is done: its method, how its segments are divided among groups, and the launches.
#pragma once

#include <cstddef>
#include <vector>

#include "algorithms/top_k/policy.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

/// The sizes of a top-k program's types, in bytes.
struct TopKSizes {
  std::size_t key;
  std::size_t place;

  std::size_t entry() const { return key <= 4 && place <= 4 ? 8 : 16; }
  /// Of a counter that groups share.
  std::size_t tally(const DeviceFacts& device) const { return device.has_long_atomics ? place : 4; }
};

std::string_view to_string(TopKMethod method);

/// Of those from `first` on.
TopKMethod choose_top_k_method(const Target& target, TopKSizes sizes, std::size_t longest, std::size_t k,
                               TopKMethod first = {});

/// The method's kernels. No segment is ever longer than `longest`.
void add_top_k_method(Recipe& recipe, const Target& target, TopKSizes sizes, TopKMethod method, TopKLayout layout,
                      std::size_t longest);

struct TopKJob {
  std::size_t segments;  ///< At least one.
  std::size_t longest;
  std::size_t k;      ///< At most `longest`.
  std::size_t width;  ///< Of a row of results; at least `k`.
  std::size_t keys;   ///< An upper bound.
  bool sorts;
};

class TopKPlan {
 public:
  TopKPlan(const Target& target, TopKSizes sizes, TopKMethod method, const TopKJob& job);

  TopKMethod method() const { return method_; }
  void launch_kernels(const Launcher& launch) const;
  /// With that many groups to read the keys.
  void launch_digits(const Launcher& launch, std::size_t groups) const;

 private:
  /// Each segment as that many shares of `span` keys.
  struct Division {
    std::size_t shares;
    std::size_t span;
  };

  Division divide(std::size_t shares) const;
  void launch_shortlists(const Launcher& launch) const;

  TopKJob job_;
  TopKSizes sizes_;
  std::size_t tally_size_;
  TopKMethod method_;
  Policy policy_;
  std::vector<Division> levels_;  // The keys', then for a shortlist each merge's.
};

}  // namespace clsplice::detail
