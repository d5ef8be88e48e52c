#include "core/limits.hpp"

#include <fmt/format.h>

#include "codegen/analysis/effects.hpp"
#include "codegen/diagnosis.hpp"
#include "codegen/reading.hpp"
#include "manifest/reading.hpp"
#include "runtime/programs/cache_entry.hpp"
#include "support.hpp"
#include "tuning/file.hpp"

namespace clsplice::test {
namespace {

/// `count` copies of the pattern, in which {0} is the copy's number and {1} the next.
std::string copies_of(std::string_view pattern, std::size_t count) {
  std::string text;
  for (std::size_t k = 0; k < count; ++k) text += fmt::format(fmt::runtime(pattern), k, k + 1);
  return text;
}

/// The text, made up to that length by a comment.
std::string padded_to(std::size_t length, std::string text) {
  text.resize(length, '/');
  return text;
}

template <class Exception = ArgumentError, class Read>
void check_limit(std::size_t limit, const std::string& complaint, Read read) {
  CAPTURE(complaint);
  CHECK_NOTHROW(read(limit));
  CHECK_FAILS(Exception, fmt::format(fmt::runtime(complaint), limit), read(limit + 1));
}

std::size_t specs_in(const std::string& manifest) {
  return detail::read_manifest(manifest, "k.toml", [](const ArgumentError& error) { throw error; }).size();
}

void read_struct(const std::string& members) { specs_in("structs.S = '" + members + "'"); }

std::string sums_of_types(std::size_t count) { return "kind = 'sum', x_dtype = [" + copies_of("'int',", count) + ']'; }

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("a spec's texts and lists are read up to their limits, and refused beyond") {
  using namespace detail;
  check_limit(longest_snippet, "test: neutral has more than {} bytes", [](std::size_t n) {
    read_on_host({.snippets = {{"neutral", padded_to(n, "0")}}});
  });
  check_limit(longest_snippet, "arguments: the list has more than {} bytes",
              [](std::size_t n) { parse_parameters(padded_to(n, "int x")); });
  check_limit(longest_snippet, "options: they have more than {} bytes", [](std::size_t n) {
    parse_options({"-w", std::string(n - 2, ' ')});
  });
  check_limit(longest_preamble, "test: preamble has more than {} bytes",
              [](std::size_t n) { read_on_host({.preamble = padded_to(n, "")}); });
  check_limit(most_arguments, "arguments: there are more than {}",
              [](std::size_t n) { parse_parameters(copies_of("int x{},", n)); });
  check_limit(most_include_folders, "more than {} -I folders",
              [](std::size_t n) { parse_options({copies_of("-I{} ", n)}); });
  check_limit(most_aliases, "type_aliases: there are more than {}", [](std::size_t n) {
    TypeAliases aliases;
    while (aliases.size() < n) aliases.emplace(fmt::format("T{}", aliases.size()), "int");
    read_on_host({.type_aliases = aliases});
  });
  check_limit<BuildError>(
      deepest_brackets, "neutral, line 2: brackets are nested more than {} deep", [](std::size_t n) {
        read_on_host({.snippets = {{"neutral", "(\n" + copies_of("(", n - 1) + '0' + copies_of(")", n)}}});
      });
  CHECK_NOTHROW(read_on_host({.preamble = copies_of("#if A\n{{\n#else\n{{\n#endif\n}}\n", 2 * deepest_brackets)}));
}

TEST_CASE("an expression that would overflow the compiler's stack is refused") {
  using namespace detail;
  const auto read = [](const std::string& text) { read_on_host({.snippets = {{"neutral", text}}}); };
  check_limit<BuildError>(
      longest_expression, "neutral, line 1: an expression has more than {} tokens",
      [&](std::size_t n) { read("a; " + copies_of("(1 + 2) + ", 100) + copies_of("b ", n - 300)); });
  check_limit<BuildError>(most_operators_in_a_row, "more than {} operators stand in a row",
                          [&](std::size_t n) { read(copies_of("!", n) + '1'); });
  CHECK_NOTHROW(read_on_host({.preamble = "constant int table[] = {" + copies_of("{},", longest_expression) + "};"}));
}

TEST_CASE("every kind of name has one limit") {
  const auto check_name = [](auto read) {
    check_limit(detail::longest_name, "more than {} bytes", [&](std::size_t n) { read(std::string(n, 'x')); });
  };
  check_name([](const std::string& name) { read_on_host({.name = name}); });
  check_name([](const std::string& name) { read_on_host({.arguments = "int " + name}); });
  check_name([](const std::string& name) { read_on_host({.type_aliases = {{name, "int"}}}); });
  check_name([](const std::string& name) { specs_in("structs." + name + " = 'int a'"); });
  check_name([](const std::string& name) { read_struct("int " + name); });
}

TEST_CASE("headers are followed up to their limits, and refused beyond") {
  using namespace detail;
  const TemporaryFolder folder;
  const auto read = [&](const std::string& preamble) {
    read_on_host({.preamble = preamble, .options = {"-I\"" + folder.path.string() + '"'}});
  };
  for (std::size_t k = 0; k <= deepest_includes; ++k) {
    folder.write(fmt::format("{}.h", k + 1), fmt::format("#include \"{}.h\"", k));
  }
  check_limit<BuildError>(deepest_includes, "line 1: headers are nested more than {} deep",
                          [&](std::size_t n) { read(fmt::format("#include \"{}.h\"", n)); });
  check_limit<BuildError>(most_includes, "there are more than {} includes",
                          [&](std::size_t n) { read(copies_of("#include NAME\n", n)); });
  check_limit<BuildError>(longest_preamble, "the preamble and the headers have more than {} bytes", [&](std::size_t n) {
    const std::string preamble = "#include <long.h>";
    folder.write("long.h", padded_to(n - preamble.size(), ""));
    read(preamble);
  });
}

TEST_CASE("structs are laid out up to their limits, and refused beyond") {
  using namespace detail;
  check_limit(largest_struct, "S has more than {} bytes",
              [](std::size_t n) { read_struct(fmt::format("char a, b[{}]", n - 1)); });
  CHECK_REFUSED("the member 'a' has more than", read_struct("long a[4294967296][4294967296]"));
  CHECK_REFUSED("S has more than", read_struct("alignas(9223372036854775808) int a"));
  check_limit(most_dimensions, "more than {} dimensions",
              [](std::size_t n) { read_struct("int a" + copies_of("[1]", n)); });
  check_limit(most_members, "more than {} members", [](std::size_t n) { read_struct(copies_of("int m{};", n)); });
  CHECK_REFUSED("members, with those of its structs",
                specs_in("[structs]\nS0 = 'char a'\n" + copies_of("S{1} = 'S{0} a, b'\n", 24)));
  // Whichever end of the chain is read first.
  check_limit(deepest_structs, "structs more than {} deep",
              [](std::size_t n) { specs_in("[structs]\nS0 = 'char a'\n" + copies_of("S{1} = 'S{0} a'\n", n - 1)); });
  check_limit(deepest_structs, "structs more than {} deep", [](std::size_t n) {
    specs_in("[structs]\n" + copies_of("S{0} = 'S{1} a'\n", n - 1) + fmt::format("S{} = 'char a'", n - 1));
  });
  check_limit(most_structs, "structs: there are more than {}",
              [](std::size_t n) { specs_in("[structs]\n" + copies_of("S{} = 'int a'\n", n)); });
  check_limit(longest_snippet, "its text has more than {} bytes",
              [](std::size_t n) { read_struct(padded_to(n, "int a")); });
}

TEST_CASE("a manifest is expanded up to its limits, and refused beyond") {
  using namespace detail;
  check_limit(most_combinations, "more than {} combinations",
              [](std::size_t n) { specs_in("kernel = {" + sums_of_types(n) + '}'); });
  check_limit(most_manifest_specs, "k.toml: it stands for more than {} specs", [](std::size_t n) {
    const std::string entries = '{' + sums_of_types(128) + "},";
    std::string text = "kernel = [" + copies_of("{{" + sums_of_types(1) + "}},", n % 128);
    for (std::size_t k = 0; k < n / 128; ++k) text += entries;
    CHECK(specs_in(text + ']') == n);
  });
  const auto expand = [](std::size_t bytes) {
    const std::string text = fmt::format("kernel = {{ kind = 'scan', dtype = [{}], preamble = '{}' }}",
                                         copies_of("'int',", 256), std::string(bytes / 256, ' '));
    return read_manifest(text, "k.toml", [](const ArgumentError&) {}).size();
  };
  CHECK(expand(largest_expansion - 65536) == 256);
  CHECK_REFUSED("written out, it has more than 64 MiB", expand(largest_expansion));
}

TEST_CASE("TOML is parsed up to its limits, and refused beyond") {
  using namespace detail;
  const auto complaint = [](const std::string& text) { return message_of<ArgumentError>([&] { specs_in(text); }); };
  const auto check_toml = [&](std::size_t limit, std::string_view part, auto text_of) {
    CHECK(contains(complaint(text_of(limit)), "unknown field 'a"));
    CHECK(contains(complaint(text_of(limit + 1)), fmt::format(fmt::runtime(part), limit)));
  };
  const std::string_view too_deep = "k.toml:2: brackets or dotted keys are nested more than {} deep";
  check_toml(deepest_toml, too_deep, [](std::size_t n) { return "\na = " + copies_of("[", n) + copies_of("]", n); });
  check_toml(deepest_toml, too_deep, [](std::size_t n) { return "\na" + copies_of(".'b'", n - 1) + " = 1.5"; });
  check_toml(deepest_toml, too_deep, [](std::size_t n) { return "\n[a" + copies_of(" . b", n - 1) + ']'; });
  check_toml(most_toml_tables, "more than {} tables", [](std::size_t n) { return copies_of("[[a]]\n", n); });

  // Strings and comments may hold anything.
  const std::string noise = copies_of("[{{.", 2 * deepest_toml);
  CHECK(specs_in(fmt::format("# {0}\n[kernel]\nkind = 'scan'\noptions = [\"\\\"{0}\", '\\', '{0}', '''\n''{0}'''', "
                             "\"\"\"\\\"\"\"{0}\"\"\"\"\", '{0}']",
                             noise)) == 1);

  const auto tune = [](const std::string& text) { parse_tuning(text, "t.toml", {{.name = "D"}}); };
  check_limit(largest_tuning_file, "at most {} bytes",
              [&](std::size_t n) { tune(padded_to(n, "version = 1\ndevice = 'D'\nstrategy = 'cpu' #")); });
  CHECK_REFUSED("t.toml:1: brackets or dotted keys", tune(copies_of("a.", 8000) + "a = 1"));
}

TEST_CASE("a cache entry beyond the limit is damaged, and is not read") {
  const TemporaryFolder folder;
  folder.write("key.clsplice", "");
  std::filesystem::resize_file(folder.path / "key.clsplice", detail::largest_cache_entry + 1);  // A hole.
  std::string damage;
  CHECK(!detail::load_entry(DiskCache(folder.path), "key", &damage));
  CHECK(damage == fmt::format("it has more than {} bytes", detail::largest_cache_entry));
}

// Each of these would take minutes, or the whole stack, if it were done the plain way.
TEST_CASE("long chains and runs within the limits are analysed in one pass") {
  constexpr std::size_t many = 20'000;
  const auto effects = [](const std::string& snippet, const std::string& preamble = "") {
    const auto code = read_on_host({.arguments = "int* x", .preamble = preamble, .snippets = {{"s", snippet}}});
    return effects_of(code, snippet, {"i"});
  };
  const std::string chain = copies_of("#define M{1} M{0}\n", many);
  CHECK(effects(fmt::format("M{}", many), "#define M0 1\n" + chain).doubt.empty());
  CHECK(effects(fmt::format("M{}", many), "#define M0 x\n" + chain).arrays[0].may_write);
  const std::string calls = copies_of("void f{1}(global int* p) {{ f{0}(p); f{0}(p); }}\n", 2000);
  CHECK(effects("f2000(x)", "void f0(global int* p) {}\n" + calls).arrays[0].may_write);
  CHECK(effects(copies_of(")&x;", many)).arrays[0].is_used());
  CHECK(read_on_host({.preamble = "#define G " + copies_of("global ", many)}).survey.may_drop_const);
  CHECK(specs_in("kernel = { kind = 'scan', options = [" + copies_of("{},", many) + "] }") == 1);

  const auto code = read_on_host({.arguments = padded_to(100'000, copies_of("int x{},", detail::most_arguments))});
  const detail::Source source = generate(code, {.hooks = {{"void", "cls_hook"}}}, {});
  CHECK(diagnose(code, source, "error: k:9999:1" + copies_of(":1", many), {}).snippet().empty());
}

TEST_SUITE_END();

}  // namespace clsplice::test
