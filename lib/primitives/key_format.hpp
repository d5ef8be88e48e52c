// How a key's bits give its order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "clsplice/dtype.hpp"
#include "codegen/prelude.hpp"

namespace clsplice::detail {

class KeyFormat {
 public:
  /// @throws ArgumentError, which begins with `who`, for a type that has no order.
  KeyFormat(const DType& dtype, std::string_view who);

  const DType& dtype() const { return dtype_; }
  std::size_t bits() const { return 8 * dtype_.size(); }
  bool is_float() const { return dtype_.kind() == DType::Kind::floating; }
  /// The bits to invert, so that unsigned comparison gives the order. Signed and unsigned keys then share a program.
  cl_ulong flip(bool descending) const;
  /// That many of its low bits.
  cl_ulong mask(std::size_t key_bits) const {
    return key_bits == 0 ? 0 : UINT64_MAX >> (64 - std::min(key_bits, bits()));
  }

  /// For `base/key.cl`. `payload_size` may be 0.
  void add_to(Recipe& recipe, std::size_t payload_size) const;
  friend bool operator==(const KeyFormat&, const KeyFormat&) = default;

 private:
  DType dtype_;
};

/// @throws ArgumentError if the device would move a payload of that size wrongly.
void require_copyable_payload(const DeviceFacts& device, std::size_t size);

}  // namespace clsplice::detail
