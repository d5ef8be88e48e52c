// Wide loads and stores for narrow elements. A GPU cannot keep its memory busy with loads of one or two bytes.
#pragma once

#include <cstddef>
#include <vector>

#include "primitives/tuning.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// If a snippet uses `i` only in `name[i]`, a work-item may hold a run of each such array in registers, and run the
/// snippet on those copies with `i` at 0.
class VectorLoads {
 public:
  /// Of the widest array's run.
  static constexpr std::size_t bytes = 16;

  VectorLoads(const UserCode& code, const NamedText& snippet, const Effects& effects);

  /// Whether the snippet allows it, and it pays.
  bool suit(const Target& target) const { return length_ > 0 && target.strategy != Strategy::cpu; }
  /// In elements.
  std::size_t length() const { return length_; }
  /// Adds `gpu/run.cl`, and a twin of `hook` that takes a pointer into each copy after `i`.
  void add_to(Recipe& recipe, Hook hook) const;

  /// Whether every held array has all these indices, and its runs are aligned in its buffer.
  bool fit(const Binding& binding, const Indices& indices) const;

 private:
  struct Held {
    std::size_t parameter;
    bool is_written;
  };

  const UserCode& code_;
  std::vector<Held> held_;
  std::size_t length_ = 0;
};

}  // namespace clsplice::detail
