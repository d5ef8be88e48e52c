#include "algorithms/merge/comparator.hpp"

#include "core/check.hpp"
#include "primitives/key_format.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {
namespace {

/// A few of them must fit in the least local memory that a GPU has.
constexpr std::size_t largest_compared = 8192;

/// Whether `<` on this type of float tells all values apart, the subnormal ones too.
bool compares_exactly(const DeviceFacts& device, const DType& dtype) {
  if (dtype.size() != sizeof(cl_float)) return dtype.size() == sizeof(cl_double) && device.has_double;
  return (query<cl_device_fp_config>(CLSPLICE_NAMED(clGetDeviceInfo), device.id, cl_uint{CL_DEVICE_SINGLE_FP_CONFIG}) &
          CL_FP_DENORM) != 0;
}

/// As `raw_type`, but a GPU moves 16 bytes at once, and no macro of the user's can reach the member's name.
std::string moved_type(const Target& target, std::size_t size) {
  const bool has_vectors = size % sizeof(cl_uint4) == 0 && target.strategy != Strategy::cpu;
  const DType word = has_vectors ? "uint4" : word_type(size);
  return size == word.size() ? word.name()
                             : fmt::format("struct {{ {} cls_words[{}]; }}", word.name(), size / word.size());
}

}  // namespace

SpecText with_comparison(SpecText text, const DType& dtype, const Snippet& less_expr) {
  if (dtype.kind() == Kind::none) refuse("{}: dtype is missing", text.name);
  if (!less_expr.empty()) text.snippets.push_back({"less_expr", less_expr});
  // Plain numbers need no arithmetic, so the code does not hear of them.
  if (less_expr.empty() && is_real_scalar(dtype)) return text;
  text.other_types.push_back({"dtype", dtype, /*is_only_stored=*/true});
  pin_struct(text.type_aliases, dtype);
  return text;
}

Comparator::Comparator(const UserCode& code, const DType& dtype)
    : code_(code), dtype_(code.other_types.empty() ? dtype : code.other_types.front().dtype) {
  if (code.snippets.empty() && !is_real_scalar(dtype_))
    refuse("{}: keys of type {} have no order of their own, so they need a less_expr", code.name, dtype_.name());
  require_small(code.name, "keys to compare", dtype_.size(), largest_compared);
}

Recipe Comparator::recipe(const Target& target, std::size_t payload_size) const {
  require_copyable_payload(target.device, payload_size);
  return code_.snippets.empty() ? natural_recipe(target, payload_size) : snippet_recipe(target, payload_size);
}

Recipe Comparator::natural_recipe(const Target& target, std::size_t payload_size) const {
  const KeyFormat key(dtype_, code_.name);
  Recipe recipe{.templates = {"merge/natural_order.cl"}};
  key.add_to(recipe, payload_size);
  recipe.define("CLS_NUMBER", dtype_.kind() == Kind::boolean ? "uchar" : dtype_.name());
  recipe.define("CLS_COMPARES_BITS",
                key.is_float() && !(code_.options.flags.empty() && compares_exactly(target.device, dtype_)));
  return recipe;
}

Recipe Comparator::snippet_recipe(const Target& target, std::size_t payload_size) const {
  // A device may have no variables of these two types.
  const bool is_half = dtype_.name() == "half";
  const std::string element = is_half || dtype_.kind() == Kind::boolean ? raw_type(dtype_.size()) : dtype_.name();
  Hook hook{"bool",
            "cls_compare",
            {{"cls_element", is_half ? "cls_left" : "a"}, {"cls_element", is_half ? "cls_right" : "b"}}};
  if (is_half) hook.write("  { float a = vload_half(0, (half*)&cls_left), b = vload_half(0, (half*)&cls_right);");
  hook.evaluate("return", code_.snippet("less_expr"));
  if (is_half) hook.write("  }");

  const std::string types =
      fmt::format("typedef {} cls_element;\ntypedef {} cls_key;\ntypedef {} cls_payload;", element,
                  moved_type(target, dtype_.size()), moved_type(target, std::max<std::size_t>(payload_size, 1)));
  Recipe recipe{.hooks = {hook}, .declarations = {{"dtype", types}}, .templates = {"merge/snippet_order.cl"}};
  recipe.define("CLS_HAS_PAYLOAD", payload_size != 0);
  return recipe;
}

}  // namespace clsplice::detail
