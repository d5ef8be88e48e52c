// From a spec to its source, and from a compiler's log back to the spec.
// The input: name, arguments, dtype, options, preamble, snippet, an alias's name and its type, log.
#include "codegen/diagnosis.hpp"
#include "codegen/prelude.hpp"
#include "core/types.hpp"
#include "harness.hpp"

namespace clsplice::detail {
namespace {

/// Each option is still one word to the driver, or one directive to the compiler.
void check_options(const UserCode& code) {
  const BuildOptions& options = code.options;
  const BuildOptions again = parse_options({options.for_driver});
  EXPECT(again.definitions.empty() && again.flags == options.flags);
  // Unless it must find a header itself, the source holds them all.
  EXPECT(code.survey.has_computed_include ? again.include_dirs == options.include_dirs : again.include_dirs.empty());
  const LexedText lexed = lex(options.definitions);
  EXPECT(lexed.code.empty() && std::ssize(lexed.directives) == std::ranges::count(options.definitions, '\n'));
}

/// The map of lines is right, and nothing of the user's has swallowed the generated code after it.
void check_source(const Source& source) {
  const std::vector<std::string_view> lines = split_lines(source.text());
  for (const Source::Stretch& stretch : source.stretches()) {
    if (stretch.line_count == 1) continue;
    const std::vector<std::string_view> own = split_lines(stretch.origin->text);
    EXPECT(stretch.origin_line >= 1 && stretch.origin_line - 1 + stretch.line_count <= std::ssize(own));
    const auto first = own.begin() + stretch.origin_line - 1;
    EXPECT(std::equal(first, first + stretch.line_count, lines.begin() + stretch.first_line - 1));
  }
  const std::size_t start = source.text().find("#define CLS_NAME");
  const Tokens tokens = lex(source.text().substr(start)).code;
  EXPECT(std::ranges::count(tokens, "cls_after", &Token::text) > 0);
}

}  // namespace

void fuzz(std::string_view input) {
  const std::vector<std::string> parts = parts_of(input, 9);
  if (may_include_from_elsewhere(parts[3] + parts[4] + parts[5])) return;
  SpecText spec{.name = parts[0],
                .arguments = parts[1],
                .preamble = parts[4],
                .options = {parts[3]},
                .dtype = parts[2],
                .snippets = {{"map_expr", parts[5]}}};
  if (!parts[6].empty()) spec.type_aliases[parts[6]] = parts[7];
  const DeviceFacts device{.name = "device", .has_double = true};
  UserCode code;
  Source source;
  try {
    code = read_spec(spec, [](const UserCode&, const std::string& name) {
      EXPECT(std::ranges::all_of(lex(name).code, &Token::is_identifier));
      return DType(TypeInfo{Kind::opaque, name, 8, 4});
    });
    const Hook map = expression_hook("cls_map", {{"long", "i"}}, code.snippets.front());
    source =
        generate(code, {.hooks = {map, {"void", "cls_after"}}, .entry_points = {{"map", {.group_size = 1}}}}, device);
  } catch (const Error&) {
    return;
  }
  check_options(code);
  check_source(source);
  const BuildError error = diagnose(code, source, parts[8], device);
  EXPECT(error.source() == source.text() && error.line() >= 0);
}

}  // namespace clsplice::detail
