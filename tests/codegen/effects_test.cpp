#include "codegen/analysis/effects.hpp"

#include "codegen/reading.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

struct WithArray {
  int values[2];  // NOLINT(modernize-avoid-c-arrays)
};
CLSPLICE_STRUCT(WithArray, values);

/// What the snippet does to `x`: "unused", or "read" or "write", then "stray" and "sure" where they hold.
std::string use_of_x(const std::string& snippet, const std::string& preamble = "", const std::string& x = "int* x") {
  const auto code =
      read_on_host({.arguments = x + ", int* y, int k", .preamble = preamble, .snippets = {{"snippet", snippet}}});
  const detail::ArrayUse use = effects_of(code, snippet, {"i"}).arrays[0];
  if (!use.is_used) return "unused";
  return std::string(use.may_write ? "write" : "read") + (use.may_stray ? " stray" : "") +
         (use.surely_at_i ? " sure" : "");
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("plain uses of an array are told apart") {
  CHECK(use_of_x("y[i] = k // x[0] = 1") == "unused");
  CHECK(use_of_x("y[i] = v.x + 'x'") == "unused");
  CHECK(use_of_x("y[i] = x[i] == 3") == "read sure");
  CHECK(use_of_x("y[i] = k & x[i]") == "read sure");
  CHECK(use_of_x("y[i] = (k + 1) & x[i]") == "read sure");
  CHECK(use_of_x("y[i] = (x[i] + 1) & i") == "read sure");
  CHECK(use_of_x("int _t = x[i]") == "read sure");
  CHECK(use_of_x("y[i] = k ? x[i] : 0") == "read");
  CHECK(use_of_x("y[x[i]] = 1") == "read sure");
  CHECK(use_of_x("y[i] = x[i - 1]") == "read stray");
  CHECK(use_of_x("*(y + x[i]) = 1", "", "const int* x") == "read sure");
  CHECK(use_of_x("x[i + 1] = 0") == "write stray");
  for (const char* write :
       {"x[i] = 1", "x[i] <<= 1", "++x[i]", "(x[i])--", "--((x[i]))", "(x[i].lo).y = 1", "x\\\n[i] = 1"}) {
    CAPTURE(write);
    CHECK(use_of_x(write) == "write sure");
  }
}

TEST_CASE("a pointer that gets away may reach any element") {
  for (const char* snippet : {"f(x, i)", "*(x + i)", "i[x]", "x += 1; x[i]", "f(&x); x[i]", "int x[4]; x[i]"}) {
    CAPTURE(snippet);
    CHECK(use_of_x(snippet) == "write stray");
  }
  for (const char* snippet :
       {"atomic_inc(&x[i])", "f(&(x[i]))", "f((global int*)&x[i])", "(size_t)&x[i]", "x[i] = f(x)"}) {
    CAPTURE(snippet);
    CHECK(use_of_x(snippet) == "write stray sure");
  }
  CHECK(use_of_x("f(x[i].values)", "", "WithArray* x") == "write stray sure");
}

TEST_CASE("const is trusted unless something could cast it away") {
  CHECK(use_of_x("f(x, i)", "int f(global const int* p, long j);", "const int* x") == "read stray");
  CHECK(use_of_x("f(x, i)", "int f(global int* p, long j);", "const int* x") == "write stray");
  CHECK(use_of_x("fract(1.5f, x + i)", "", "const float* x") == "write stray");
  CHECK(use_of_x("((global int*)x)[i] = 1", "", "const int* x") == "write stray");
  CHECK(use_of_x("((global int* const)x)[i] = 1", "", "const int* x") == "write stray");
}

TEST_CASE("[i] is the index only while i is") {
  for (const char* snippet : {"i++; x[i] = 1", "(i) += 1; x[i] = 1", "f(&i); x[i] = 1", "{ long i = 0; x[i] = 1; }",
                              "enum { i }; x[i] = 1"}) {
    CAPTURE(snippet);
    CHECK(use_of_x(snippet) == "write stray");
  }
}

TEST_CASE("macros that only compute are seen through, and all others are doubted") {
  CHECK(use_of_x("x[i] * SCALE", "#define SCALE (2 * ONE)\n#define ONE 1") == "read sure");
  CHECK(use_of_x("LARGER(x[i], 0)", "#define LARGER(x, y) ((x) > (y) ? (x) : (y))") == "read sure");
  CHECK(use_of_x("FIRST(x[i], 0) = 1", "#define FIRST(p, q) p") == "write sure");
  CHECK(use_of_x("SAME(i)++; x[i] = 1", "#define SAME(p) p") == "write stray");
  CHECK(use_of_x("f(&SAME(x[i]))", "#define SAME(p) p") == "write stray sure");
  CHECK(use_of_x("NEXT", "#define NEXT INNER\n#define INNER x[i + 1]") == "write stray");
  CHECK(use_of_x("BUMP(x[i])", "#define BUMP(p) ++p") == "write stray sure");
  CHECK(use_of_x("f(AT(x[i]))", "#define AT(p) &p") == "write stray sure");
  CHECK(use_of_x("JOIN(x, )[0]", "#define JOIN(p, q) p##q") == "write stray");
  CHECK(use_of_x("z[0]", "#define x z") == "write stray");
  CHECK(use_of_x("mystery", "#include \"absent.h\"") == "write stray");
  CHECK(use_of_x("cls_arg0[0]") == "write stray");
  CHECK(use_of_x("y[0]<:0:>") == "write stray");
}

TEST_CASE("an address that a branch may leave unused asks for no length") {
  CHECK(use_of_x("global int* p = &x[i]; if (i < k) *p = 1") == "write stray");
}

TEST_SUITE_END();
}  // namespace clsplice::test
