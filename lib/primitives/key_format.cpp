#include "primitives/key_format.hpp"

#include <algorithm>
#include <numeric>

#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {

KeyFormat::KeyFormat(const DType& dtype, std::string_view who) : dtype_(dtype) {
  if (!is_real_scalar(dtype)) {
    refuse("{}: keys of type {} cannot be sorted; a key is an integer or a float of 8 to 64 bits", who, dtype.name());
  }
}

cl_ulong KeyFormat::flip(bool descending) const {
  const cl_ulong sign = dtype_.kind() == Kind::signed_integer ? cl_ulong{1} << (bits() - 1) : 0;
  return descending ? ~sign : sign;
}

void KeyFormat::add_to(Recipe& recipe, std::size_t payload_size) const {
  const std::size_t fraction_bits = bits() == 16 ? 10 : bits() == 32 ? 23 : 52;
  const std::size_t carried = std::max<std::size_t>(payload_size, 1);
  recipe.define("CLS_KEY", raw_type(dtype_.size()));
  recipe.define("CLS_FRACTION_BITS", is_float() ? fraction_bits : 0);
  recipe.define("CLS_HAS_PAYLOAD", payload_size != 0);
  recipe.define("CLS_PAYLOAD", raw_type(carried));
  recipe.define("CLS_PAYLOAD_WORD", word_type(carried));
}

void require_copyable_payload(const DeviceFacts& device, std::size_t size) {
  if (size != 0) require_copyable(device, "a sort's payload of this size", size, std::gcd(size, sizeof(cl_ulong)));
}

}  // namespace clsplice::detail
