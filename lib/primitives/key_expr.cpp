#include "primitives/key_expr.hpp"

#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {
namespace {

/// The array, if `key_expr` is exactly `name[i]`.
std::optional<std::size_t> subscripted_array(const UserCode& code) {
  const LexedText lexed = lex(code.snippet("key_expr").text);
  const Tokens& tokens = lexed.code;
  if (!lexed.directives.empty() || tokens.size() != 4 || !tokens[1].is("[") || !tokens[2].is("i") ||
      !tokens[3].is("]")) {
    return std::nullopt;
  }
  const std::optional<std::size_t> index = code.parameter_index(tokens[0].text);
  return index && code.parameters[*index].is_array ? index : std::nullopt;
}

/// Whether some value of `from` is not one of `to`.
bool narrows(const DType& from, const DType& to) {
  if (from.kind() == to.kind()) return from.size() > to.size();
  if (from.kind() == Kind::boolean) return false;
  const bool loses_sign = from.kind() == Kind::signed_integer && to.kind() == Kind::unsigned_integer;
  return loses_sign || from.kind() == Kind::floating || from.size() >= to.size();
}

}  // namespace

SpecText with_key_type(SpecText text, const DType& key_dtype) {
  if (key_dtype.kind() != Kind::none) text.other_types.push_back({"key_dtype", key_dtype, /*is_only_stored=*/true});
  return text;
}

KeyFormat key_format_of(const UserCode& code) {
  const std::optional<std::size_t> array = subscripted_array(code);
  if (!array) {
    if (code.other_types.empty())
      refuse("{}: key_dtype is missing; only a key_expr of the form name[i] needs none", code.name);
    return {code.other_types.front().dtype, code.name};
  }
  const Parameter& parameter = code.parameters[*array];
  KeyFormat of_array(parameter.dtype, code.name);
  if (code.other_types.empty()) return of_array;
  KeyFormat given(code.other_types.front().dtype, code.name);
  if (narrows(of_array.dtype(), given.dtype())) {
    refuse("{}: the key_dtype {} cannot hold every {} of '{}'; if that is meant, cast in key_expr", code.name,
           given.dtype().name(), parameter.dtype.name(), parameter.name);
  }
  return given;
}

std::optional<std::size_t> ready_keys(const UserCode& code, const KeyFormat& key) {
  const std::optional<std::size_t> array = subscripted_array(code);
  return array && code.parameters[*array].dtype == key.dtype() ? array : std::nullopt;
}

void evaluate_key(Hook& hook, const UserCode& code, const KeyFormat& key) {
  const std::string& type = key.dtype().name();
  const bool is_half = type == "half";  // Stored by the function that needs no half arithmetic.
  const std::string held = is_half ? "float" : type;
  const std::string word = word_type(key.dtype().size());
  hook.evaluate(fmt::format("const CLS_AUTO({}) cls_given =", held), code.snippet("key_expr"));
  hook.execute({"key_dtype",
                fmt::format("CLS_FITS({}, cls_given)  // key_expr does not fit; if that is meant, cast it.", held)});
  if (is_half) {
    hook.write("  ushort cls_bits;\n  vstore_half((float)cls_given, 0, (private half*)&cls_bits);");
  } else {
    hook.write(fmt::format("  const {} cls_bits = {}(({})cls_given);", word, key.is_float() ? "as_" + word : "", type));
  }
}

}  // namespace clsplice::detail
