// The snippet analysis against generated snippets. CLSPLICE_STRESS asks for many more.
#include "algorithms/scan/scan_support.hpp"
#include "codegen/analysis/effects.hpp"
#include "codegen/snippet_generator.hpp"
#include "core/types.hpp"
#include "runtime/memory/storage.hpp"

namespace clsplice::test {
namespace {

struct Cell {
  std::array<int, 1> v;
};
CLSPLICE_STRUCT(Cell, v);

struct FourInts {
  std::array<int, 4> v;
};
CLSPLICE_STRUCT(FourInts, v);

unsigned seeds(unsigned quick, unsigned thorough) {
  return detail::environment("CLSPLICE_STRESS").empty() ? quick : thorough;
}

/// A sum that reads element `i + read_shift` of `in`, and writes element `i + write_shift` of `out`.
struct GeneratedScan {
  explicit GeneratedScan(unsigned seed) {
    SnippetGenerator generator(seed);
    holder = static_cast<Holder>(generator.below(3));
    read_shift = generator.below(4) == 0 ? 1 : 0;
    write_shift = static_cast<int>(generator.below(2));
    const std::string input = generator.read("in", holder, read_shift);
    spec = int_sum(fmt::format("const {0}* in, {0}* out, int k", type_of(holder)), input,
                   generator.write("out", holder, write_shift));
    spec.preamble = generator.preamble();
    output_loads = contains(spec.preamble + spec.output_statement, "+= item");
  }

  std::string text() const { return spec.preamble + spec.input_expr + '\n' + spec.output_statement; }

  Holder holder;
  int read_shift;
  int write_shift;
  bool output_loads;
  ScanSpec spec;
};

ElementwiseSpec generated_map(unsigned seed, bool is_guarded) {
  SnippetGenerator generator(seed);
  const std::string operation = generator.statement(is_guarded);
  const std::string lines = generator.harmless_lines();
  return {.arguments = "int* y, const int* x, int k", .operation = operation, .preamble = lines + generator.preamble()};
}

template <class Spec>
std::vector<detail::ArrayUse> uses_in(const Spec& spec, const std::string& snippet) {
  detail::SpecText text = detail::spec_text(spec, std::nullopt, {{"snippet", snippet}});
  const auto probe = [](const detail::UserCode&, const std::string& name) {
    return DType(detail::TypeInfo{DType::Kind::opaque, name, sizeof(int), alignof(int)});
  };
  return effects_of(read_spec(text, probe), snippet, {"i", "item"}).arrays;
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("the analysis misses no generated load or store, and no step to another element") {
  unsigned trusted = 0;
  unsigned followed = 0;
  for (unsigned seed = 0; seed < seeds(1000, 20'000); ++seed) {
    const GeneratedScan scan(seed);
    CAPTURE(scan.text());
    const detail::ArrayUse read = uses_in(scan.spec, scan.spec.input_expr)[0];
    const detail::ArrayUse written = uses_in(scan.spec, scan.spec.output_statement)[1];
    REQUIRE((read.may_read && written.may_write));
    REQUIRE(read.reach.after >= scan.read_shift);
    REQUIRE(written.reach.after >= scan.write_shift);
    REQUIRE((written.may_read || !scan.output_loads));
    trusted += written.may_stray() ? 0U : 1U;
    followed += !read.may_stray() && scan.spec.input_expr.starts_with("get") ? 1U : 0U;
  }
  CHECK(trusted > 5);
  CHECK(followed > 0);
}

TEST_CASE("generated text costs the length check only where it may skip the element") {
  for (unsigned seed = 0; seed < seeds(1000, 20'000); ++seed) {
    const bool is_guarded = seed % 3 == 0;
    const ElementwiseSpec spec = generated_map(seed, is_guarded);
    CAPTURE(spec.preamble + spec.operation);
    REQUIRE(uses_in(spec, spec.operation)[1].surely_at_i == !is_guarded);
  }
}

TEST_CASE("a cast of a row may write beyond the row") {
  const ElementwiseSpec spec{.arguments = "row* m", .preamble = "typedef int row[1];"};
  CHECK(uses_in(spec, "*(global int8*)m[i] = 0")[0].may_stray());
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("building");

TEST_CASE_FIXTURE(ScanFixture, "a generated scan in place gives the same by its chosen path as by the staged one") {
  const std::size_t n = long_length();
  const Ints values = random_values<int>(n + 2, 3, 0, 99);
  for (unsigned seed = 0; seed < seeds(4, 300); ++seed) {
    const GeneratedScan scan(seed);
    CAPTURE(scan.text());
    Ints expected = values;
    std::inclusive_scan(values.begin() + scan.read_shift, values.end() - 2 + scan.read_shift,
                        expected.begin() + scan.write_shift);
    ScanSpec staged = scan.spec;
    staged.input_expr += "\n#if 0\n#endif";
    for (const ScanSpec& spec : {scan.spec, staged}) {
      const Array as_ints = ints(values);
      const Array x = scan.holder == Holder::plain ? as_ints : detail::retyped(as_ints, dtype_of<Cell>());
      GenericScanKernel(context, spec)({.size = n}, x, x, 1);
      CHECK_SAME(as_ints, expected);
      if (path() == "staged" && seed % 8 != 0) break;  // Each build takes a while.
    }
    CHECK(path() == "staged");
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "a generated map refuses a short array, unless it guards the element") {
  for (unsigned seed = 0; seed < seeds(3, 300); ++seed) {
    const bool is_guarded = seed % 3 == 0;
    const ElementwiseSpec spec = generated_map(seed, is_guarded);
    CAPTURE(spec.preamble + spec.operation);
    const ElementwiseKernel map(context, spec);
    const Array y = zeros<int>(queue, 100);
    if (is_guarded) {
      CHECK_NOTHROW(map(y, zeros<int>(queue, 10), 1).wait());
    } else {
      CHECK_REFUSED("'x' has 10 elements", map(y, zeros<int>(queue, 10), 1));
    }
  }
}

TEST_CASE_FIXTURE(ScanFixture, "a write through a row that has become a pointer is staged") {
  constexpr std::size_t n = 200'000;
  ScanSpec spec = int_sum("row* m", "m[i][0]", "*(m[i] + 4) = item");
  spec.preamble = "typedef int row[4];";
  std::vector<FourInts> rows(n + 1, {{1, 1, 1, 1}});
  const Array m = to_device(queue, rows);
  GenericScanKernel(context, spec)({.size = n}, m);
  for (std::size_t i = 1; i <= n; ++i) rows[i].v[0] = static_cast<int>(i);
  CHECK_SAME(m, rows);
}

TEST_SUITE_END();
}  // namespace clsplice::test
