#include "codegen/analysis/effects.hpp"

#include <fmt/format.h>

#include "codegen/reading.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

struct WithArray {
  int values[2];  // NOLINT(modernize-avoid-c-arrays)
};
CLSPLICE_STRUCT(WithArray, values);

detail::Effects effects_on_x(const std::string& snippet, const std::string& preamble, const std::string& x = "int* x",
                             const TypeAliases& aliases = {}) {
  const auto code = read_on_host({.arguments = x + ", int* y, int k",
                                  .preamble = preamble,
                                  .type_aliases = aliases,
                                  .snippets = {{"snippet", snippet}}});
  return effects_of(code, snippet, {"i"});
}

/// What the snippet does to `x`: "unused", or "read" or "write", then "stray" and "sure" where they hold.
std::string use_of_x(const std::string& snippet, const std::string& preamble = "", const std::string& x = "int* x",
                     const TypeAliases& aliases = {}) {
  const detail::ArrayUse use = effects_on_x(snippet, preamble, x, aliases).arrays[0];
  if (!use.is_used()) return "unused";
  return std::string(use.may_write ? "write" : "read") + (use.may_stray() ? " stray" : "") +
         (use.surely_at_i ? " sure" : "");
}

/// The shifts from `i` within which it stays, or "anywhere".
std::string reach_in_x(const std::string& snippet, const std::string& preamble = "") {
  const auto [before, after] = effects_on_x(snippet, preamble).arrays[0].reach;
  return before == detail::Reach::unbounded ? "anywhere" : fmt::format("{} to {}", -before, after);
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

TEST_CASE("macros are seen through in each of their meanings, and those that cannot be are doubted") {
  CHECK(use_of_x("x[i] * SCALE", "#define SCALE (2 * ONE)\n#define ONE 1") == "read sure");
  CHECK(use_of_x("LARGER(x[i], 0)", "#define LARGER(x, y) ((x) > (y) ? (x) : (y))") == "read sure");
  CHECK(use_of_x("FIRST(x[i], 0) = 1", "#define FIRST(p, q) p") == "write sure");
  CHECK(use_of_x("SAME(i)++; x[i] = 1", "#define SAME(p) p") == "write stray");
  CHECK(use_of_x("f(&SAME(x[i]))", "#define SAME(p) p") == "write stray sure");
  CHECK(use_of_x("NEXT", "#define NEXT INNER\n#define INNER x[i + 1]") == "read stray");
  CHECK(use_of_x("BUMP(x[i])", "#define BUMP(p) ++p") == "write sure");
  CHECK(use_of_x("NOTE((x, &i)); y[i] = x[i]", "#define NOTE(what)") == "read sure");
  CHECK(use_of_x("USE(x[i])", "#ifdef A\n#define USE(p) p\n#else\n#define USE(p) p++\n#endif") == "write sure");
  CHECK(use_of_x("f((far)&x[i])", "#define NAME far\ntypedef global int* NAME;") == "write stray sure");
  CHECK(use_of_x("USE(x[i])", "#define USE(p) p\n_Pragma(\"pop_macro(\\\"USE\\\")\")").starts_with("write stray"));
  CHECK(use_of_x("f(AT(x[i]))", "#define AT(p) &p") == "write stray sure");
  CHECK(use_of_x("JOIN(x, )[0]", "#define JOIN(p, q) p##q") == "write stray");
  CHECK(use_of_x("z[0]", "#define x z") == "write stray");
  CHECK(use_of_x("mystery", "#include \"absent.h\"") == "write stray");
  CHECK(use_of_x("cls_arg0[0]") == "write stray");
  CHECK(use_of_x("y[0]<:0:>") == "write stray");
}

TEST_CASE("a constant shift from i bounds the reach") {
  CHECK(reach_in_x("x[i + 1] = 0") == "0 to 1");
  CHECK(reach_in_x("x[i - 2] + x[3 + i]") == "-2 to 3");
  CHECK(reach_in_x("x[i - BACK]", "#define BACK 12") == "-12 to 0");
  CHECK(reach_in_x("f(x, i)", "int f(global int* p, long j) { return p[j - 1]; }") == "-1 to 0");
  for (const char* snippet :
       {"x[1 - i]", "x[i + k]", "x[i + 010]", "x[i + 0x10]", "x[i + 1 * k]", "x[i * 2]", "x[i + i]",
        "x[i + 99999999999]", "x[i + 'a']", "++i, x[i + 1]", "x[i + STEP]", "*x", "x[0]"}) {
    CAPTURE(snippet);
    CHECK(reach_in_x(snippet, "#ifdef A\n#define STEP 1\n#else\n#define STEP 100\n#endif") == "anywhere");
  }
}

TEST_CASE("a plain store is told from one that also loads") {
  const auto may_read = [](const char* snippet) { return effects_on_x(snippet, "").arrays[0].may_read; };
  for (const char* snippet : {"x[i] = 1", "if (k) x[y[i]].lo.x = 1", "*x = 1", "x->a = 1", "y[i] = x[i] = 2"}) {
    CAPTURE(snippet);
    CHECK(!may_read(snippet));
  }
  for (const char* snippet : {"x[i] += 1", "++*x", "(*x)++", "*x++ = 1", "*(y + x[i]) = 1", "y[x[i]] = 1", "x[i] == 1",
                              "x[x[i]] = 1", "atomic_xchg(x, 1)", "f(&*x)", "f(&x->a)"}) {
    CAPTURE(snippet);
    CHECK(may_read(snippet));
  }
}

TEST_CASE("a pointer is followed into the preamble's functions") {
  const auto use_in = [](const char* body, const char* call = "f(x, i)", const char* x = "int* x") {
    return use_of_x(call,
                    fmt::format(R"(typedef int whole; typedef long place;
        int at(const __global whole* restrict q, const place n) {{ return q[n]; }}
        void set(global int* q, long n) {{ q[n] = 0; }}
        static inline int f(global int* p, long j) {{ {} }})",
                                body),
                    x);
  };
  CHECK(use_in("return j;") == "unused");
  CHECK(use_in("return p[j];") == "read");
  CHECK(use_in("return at(p, j);") == "read");
  CHECK(use_in("set(p, j);") == "write");
  CHECK(use_in("p[j] = 1;", "f(x, i)", "const int* x") == "write");
  CHECK(use_in("return p[j];", "f(x, i)", "const int* x") == "read");
  for (const char* body : {"return *p;", "return p[p[j]];", "++j; return p[j];", "return at(p + 1, j);",
                           "return at(&p[j], j);", "return at(p, j / 2);", "return vload2(j, p).x;"}) {
    CAPTURE(body);
    CHECK(use_in(body) == "read stray");
  }
  for (const char* body :
       {"*p = 1;", "set(p, k);", "return *p++;", "global int* q = p;", "unknown(p);", "atomic_inc(p);",
        "return f(p, j);", "return __builtin_x(p[j]);", "return at((global int*)p, j);"}) {
    CAPTURE(body);
    CHECK(use_in(body) == "write stray");
  }
  CHECK(use_in("return p[j];", "f(x, i)", "char* x") == "read stray");
  CHECK(use_in("return p[j];", "f(x, i++)") == "read stray");
  CHECK(use_of_x("f(x)", "int f(global WithArray* p) { return g(p->values); }", "WithArray* x") == "write stray");
  CHECK(use_of_x("f(x)", "typedef int row[1]; int f(global row* p) { return g(*p); }") == "write stray");
}

TEST_CASE("a parameter stands for i only if its type holds every index") {
  const auto use_by = [](const char* type, const TypeAliases& aliases) {
    return use_of_x("f(x, i)", fmt::format("int f(global int* p, {} j) {{ return p[j]; }}", type), "int* x", aliases);
  };
  CHECK(use_by("unsigned long", {}) == "read");
  CHECK(use_by("int", {}) == "read stray");
  CHECK(use_by("int", {{"index_type", "int"}}) == "read");
  CHECK(use_by("index_type", {{"index_type", "int"}}) == "read");
  CHECK(use_by("short", {{"index_type", "int"}}) == "read stray");
  CHECK(use_by("float", {{"index_type", "int"}}) == "read stray");
}

TEST_CASE("a function is followed only as every compiler sees it") {
  const auto use_in = [](const std::string& before, const std::string& body, const std::string& after = "") {
    return use_of_x("f(x, i)", before + "\nint f(global int* p, long j) {\n" + body + "\n}\n" + after);
  };
  CHECK(use_in("#define USE(v) v", "return USE(p[j]);", "#undef USE\n#define USE(v) v++") == "read");
  CHECK(use_in("#define USE(v) v++", "return USE(p[j]);", "#undef USE\n#define USE(v) v") == "write");
  CHECK(use_in("", "#define HALF 0.5\nreturn HALF * p[j];\n#undef HALF") == "read");
  CHECK(use_in("#ifndef TWO\n#define TWO 2\n#endif", "return TWO * p[j];") == "read");
  std::string constants;
  for (const char name : std::string_view("ABCDEFGHK"))
    constants += fmt::format("#ifndef {0}\n#define {0} (-1)\n#endif\n", name);
  CHECK(use_of_x("x[i] + A + B + C + D + E + F + G + H + K", constants) == "read sure");
  CHECK(use_in("", "#if 0\np[0] = 1;\n#else\nreturn p[j];\n#endif") == "read");
  CHECK(use_in("", "#ifdef A\np[0] = 1;\n#endif") == "write stray");
  CHECK(use_in("", "#ifdef A\n#define j 0\n#endif\nreturn p[j];") == "write stray");
  CHECK(use_in("#ifdef A\n#define USE(v) v++\n#endif", "return USE(p[j]);") == "write stray");
  CHECK(use_in("#define JOIN(a, b) a##b", "return JOIN(q, 1)[j];") == "write stray");
  CHECK(use_in("#ifdef A", "return p[j];", "#endif") == "write stray");
  CHECK(use_in("__attribute__((overloadable))", "return p[j];") == "write stray");
}

TEST_CASE("a printf counts only where the snippet may reach it") {
  const auto may_print = [](const char* snippet, const char* more = "") {
    const std::string preamble = "#define SHOW printf(\"\")\nvoid show() { SHOW; }\nvoid outer() { show(); }\n";
    return effects_on_x(snippet, preamble + more).may_print;
  };
  CHECK(!may_print("x[i]"));
  CHECK(!may_print("QUIET(SHOW)", "#define QUIET(what)"));
  CHECK(may_print("SHOW"));
  CHECK(may_print("outer()"));
  CHECK(may_print("f()", "#ifdef A\nvoid f() { outer(); }\n#endif"));
  CHECK(may_print("f()", "#ifdef A\n#define LOUD SHOW\n#endif\nvoid f() { LOUD; }"));
}

TEST_CASE("a name is sure only if every reading has it, and not as a member") {
  const auto names_k = [](const std::string& snippet, const std::string& preamble = "") {
    const auto code = read_on_host({.arguments = "int k", .preamble = preamble, .snippets = {{"snippet", snippet}}});
    return names_in(code, snippet).contains("k");
  };
  CHECK(names_k("(a + b) % k"));
  CHECK(names_k("WRAP(a + b)", "#define WRAP(sum) ((sum) % k)"));
  CHECK(!names_k("a.k + b.k /* k */"));
  CHECK(!names_k("f(a, b)", "int f(int k, int m) { return k + m; }"));
  CHECK(!names_k("DROP(k) a + b", "#define DROP(what)"));
  CHECK(!names_k("a + b MORE", "#ifdef __ENDIAN_LITTLE__\n#define MORE\n#else\n#define MORE + k\n#endif"));
  CHECK(!names_k("({ int k = a; k + b; })"));
}

TEST_CASE("an address that a branch may leave unused asks for no length") {
  CHECK(use_of_x("global int* p = &x[i]; if (i < k) *p = 1") == "write stray");
}

TEST_SUITE_END();
}  // namespace clsplice::test
