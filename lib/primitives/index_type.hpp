// A spec's `index_dtype`.
#pragma once

#include <cstddef>

#include "codegen/user_code.hpp"

namespace clsplice::detail {

/// Gives the snippets the alias `index_type`. @throws ArgumentError if the type is no integer.
SpecText with_index_type(SpecText text, const DType& index_dtype);

const DType& index_type_of(const UserCode& code);

/// `int`, or `long` where that is too small.
const DType& index_type_for(std::size_t size);

/// The unsigned type that kernels count in: 32 bits wherever `index_type` has no more.
const DType& count_type_of(const UserCode& code);

/// @throws ArgumentError if `index_type` cannot hold the size.
void require_indexable(const UserCode& code, std::size_t size, std::string_view what = "the size");

}  // namespace clsplice::detail
