#include "codegen/prelude.hpp"

#include "codegen/diagnosis.hpp"
#include "codegen/reading.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

detail::Source source_for(const detail::UserCode& code, const detail::DeviceFacts& device = {.name = "Plain GPU"}) {
  return generate(code, {.hooks = {expression_hook("cls_map", {}, code.snippet("map_expr"))}}, device);
}

detail::UserCode code_with(const std::string& map_expr, const std::string& arguments = "", const DType& dtype = "int") {
  return read_on_host({.arguments = arguments, .dtype = dtype, .snippets = {{"map_expr", map_expr}}});
}

std::string line_holding(const detail::Source& source, const std::string& text) {
  const std::string before = source.text().substr(0, source.text().find(text));
  return std::to_string(std::ranges::count(before, '\n') + 1);
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("types that the device cannot compute with are refused by name") {
  CHECK_REFUSED("argument 'x' is double2, but Plain GPU has no double arithmetic",
                source_for(code_with("0", "double2* x")));
  CHECK_REFUSED("dtype is cdouble_t, but Plain GPU has no double", source_for(code_with("0", "", "cdouble_t")));
  CHECK_REFUSED("dtype is half, but Plain GPU has no half arithmetic", source_for(code_with("0", "", "half")));
  CHECK_REFUSED("argument 's' is half", source_for(code_with("0", "half s")));
  CHECK_NOTHROW(source_for(code_with("0", "half* x")));
  CHECK_NOTHROW(source_for(code_with("0", "double* x, half s"), {.has_double = true, .has_half = true}));
}

TEST_CASE("each driver's log leads to the snippet, its line and its text") {
  const detail::UserCode code = code_with("1 +\r\n  oops(2)");
  const detail::Source source = source_for(code);
  const std::string line = line_holding(source, "oops");
  const std::string log_of_pocl = "error: /tmp/tempfile_a.cl:" + line + ":3: use of undeclared identifier 'oops'\n";
  const std::string log_of_nvidia =
      "<kernel>:" + line + ":3: error: use of undeclared identifier 'oops'\n  oops(2)\n  ^\n";
  const std::string log_of_ptxas = "ptxas fatal   : Unresolved extern function 'oops'\n";
  for (const std::string& log : {log_of_pocl, log_of_nvidia, log_of_ptxas}) {
    CAPTURE(log);
    const BuildError error = diagnose(code, source, log, {});
    CHECK(error.snippet() == "map_expr");
    CHECK(error.line() == 2);
    CHECK(error.text() == "oops(2)");
    CHECK(contains(error.log(), log == log_of_ptxas ? "Unresolved" : "map_expr:2:3: "));
    CHECK(error.source() == source.text());
  }
  const BuildError unplaced = diagnose(code, source, "the compiler gave up", {});
  CHECK(unplaced.snippet().empty());
  CHECK(contains(unplaced.what(), "the compiler gave up"));
}

TEST_CASE("a log leads to a header whose path has spaces") {
  const TemporaryFolder folder;
  folder.write("my header.h", "\noops");
  const std::string path = std::filesystem::canonical(folder.path / "my header.h");
  const auto code = read_on_host({.preamble = "#include \"" + path + '"', .snippets = {{"map_expr", "0"}}});
  const BuildError error = diagnose(code, source_for(code), "error: " + path + ":2:1: unknown type", {});
  CHECK(error.text() == "oops");
  CHECK(error.log() == "error: " + path + ":2:1: unknown type");
  CHECK(diagnose(code, source_for(code), "error: k:-2147483648:1: no such line", {}).line() == 0);
}

TEST_CASE("a snippet's last line never takes the generated one after it") {
  for (const std::string ending : {"\\", "\\ \f", "?\?/"})
    CHECK(contains(source_for(code_with("0 // " + ending)).text(), ending + "\n\n"));
}

TEST_CASE("a build that fails over double says that the device lacks it") {
  const detail::UserCode code = code_with("(double)1");
  const BuildError error = diagnose(code, source_for(code), "<kernel>:1:1: error: type 'double' requires cl_khr_fp64",
                                    {.name = "Plain GPU"});
  CHECK(contains(error.what(), "Plain GPU has no double arithmetic"));
}

TEST_CASE("tiles shrink to fit any type and device, or the type is refused") {
  for (const std::size_t local_memory : {1024U, 16384U, 49152U}) {
    for (const char* type : {"char", "int", "long4", "Nested"}) {
      const detail::Target target{
          {.quirks = {detail::Quirk::takes_ptx}, .max_group_size = 100, .local_memory = local_memory},
          Strategy::gpu_single_pass};
      const detail::Policy policy = scan_policy(target, type, true);
      CHECK(policy.group_size <= 64);
      CHECK(policy.items % 2 == 1);
      CHECK((policy.tile_size() + 4 * policy.group_size) * DType(type).size() < local_memory);
    }
  }
  const detail::Target tiny{{.name = "Tiny", .max_group_size = 64, .local_memory = 512}, Strategy::gpu_portable};
  CHECK_REFUSED("an element of 128 bytes is too large for the 512 bytes of local memory of Tiny",
                scan_policy(tiny, "double16", false));
}

TEST_SUITE_END();
}  // namespace clsplice::test
