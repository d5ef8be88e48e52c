// One part of a longer reduce_by_key: its steps on the device. The caller carries the bytes between them.
#pragma once

#include <string>
#include <string_view>

#include "algorithms/runs/runs.hpp"

namespace clsplice::detail {

class RunsPart {
 public:
  /// Checks the call and builds its programs. `call` must outlive the part.
  RunsPart(const Array& keys, const Array& values, const Snippet& reduce_expr, const Snippet& neutral,
           const ReduceByKeyCall& call);

  const UserCode& code() const { return finder_->code(); }
  std::span<const Argument> args() const { return args_; }
  std::size_t ends_bytes() const { return 2 * keys_.dtype().size() + values_.dtype().size() + 1; }

  // These wait for the device, and come in this order.

  /// Reduces the part. Returns its *ends*, unless it is empty: its first and last key, its first run's total, and
  /// whether that is its only run.
  std::string reduce();
  /// `ends` are those of the parts that are not empty, and `own` is this one's index among them.
  ReducedByKey finish(std::string_view ends, std::size_t own) const;

 private:
  Array keys_;
  Array values_;
  const ReduceByKeyCall& call_;
  std::vector<Argument> args_;
  std::shared_ptr<const RunFinder> finder_;
  ReducedByKey runs_;  // Of this part alone.
};

}  // namespace clsplice::detail
