#include "support.hpp"

namespace clsplice::test {
namespace {

template <class Kernel, class Spec>
BuildError build_error(const cl::Context& context, const Spec& spec) {
  try {
    const Kernel kernel(context, spec);
  } catch (const BuildError& error) {
    return error;
  }
  return {"nothing was thrown", {}};
}

std::string place(const BuildError& error) {
  return error.snippet() + ":" + std::to_string(error.line()) + ": " + error.text();
}

}  // namespace

TEST_SUITE_BEGIN("building");

TEST_CASE_FIXTURE(DeviceFixture, "a typo names the field, its line and the text") {
  const auto in_map = [&](const char* operation, const char* preamble) {
    return build_error<ElementwiseKernel>(
        context, ElementwiseSpec{.arguments = "float* x", .operation = operation, .preamble = preamble});
  };
  const BuildError error = in_map("x[i] = 1;\n  x[i] += typo", "// one\n// two");
  CHECK(place(error) == "operation:2: x[i] += typo");
  CHECK_MESSAGE(contains(error.what(), "operation, line 2: use of undeclared identifier 'typo'"),
                std::string(error.what()));
  CHECK(contains(error.what(), "\n    x[i] += typo"));
  CHECK(contains(error.log(), "operation:2:"));
  CHECK(contains(error.source(), "  x[i] += typo\n"));

  CHECK(place(in_map("x[i] = 1;\nx[i] = sqrtt(x[i])", "")) == "operation:2: x[i] = sqrtt(x[i])");
  CHECK(place(in_map("x[i] = f()", "\nfloat f() { retrun 1; }")) == "preamble:2: float f() { retrun 1; }");
  CHECK(place(in_map("x[i] = f()", "float f() {\n  return 1;")) == "preamble:1: float f() {");
  CHECK(place(build_error<ReductionKernel>(
            context, ReductionSpec{.dtype = "int", .reduce_expr = "a +\n", .neutral = "0"})) == "reduce_expr:1: a +");
  CHECK(place(build_error<ReductionKernel>(
            context, ReductionSpec{.dtype = "Hit", .reduce_expr = "a", .neutral = "\n0"})) == "neutral:2: 0");
  CHECK(contains(in_map("x[i] = max(i, 0)", "").what(), "i, n and N are long"));
  CHECK_REFUSED("'hue_map', which the preamble declares",
                ElementwiseKernel(context, {.operation = ";", .preamble = "int hue_map();", .name = "hue"}));
  const ScanSpec scan{.arguments = "int* x",
                      .dtype = "int",
                      .input_expr = "x[i]",
                      .scan_expr = "a + b",
                      .neutral = "0",
                      .output_statement = "x[i] = item",
                      .is_segment_start_expr = "flag[i]"};
  CHECK(place(build_error<GenericScanKernel>(context, scan)) == "is_segment_start_expr:1: flag[i]");
  CHECK_FAILS(Error, "no-such-option", ElementwiseKernel(context, {.operation = ";", .options = "-no-such-option"}));
}

TEST_CASE_FIXTURE(FreshContextFixture, "a program is built once, logged and dumped") {
  const TemporaryFolder folder;
  std::string log;
  runtime.set_log([&](std::string_view line) { (log += line) += '\n'; });
  runtime.set_dump_dir(folder.path / "new");
  const ElementwiseSpec spec{.arguments = "int* x", .operation = std::string_view("x[i] = 1"), .name = "ones"};
  for (int round = 0; round < 3; ++round) const ElementwiseKernel kernel(context, spec);
  CHECK(runtime.statistics().source_builds == 1);
  CHECK(runtime.statistics().memory_hits == 2);
  CHECK(contains(log, "ones: built for " + name_of(device)));
  CHECK(contains(log, "ones: found in memory"));

  const std::vector<std::filesystem::path> dumps(std::filesystem::directory_iterator(folder.path / "new"), {});
  REQUIRE(dumps.size() == 1);
  std::string dumped;
  std::getline(std::ifstream(dumps[0]), dumped, '\0');
  CHECK(contains(dumped, "\nx[i] = 1\n"));
  CHECK(contains(dumped, "ones_##kernel"));
}

TEST_CASE_FIXTURE(DeviceFixture, "an edited header is built anew, and its mistakes are placed in it") {
  const TemporaryFolder folder;
  const ElementwiseSpec spec{.arguments = "int* x",
                             .operation = "x[i] = VALUE",
                             .preamble = "#include \"outer.h\"",
                             .options = {"-I", folder.path.string()}};
  folder.write("outer.h", "#include \"inner.h\"\n#define end stride\n#define first 0\n");
  const Array x = zeros<int>(queue, 1);
  for (const int value : {1, 2}) {
    folder.write("inner.h", "#define VALUE " + std::to_string(value));
    ElementwiseKernel(context, spec)(x);
    CHECK(x.item<int>() == value);
  }
  folder.write("inner.h", "\nnonsense here;");
  CHECK(contains(place(build_error<ElementwiseKernel>(context, spec)), "inner.h:2: nonsense here;"));
}

TEST_CASE("a context's state ends with its last user") {
  const cl::Device device = device_of(default_queue());
  const cl::Context context(device);
  const cl::CommandQueue queue(context, device);
  {
    const Array x = to_device(queue, Ints{1, 2});
    CHECK(sum(x).value.item<int>() == 3);
    CHECK(sum(x).value.item<int>() == 3);
    CHECK(Runtime(context).statistics().source_builds == 1);
  }
  CHECK(Runtime(context).statistics().source_builds == 0);
}

TEST_CASE_FIXTURE(DeviceFixture, "devices are found by kind, number and name") {
  const cl::Device device = device_of(queue);
  CHECK(default_queue()() == queue());
  CHECK(find_device(target.device.is_cpu ? "CPU" : "GPU")() == device());
  CHECK(find_device(name_of(device).substr(1))() == device());
  CHECK(find_device("0:0")() != nullptr);
  CHECK_REFUSED(name_of(device), find_device("no such thing"));
  CHECK_NOTHROW(Runtime::set_default_device(device));
  CHECK_REFUSED("already on", Runtime::set_default_device(cl::Device()));
}

TEST_SUITE_END();
}  // namespace clsplice::test
