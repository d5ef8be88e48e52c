// The order of keys, for the algorithms that compare them: a `less_expr`, or else that of `sort`.
#pragma once

#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// Gives the text its keys' type and its snippet, which may be empty.
SpecText with_comparison(SpecText text, const DType& dtype, const Snippet& less_expr);

class Comparator {
 public:
  /// `code` is from `with_comparison` with this `dtype`, and must outlive it.
  /// @throws ArgumentError if there is no snippet and the type has no order, or if the type is too large.
  Comparator(const UserCode& code, const DType& dtype);

  const DType& dtype() const { return dtype_; }
  /// A recipe whose first template gives `cls_key`, `cls_payload` and `cls_less`. `payload_size` may be 0.
  Recipe recipe(const Target& target, std::size_t payload_size) const;

 private:
  Recipe natural_recipe(const Target& target, std::size_t payload_size) const;
  Recipe snippet_recipe(const Target& target, std::size_t payload_size) const;

  const UserCode& code_;
  DType dtype_;
};

}  // namespace clsplice::detail
