// Random snippets whose true effects are known.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <random>
#include <string>
#include <vector>

namespace clsplice::test {

/// Each element of an array is one `int`: a plain one, a typedef's array of one, or a struct with such an array.
enum class Holder { plain, row, cell };

inline const char* type_of(Holder holder) {
  return holder == Holder::plain ? "int" : holder == Holder::row ? "row" : "Cell";
}

/// The snippets may name the arrays that they are given, and a scalar `k` that is 1.
class SnippetGenerator {
 public:
  explicit SnippetGenerator(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  /// Declares only what the snippets so far use, since a writable pointer in it makes the analysis trust less.
  std::string preamble() const {
    std::string text = "typedef int row[1];\n";
    for (const auto& [name, declaration] : declarations) {
      if (used_.find(name) != std::string::npos) (text += declaration) += '\n';
    }
    return text + functions_;
  }

  /// An expression for the `int` of element `i + shift`.
  std::string read(const std::string& array, Holder holder, int shift) {
    if (below(4) == 0) {
      return call("int get", "const ", array, holder, shift,
                  [&](int left) { return "return " + read("from", holder, left); });
    }
    if (below(3) != 0) return place(array, holder, shift, "const ");
    return one_of({"load({0})", "vload2(0, {0}).s0", "as_int(*(global const float*){0})"},
                  address(array, holder, shift, "const "));
  }

  /// A statement that stores `item` there.
  std::string write(const std::string& array, Holder holder, int shift) {
    if (below(4) == 0)
      return call("void put", "", array, holder, shift, [&](int left) { return write("from", holder, left); });
    if (below(3) != 0) {
      return one_of({"{0} = item", "{0} = item", "SET({0}, item)", "if (k) {0} = item", "{0} = 0, {0} += item"},
                    place(array, holder, shift, ""));
    }
    return one_of({"store({0}, item)", "atomic_xchg({0}, item)", "*(global uint*){0} = item",
                   "{{ global int* p = {0}; *p = item; }}", "vstore4(as_char4(item), 0, (global char*){0})"},
                  address(array, holder, shift, ""));
  }

  /// A statement that stores into `y[i]` and surely reads `x[i]`, unless it `is_guarded`.
  std::string statement(bool is_guarded) {
    std::string value = one_of({"x[i]", "x[(i)]", "(x)[i]", "x [ i ] /* ?? & */", "OWN", "ELEMENT(x, i)"}, "");
    const std::size_t guard_at = is_guarded ? below(2) : 2;
    if (guard_at == 0) {
      value = one_of({"(i < k ? {0} : 0)", "(i >= k || {0})", "(i < k && {0})", "(int)sizeof({0})", "DROP({0})",
                      "GUARD({0})", "(i < k ? 1, {0} : 0)", "PERHAPS({0})"},
                     value);
    }
    for (std::size_t steps = below(4); steps > 0; --steps) {
      value = one_of({"({0} + ((k) & i))", "((k) & {0})", "(int)abs({0})", "(whole)({0})", "SAME({0})", "({0} * TWO)",
                      "({0} > 0 ? 1 : 2)", "({0} && k)", "({0} + (k ? 1 : 2))", "({0} + (int)sizeof(int))",
                      "max((int){0}, k)", "({0} + (int)(i & 1))", "({0} + (INT_MAX & k))", "LARGER({0}, 0)"},
                     value);
    }
    std::string text = "y[i] = " + value + ';';
    if (guard_at == 1) {
      text = one_of({"if (i < k) {{ {0} }}", "if (i >= k) return; {0}", "if (i >= k) PYOPENCL_ELWISE_CONTINUE; {0}",
                     "if (i >= k) {{}} else {0}", "for (long j = i; j < k; ++j) {0}", "i = 0; {0}", "LEAVE; {0}",
                     "{{ long i = 0; {0} }}", "\n#ifdef ELSEWHERE\n{0}\n#endif\n", "switch (i) {{ case 0: {0} }}"},
                    text);
    }
    for (std::size_t steps = below(3); steps > 0; --steps) {
      text = one_of(
          {"{{ {0} }}", "{0} if (k) y[i] += 0;", "if (k) y[i] = 0; {0}", "do {{ {0} }} while (0);",
           "for (int j = 0; j < k; ++j) {{ if (j) break; }} {0}", "// if (include) return;\n{0}",
           "\n#ifdef ELSEWHERE\ny[i] = 0;\n#endif\n{0}", "\n#pragma unroll\nfor (int j = 0; j < 2; ++j) {{}} {0}"},
          text);
    }
    return text;
  }

  /// Lines of a preamble that change no snippet's meaning.
  std::string harmless_lines() {
    return one_of({"", "#ifndef __OPENCL_VERSION__\n#include <math.h>\n#endif\n", "#if 0\n#define x y\n#endif\n",
                   "#ifdef __cplusplus\n#include <cmath>\n#endif\n", "#ifdef __CUDACC__\n#include <cuda.h>\n#endif\n",
                   "#if !defined(__OPENCL_VERSION__)\n#define abs(v) 0\n#endif\n", "// What?\?! <: #include\n",
                   "#define UNUSED(p, q) p##q = x[i++]\n", "#pragma OPENCL FP_CONTRACT OFF\n"},
                  "");
  }

 private:
  inline static const std::vector<std::pair<std::string, std::string>> declarations{
      {"SAME", "#define SAME(v) v"},
      {"SET", "#define SET(to, value) to = value"},
      {"STEP", "#define STEP(p, d) (p)[d]"},
      {"ADDRESS", "#define ADDRESS(v) (&v)"},
      {"OWN", "#define OWN x[i]"},
      {"ELEMENT", "#define ELEMENT(array, at) array[at]"},
      {"DROP", "#define DROP(v) 0"},
      {"GUARD", "#define GUARD(v) (i < k ? v : 0)"},
      {"PERHAPS", "#ifdef ELSEWHERE\n#define PERHAPS(v) v\n#else\n#define PERHAPS(v) 0\n#endif"},
      {"LEAVE", "#define LEAVE if (i >= k) return"},
      {"TWO", "#ifndef TWO\n#define TWO 2\n#endif"},
      {"LARGER", "#define LARGER(p, q) ((p) > (q) ? (p) : (q))"},
      {"whole", "typedef int whole;"},
      {"pointer", "typedef global int* pointer;"},
      {"load(", "int load(global const int* p) { return *p; }"},
      {"store(", "void store(global int* p, int value) { *p = value; }"}};

  std::string one_of(std::initializer_list<std::string_view> patterns, const std::string& first,
                     const std::string& second = "") {
    const std::string_view pattern = std::data(patterns)[below(patterns.size())];
    used_ += pattern;
    return fmt::format(fmt::runtime(pattern), first, second);
  }

  /// A call of a new function, whose `body` takes what the arguments have left of the shift. Its array is `from`.
  std::string call(const std::string& head, const std::string& qualifier, const std::string& array, Holder holder,
                   int shift, const std::function<std::string(int)>& body) {
    const std::size_t shifted_by = shift == 0 ? 0 : below(4);  // The body, the pointer, the index, or a step.
    const std::string pointer = shifted_by == 1 ? one_of({"{0} + 1", "&{0}[k]", "k + {0}"}, array) : array;
    const std::string at = index(shifted_by == 2 ? 1 : 0);
    const std::string step = shifted_by == 3 ? one_of({"++i; ", "from += k; ", "SET(i, i + 1); "}, "") : "";
    const std::string text = step + body(shifted_by == 0 ? shift : 0);
    const std::string name = head + std::to_string(functions_.size());
    const std::string item = qualifier.empty() ? "item" : "0";
    functions_ += fmt::format("{}(global {}{}* from, long i, int k, int item) {{ {}; }}\n", name, qualifier,
                              type_of(holder), text);
    return fmt::format("{}({}, {}, k, {})", name.substr(name.find(' ') + 1), pointer, at, item);
  }

  std::string index(int shift) {
    if (shift == 0) return one_of({"i", "i", "i", "(i)", "SAME(i)"}, "");
    return one_of({"i + 1", "1 + i", "k + i", "SAME(i) + 1", "-~i"}, "");
  }

  /// An operand that a cast or a `*` may precede.
  std::string address(const std::string& array, Holder holder, int shift, const std::string& qualifier) {
    const bool shifts_pointer = shift != 0 && below(3) != 0;
    const std::string at = index(shifts_pointer ? 0 : shift);
    std::string pointer =
        holder == Holder::plain ? one_of({"({0} + ({1}))", "&{0}[{1}]", "&({1})[{0}]", "ADDRESS({0}[{1}])"}, array, at)
        : holder == Holder::row
            ? one_of({"{0}[{1}]", "({0}[{1}])", "*({0} + ({1}))", "&{0}[{1}][0]"}, array, at)
            : one_of({"{0}[{1}].v", "({0}[{1}]).v", "({0} + ({1}))->v", "SAME({0}[{1}]).v"}, array, at);
    for (std::size_t steps = below(3); steps > 0; --steps) {
      pointer = one_of({"(global {1}int*){0}", "(pointer){0}", "SAME({0})", "(global {1}int*)(size_t){0}", "&*{0}",
                        "(k ? {0} : 0)", "({0} + k - 1)", "(global {1}int*)(global {1}char*){0}"},
                       pointer, qualifier);
    }
    return shifts_pointer ? one_of({"({0} + 1)", "(k + {0})", "&({0})[1]"}, pointer) : pointer;
  }

  std::string place(const std::string& array, Holder holder, int shift, const std::string& qualifier) {
    if (below(2) == 0) return one_of({"*{0}", "({0})[0]", "STEP({0}, 0)"}, address(array, holder, shift, qualifier));
    const bool shifts_within = holder != Holder::plain && shift != 0 && below(2) == 0;
    std::string element =
        one_of({"{0}[{1}]", "{0}[{1}]", "({0}[{1}])", "SAME({0}[{1}])"}, array, index(shifts_within ? 0 : shift));
    if (holder == Holder::plain) return element;
    return element + (holder == Holder::cell ? ".v" : "") + (shifts_within ? "[k]" : "[0]");
  }

  std::mt19937 random_;
  std::string functions_;
  std::string used_;  // All the patterns so far.
};

}  // namespace clsplice::test
