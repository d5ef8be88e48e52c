// How a top-k is done where only the device knows the segments' sizes: they are listed by size class, and each band of
// classes gets the method that a batch of such segments would.
#pragma once

#include "algorithms/segmented_sort/size_classes.hpp"
#include "algorithms/top_k/plan.hpp"

namespace clsplice::detail {

class ListedPlan {
 public:
  struct Band {
    TopKMethod method;
    const FittedProgram* program;
    std::size_t least;  ///< This and the next are size classes.
    std::size_t largest;
  };
  /// The method from `first` on for segments of up to `longest` keys, and its program.
  using Choose = std::function<std::pair<TopKMethod, const FittedProgram*>(std::size_t longest, TopKMethod first)>;

  ListedPlan(const Target& target, TopKSizes sizes, const TopKJob& job, const Choose& choose);

  const UnitRules& rules() const { return rules_; }
  /// The one for the longest segments comes last.
  const std::vector<Band>& bands() const { return bands_; }
  void launch_kernels(const Band& band, const Launcher& launch) const;

 private:
  void allow_pieces(const Band& band);

  TopKJob job_;
  TopKSizes sizes_;
  UnitRules rules_;
  std::vector<Band> bands_;
};

}  // namespace clsplice::detail
