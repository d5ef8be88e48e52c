#include "manifest/reading.hpp"

#include "cache_support.hpp"
#include "core/types.hpp"
#include "manifest/writing.hpp"

namespace clsplice::test {
namespace {

/// The manifest's specs, as they would be recorded.
std::string normal_form(const std::string& text) {
  std::string entries;
  for (const auto& listed : detail::read_manifest(text, "k.toml", [](const ArgumentError& error) { throw error; })) {
    const detail::StructScope scope(listed.structs);
    entries += detail::entry_text(*listed.kind, listed.spec);
  }
  return entries;
}

std::string reduction(const std::string& fields) { return "[[kernel]]\nkind = \"reduction\"\n" + fields + '\n'; }

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("a manifest as people save it means the same as a clean one") {
  const std::string clean =
      reduction("dtype = \"uint\"\nreduce_expr = '''\na +\nb'''\nneutral = \"0\"\noptions = [\"-DK=1\"]");
  CHECK(normal_form("version = 1\n" + clean) == clean);
  CHECK(normal_form("\xef\xbb\xbf# Saved on Windows.\r\nversion = 1\r\n\r\n[kernel]\r\n  neutral = 0  # None.\r\nkind "
                    "= 'Reduction '\r\n"
                    "options = '-DK=1'\r\nreduce_expr = \"\"\"\r\na +\r\nb\"\"\"\r\ndtype = 'unsigned int'") == clean);
  CHECK(normal_form("").empty());

  const std::map<std::string, std::string> constants{{"0.0", "0.0"},  {"-1e30", "-1e30"},    {"0xff_ff", "0xffff"},
                                                     {"0b101", "5"},  {"-inf", "-INFINITY"}, {"nan", "NAN"},
                                                     {"true", "true"}};
  for (const auto& [typed, meant] : constants) {
    const std::string expected = reduction("neutral = \"" + meant + "\"\npreamble = \"// \xc3\xa9\"");
    const std::string text = "kernel = [{ kind = 'reduction', preamble = '// \xc3\xa9', neutral = " + typed + "}]";
    CHECK_MESSAGE(normal_form(text) == expected, text);
  }
}

TEST_CASE("every field of a spec is read, and written back the same") {
  const std::string entries = R"toml([[kernel]]
kind = "scan"
arguments = "const Ray* x"
dtype = "T"
input_expr = "\"quoted\" \\ \u000d\u000a"
scan_expr = "''' \u000a"
neutral = "'"
output_statement = '''

  item
'''
is_segment_start_expr = "a"
input_fetch_exprs = [{ name = "before", array = "x", offset = -1 }]
index_dtype = "long"
preamble = "p"
options = ["-DA", "-DB"]
name = "n"
type_aliases = { T = "float" }
structs = { Point = "float x; float y;", Ray = "alignas(32) Point ends[2]; uchar is_lit;" }
[[kernel]]
kind = "radix_sort"
arguments = "a"
key_expr = "k"
sort_arg_names = ["x", "y"]
key_dtype = "half"
descending = true
bits_at_a_time = 4
sequential = true
index_dtype = "ulong"
[[kernel]]
kind = "list_builder"
lists = [{ name = "a", dtype = "int" }, { name = "b", dtype = "float2" }]
generate = "g"
count_sharing = { b = "a" }
eliminate_empty_output_lists = ["a"]
complex_kernel = true
debug = true
[[kernel]]
kind = "unique"
dtype = "int"
is_equal_expr = "e"
extra_args = "float limit, int* table"
)toml";
  CHECK(normal_form(entries) == entries);
  CHECK(normal_form("[[kernel]]\nkind = 'list_builder'\nlists = [['a', 'int']]") ==
        "[[kernel]]\nkind = \"list_builder\"\nlists = [{ name = \"a\", dtype = \"int\" }]\n");
  CHECK(contains(
      normal_form("[structs]\nA = 'struct B b, c[2]'\nB = 'unsigned long n; bool f'\n" + reduction("dtype = 'A'")),
      R"({ A = "B b; B c[2];", B = "ulong n; uchar f;" })"));
}

TEST_CASE("any name or letter stays text in a manifest") {
  const std::string odd_key = reduction(R"(type_aliases = { "a\u000a\" = [" = "int" })");
  CHECK(normal_form(odd_key) == odd_key);
  CHECK(normal_form(reduction("name = \"\"\"\\\n  \xc3\xa9\"\"\"")) == reduction("name = \"\xc3\xa9\""));
  CHECK(normal_form("\xef\xbb\xbf\xef\xbb\xbfkernel = { kind = 'reduction', neutral = 12 }") ==
        reduction("neutral = \"12\""));
  for (const char* wrong : {"[=", "[[.", "\xc3\xa9 = 1", "a = \xd0\xb6", "a = 1979-05-27T:", "a = [}"})
    CHECK_REFUSED("k.toml:1: ", normal_form(wrong));
  for (const std::string name : {"cls_value", "uint32_t", "tandem_rng"})
    CHECK_REFUSED("cannot name a struct", normal_form("structs." + name + " = 'int a'"));
  CHECK_REFUSED("the comment never ends", normal_form("structs.S = 'int a; /* int b;'"));
  CHECK_REFUSED("no preprocessor lines", normal_form(R"(structs.S = "int a;\n#if 0\nint b;\n#endif")"));
}

TEST_CASE_FIXTURE(CacheFixture, "an entry with lists of types stands for each combination") {
  const Manifest manifest =
      load("\n" + reduction("name = 'dot'\ntype_aliases = { T = ['int', 'float'], U = ['char', 'long', 'half'] }"));
  std::string labels;
  for (const ManifestEntry& entry : manifest.entries) labels += entry.label().substr(entry.label().find(" (") + 1);
  CHECK(labels ==
        "(T = int, U = char)(T = float, U = char)(T = int, U = long)(T = float, U = long)(T = int, U = half)(T = "
        "float, U = half)");
  CHECK(manifest.entries.at(0).label() == manifest_path.string() + ":2: reduction dot (T = int, U = char)");
}

TEST_CASE_FIXTURE(CacheFixture, "a wrong manifest is refused with its file and line") {
  CHECK_REFUSED("kernels.toml:2: unknown kind 'reductions'; the nearest is 'reduction'",
                load("[[kernel]]\nkind = 'reductions'"));
  CHECK_REFUSED("kernels.toml:4: unknown field 'nuetral'; the nearest is 'neutral'", load(reduction("\nnuetral = 0")));
  CHECK_REFUSED("unknown field 'map'; the nearest is 'map_expr'", load(reduction("map = 0")));
  CHECK_REFUSED("kernels.toml:1: unknown field 'kernels'; the nearest is 'kernel'", load("[[kernels]]"));
  CHECK_REFUSED("kernels.toml:1: kernel: kind is missing", load("[[kernel]]"));
  CHECK_REFUSED("kernels.toml:3: ", load(reduction("neutral = 0.0f")));
  for (const std::string bare : {"0.0f", "0u", "INFINITY", "a + b"})
    CHECK_REFUSED("lack its quotes", load(reduction("neutral = " + bare)));
  CHECK_REFUSED("kernels.toml:1: x_dtype: this field is missing", load("[[kernel]]\nkind = 'sum'"));
  CHECK_REFUSED("the member 'x' is named twice", load("[structs]\nA = 'int x, x;'"));
  CHECK_REFUSED("struct int2: that cannot name a struct", load("[structs]\nint2 = 'int x;'"));
  CHECK_REFUSED("kernels.toml:3: neutral: expected text", load(reduction("neutral = [0, 0]")));
  CHECK_REFUSED("dtype: expected a type", load(reduction("dtype = []")));
  CHECK_REFUSED("descending: expected true or false", load("[[kernel]]\nkind = 'radix_sort'\ndescending = 'no'"));
  CHECK_REFUSED("unknown select 'large'; the nearest is 'largest'",
                load("[[kernel]]\nkind = 'top_k'\nselect = 'large'"));
  CHECK_REFUSED("max_k: expected a whole number", load("[[kernel]]\nkind = 'top_k'\nmax_k = -1"));
  CHECK_REFUSED("kernels.toml:1: version: this release reads version 1", load("version = 2"));
  CHECK_REFUSED("kernels.toml:2: struct A: unknown type 'flaot'", load("[structs]\nA = 'flaot x;'"));
  CHECK_REFUSED("struct A: expected a type and a name before 'int'", load("[structs]\nA = 'int* x;'"));
  CHECK_REFUSED("contains itself", load("[structs]\nA = 'B b;'\nB = 'A a;'"));
  CHECK_REFUSED("UTF-16", load("\xff\xfev"));
  CHECK_REFUSED("at most 16 MiB", load(std::string(16 << 20, ' ') + '\n'));
  CHECK_REFUSED("absent.toml: No such file", Manifest::load(folder.path / "absent.toml"));

  folder.write("kernels.toml", reduction("wrong = 1") + reduction("") + "[[kernel]]");
  int errors = 0;
  CHECK(Manifest::load(manifest_path, [&](const ArgumentError&) { ++errors; }).entries.size() == 1);
  CHECK(errors == 2);
}

TEST_SUITE_END();

}  // namespace clsplice::test
