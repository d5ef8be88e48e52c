#include "mpi/terms.hpp"

#include <cstring>

#include "core/text.hpp"
#include "core/types.hpp"
#include "mpi/ranks.hpp"
#include "runtime/launch/scalars.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice::detail {
namespace {

/// Of anything else, such as a struct, an operator may read just the part that the ranks have alike.
bool is_number(const Parameter& parameter) {
  const DType& dtype = parameter.dtype;
  return !parameter.is_array &&
         (is_integer_scalar(dtype) || dtype == dtype_of<cl_float>() || dtype == dtype_of<cl_double>());
}

/// As the kernel gets it, so that 2 agrees with 2.0.
std::string text_of_number(const Parameter& parameter, const Argument::Value& value, const WaitList& wait_for) {
  std::uint64_t bits = 0;
  if (const auto* array = std::get_if<Array>(&value)) {
    read_into(&bits, *array, {.wait_for = wait_for});
  } else {
    const KernelArgument converted = convert_scalar(value, parameter).value();
    std::memcpy(&bits, converted.data(), converted.size());
  }
  const DType& dtype = parameter.dtype;
  if (dtype == dtype_of<cl_float>()) return fmt::to_string(std::bit_cast<float>(static_cast<cl_uint>(bits)) + 0.0F);
  if (dtype == dtype_of<cl_double>()) return fmt::to_string(std::bit_cast<double>(bits) + 0.0);
  const std::uint64_t largest = largest_value(dtype);
  return bits > largest ? fmt::to_string(static_cast<std::int64_t>(bits | ~largest)) : fmt::to_string(bits);
}

}  // namespace

std::string terms_of(const UserCode& code, std::string_view other_fields) {
  std::vector<std::string> texts{code.preamble, code.options.definitions, code.survey.header_digest,
                                 fingerprint(code.dtype), std::string(other_fields)};
  for (const NamedText& snippet : code.snippets) texts.push_back(snippet.text);
  for (const Parameter& parameter : code.parameters)
    texts.push_back(describe(parameter) + fingerprint(parameter.dtype));
  for (const NamedType& other : code.other_types) texts.push_back(fingerprint(other.dtype));
  for (const auto& [name, dtype] : code.type_aliases) texts.push_back(name + fingerprint(dtype));
  return fmt::format("the spec '{}' ({}{}digest {:.8})", code.name, code.dtype.name(),
                     code.dtype.name().empty() ? "" : ", ", digest(pack_texts(texts)));
}

std::string terms_of_operator(const UserCode& code, std::string_view field, std::span<const Argument> args,
                              const WaitList& wait_for) {
  if (std::ranges::none_of(code.parameters, is_number)) return {};
  NameSet names = names_in(code, code.snippet(field).text);
  for (const char* operand : {"a", "b", "across_seg_boundary"}) names.erase(operand);
  std::string terms;
  for (std::size_t index = 0; index < args.size(); ++index) {
    const Parameter& parameter = code.parameters[index];
    if (is_number(parameter) && names.contains(parameter.name))
      terms += fmt::format(", with {} = {}", parameter.name, text_of_number(parameter, args[index].value(), wait_for));
  }
  return terms;
}

std::size_t checked_part(const Array& array, std::string_view name) {
  const ArrayView& view = view_of(array);
  if (view.count) refuse_counted(fmt::format("argument '{}' of a call across ranks", name));
  view.require_available();
  return view.size;
}

void require_plain_range(const UserCode& code, const std::optional<Range>& range) {
  if (range && (range->start != 0 || range->step != 1) && code.global_names.contains("global_i"))
    refuse("with global_i, a range must start at 0 and have the step 1; pass views of the arrays instead");
}

}  // namespace clsplice::detail
