#include "primitives/index_type.hpp"

#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice::detail {

SpecText with_index_type(SpecText text, const DType& index_dtype) {
  const auto alias = text.type_aliases.find(index_dtype.name());
  const DType dtype = alias != text.type_aliases.end() ? alias->second : index_dtype;
  if (!is_integer_scalar(dtype))
    refuse("{}: index_dtype must be an integer type or an alias of one, not '{}'", text.name, dtype.name());
  if (text.type_aliases.emplace("index_type", dtype).first->second != dtype) {
    refuse("{}: the alias index_type differs from index_dtype", text.name);
  }
  return text;
}

const DType& index_type_of(const UserCode& code) { return code.type_aliases.at("index_type"); }

const DType& index_type_for(std::size_t size) {
  return size <= largest_value(dtype_of<cl_int>()) ? dtype_of<cl_int>() : dtype_of<cl_long>();
}

const DType& count_type_of(const UserCode& code) {
  return index_type_of(code).size() <= sizeof(cl_uint) ? dtype_of<cl_uint>() : dtype_of<cl_ulong>();
}

void require_indexable(const UserCode& code, std::size_t size, std::string_view what) {
  const DType& dtype = index_type_of(code);
  if (size > largest_value(dtype)) {
    refuse("{}: {} {} is too large for the index_dtype {}", code.name, what, size, dtype.name());
  }
}

}  // namespace clsplice::detail
