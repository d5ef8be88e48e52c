// The `key_expr` and `key_dtype` of a sort or a top-k.
#pragma once

#include <cstddef>
#include <optional>

#include "primitives/key_format.hpp"

namespace clsplice::detail {

/// `key_dtype` may be none.
SpecText with_key_type(SpecText text, const DType& key_dtype);

/// @throws ArgumentError if the type is missing, has no order, or cannot hold the array that `key_expr` reads.
KeyFormat key_format_of(const UserCode& code);

/// The argument that holds the keys as they are, if there is one.
std::optional<std::size_t> ready_keys(const UserCode& code, const KeyFormat& key);

/// Adds the variable `cls_bits`: the key, as the unsigned integer of its size. The build fails if that would narrow it.
void evaluate_key(Hook& hook, const UserCode& code, const KeyFormat& key);

}  // namespace clsplice::detail
