// An argument list that is accepted reads the same from its description.
#include "codegen/parameters.hpp"
#include "harness.hpp"

namespace clsplice::detail {
namespace {

std::string described(const std::vector<Parameter>& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) text += describe(parameter) + ',';
  return text;
}

}  // namespace

void fuzz(std::string_view input) {
  std::vector<Parameter> parameters;
  try {
    parameters = parse_parameters(input);
  } catch (const ArgumentError&) {
    return;
  }
  for (const Parameter& parameter : parameters) {
    EXPECT(objection_to_name(parameter.name).empty());
    EXPECT(parameter.dtype.kind() != DType::Kind::none);
    EXPECT(std::ranges::count(parameters, parameter.name, &Parameter::name) == 1);
  }
  const std::string text = described(parameters);
  EXPECT(described(parse_parameters(text)) == text);
}

}  // namespace clsplice::detail
