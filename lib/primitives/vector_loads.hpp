// Wide loads and stores for narrow elements. A GPU cannot keep its memory busy with loads of one or two bytes.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// What a map or a reduction is tuned by: the size of its arrays' widest element, and at least four.
std::size_t streamed_size(const UserCode& code);

/// If a snippet uses `i` only in `name[i]`, a work-item may hold a vector of each such array in registers, and run the
/// snippet on those copies.
class VectorLoads {
 public:
  /// Of the widest array's vector.
  static constexpr std::size_t bytes = 16;

  VectorLoads(const UserCode& code, const NamedText& snippet, const Effects& effects);

  /// Whether the snippet allows it, and it pays.
  bool suit(const Target& target) const { return length_ > 0 && target.strategy != Strategy::cpu; }
  /// In elements.
  std::size_t length() const { return length_; }
  /// Adds `block/vector_loads.cl`, and a twin of `hook` that works on one element of the copies.
  void add_to(Recipe& recipe, Hook hook) const;

  /// Whether every held array has all these indices, and its vectors are aligned in its buffer.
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
