#include "codegen/parameters.hpp"

#include "codegen/reading.hpp"
#include "core/types.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

std::string parsed(std::string_view arguments) {
  std::string text;
  for (const detail::Parameter& parameter : detail::parse_parameters(arguments)) text += describe(parameter) + ";";
  return text;
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("argument lists parse in every form that C allows") {
  CHECK(parsed("float *x") == "float* x;");
  CHECK(parsed("__global const float* restrict x") == "const float* x;");
  CHECK(parsed("float const*x") == "const float* x;");
  CHECK(parsed("float* const x") == "float* x;");
  CHECK(parsed("float x[], const int y[4]") == "float* x;const int* y;");
  CHECK(parsed("unsigned k, unsigned long *m") == "uint k;ulong* m;");
  CHECK(parsed("float4 v, struct Hit* hits, real r") == "float4 v;Hit* hits;real r;");
  CHECK(parsed("global float *x,") == "float* x;");
  CHECK(parsed("__constant int* table") == "const int* table;");
  CHECK(parsed("//CL//\r\n int a, /* one, two */ int* b // three, four\n") == "int a;int* b;");
  CHECK(parsed(" /* none */ ").empty());
}

TEST_CASE("a wrong declaration is quoted, with the reason") {
  CHECK_REFUSED("line 2: 'size_t k': the size of size_t may differ", parsed("int* x,\n size_t k"));
  CHECK_REFUSED("'int i': 'i' is the index", parsed("int i"));
  CHECK_REFUSED("comma missing", parsed("float* x int k"));
  CHECK_REFUSED("comma missing", parsed("float s float* x"));
  CHECK_REFUSED("expected a type and a name", parsed("float*"));
  CHECK_REFUSED("expected a type and a name", parsed("[]"));
  CHECK_REFUSED("not a keyword", parsed("unsigned int"));
  CHECK_REFUSED("not a keyword", parsed("int local"));
  CHECK_REFUSED("declared twice", parsed("int x, float x"));
  CHECK_REFUSED("one dimension", parsed("float** x"));
  CHECK_REFUSED("global or constant memory", parsed("local float* x"));
  CHECK_REFUSED("element type", parsed("void* x"));
  CHECK_REFUSED("unexpected ';'", parsed("int* x; int* y"));
  CHECK_REFUSED("unexpected ']'", parsed("int x[2] y]"));
  CHECK_REFUSED("before the comma", parsed("int x,, int y"));
  CHECK_REFUSED("generated code", parsed("int cls_n"));
  CHECK_REFUSED("never ends", parsed("int x /* int y"));
}

TEST_CASE("a spec's mistakes name their field") {
  CHECK_REFUSED("argument 'flag': OpenCL does not fix the size of bool", read_on_host({.arguments = "bool flag"}));
  CHECK_REFUSED("argument 'x': unknown type 'flaot'", read_on_host({.arguments = "flaot* x"}));
  CHECK_REFUSED("dtype: unknown type 'T'", read_on_host({.dtype = "T"}));
  CHECK_REFUSED("dtype is missing", read_on_host({.dtype = DType()}));
  CHECK_REFUSED("neutral is missing", read_on_host({.snippets = {{"neutral", " "}}}));
  CHECK_REFUSED("'my kernel' is not a C identifier", read_on_host({.name = "my kernel"}));
  CHECK_REFUSED("'float' cannot name an alias", read_on_host({.type_aliases = {{"float", "double"}}}));
  CHECK_REFUSED("stands for the unknown type", read_on_host({.type_aliases = {{"A", "B"}, {"B", "A"}}}));
  CHECK_REFUSED("nothing follows -D", read_on_host({.options = {"-D"}}));
  CHECK_FAILS(BuildError, "preamble, line 2: the comment never ends", read_on_host({.preamble = "\n/* open"}));
}

TEST_CASE("aliases resolve, also through each other") {
  const auto code = read_on_host({.arguments = "A* x", .type_aliases = {{"A", "B"}, {"B", "short2"}}, .dtype = "B"});
  CHECK(code.parameters[0].dtype == "short2");
  CHECK(code.dtype == "short2");
}

TEST_CASE("definitions are taken out of the options") {
  const auto options = detail::parse_options({R"(-DA -D B=2 -cl-mad-enable "-DC=1 + 2")", "-UA", "-Ihere"});
  CHECK(options.definitions == "#define A 1\n#define B 2\n#define C 1 + 2\n#undef A\n");
  CHECK(options.for_driver == " -cl-mad-enable -I here");
}

TEST_CASE("no option runs into the next") {
  const auto parse = [](const std::string& text) { return detail::parse_options({text, "-DNEXT"}); };
  CHECK(parse(R"o(-D"F(a, b)=a /* sum */ + b" -DS=\"/*\" "")o").definitions ==
        "#define F(a, b) a /* sum */ + b\n#define S \"/*\"\n#define NEXT 1\n");
  CHECK(parse(R"(-I "a -DB $c;")").for_driver == R"( -I "a -DB $c;")");
  CHECK_REFUSED("-D A ends in a backslash", parse("-DA=x\\"));
  CHECK_REFUSED("-D A ends in a backslash", parse("-DA=x?\?/"));
  CHECK_REFUSED("-D A opens a comment", parse("-DA=/* -DB=*/"));
  CHECK_REFUSED("-D: '' cannot name a macro", parse("-D=A"));
  CHECK_REFUSED("-D: 'A-B' cannot name a macro", parse("-DA-B=1"));
  CHECK_REFUSED("-U: 'A\\' cannot name a macro", parse("-UA\\"));
  CHECK_REFUSED("nothing follows -I", parse("-I \"\""));
  CHECK_REFUSED("has a quote", parse(R"(-I "a\" -cl-fast-relaxed-math \"b")"));
  CHECK_REFUSED("null character", parse(std::string("-w\0", 3)));
  CHECK(!read_on_host({.options = {"-Iold-cl-std"}}).survey.may_drop_const);
}

TEST_CASE("names do not become code") {
  CHECK_REFUSED("unknown type 'int; real'", read_on_host({.preamble = "typedef float real;", .dtype = "int; real"}));
  CHECK_REFUSED("belong to generated code", read_on_host({.name = "cls"}));
  CHECK_REFUSED("the struct 'Pair<int>' needs a C identifier",
                read_on_host({.dtype = detail::lay_out_struct("Pair<int>", {{"a", "int"}}, 1)}));
  CHECK(read_on_host({.preamble = "#if 0\n#define \"x\n#endif"}).survey.macros.empty());
}

TEST_CASE("only PyOpenCL's own header is taken out of a preamble") {
  CHECK(read_on_host({.preamble = "#include <pyopencl-complex.h>"}).preamble == std::string(29, ' '));
  for (const std::string kept : {"#include <my-pyopencl-complex.h>", "#include <own.h>  // Not <pyopencl-complex.h>."})
    CHECK(read_on_host({.preamble = kept}).preamble == kept);
}

TEST_SUITE_END();
}  // namespace clsplice::test
