// One part of a longer scan: its steps on the device. The caller carries the bytes between them.
#pragma once

#include <string>
#include <string_view>

#include "algorithms/scan/scan.hpp"

namespace clsplice::detail {

class ScanPart {
 public:
  /// Checks the call and builds its program. All arguments must outlive the part.
  ScanPart(const Scan& scan, const ScanCall& call, std::span<const Argument> args);

  std::size_t size() const { return size_; }
  std::size_t halo_bytes() const { return scan_.snippets_.halo_bytes; }
  std::size_t total_bytes() const;
  /// Whether `begin` must give the total even if no part follows.
  bool needs_own_total() const { return is_staged_ || scan_.snippets_.uses_last_item; }

  // The rest is for a part that is not empty, in this order. The first three may wait for the device.

  /// The last elements of the arrays that are fetched at -1.
  std::string halo() const;
  void place(const Placement& placement, std::string_view halo_before);
  /// Does what needs no other part, and returns the total if it is to.
  std::string begin(bool gives_total);
  /// `totals` are those of the parts that are not empty, perhaps but for the last; `own` is this one's index.
  cl::Event finish(std::string_view totals, std::size_t own);

  cl::Event finish_empty() const;

 private:
  /// Null `totals` mean the first step.
  ScanLaunches launches(CommandList& commands, const Array& totals, std::size_t own) const;

  const Scan& scan_;
  const ScanCall& call_;
  Binding binding_;
  std::size_t size_;
  QueuePtr queue_;
  const Target& target_;
  bool is_staged_;
  Scan::Variant variant_;
  std::size_t parts_ = 0;
  Array own_totals_;
  Array halo_;
  Array staged_;
  Array staged_starts_;
};

}  // namespace clsplice::detail
