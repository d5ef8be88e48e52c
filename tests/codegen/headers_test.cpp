// An object means what its headers said when it was made, however an editor saved them.
#include "algorithms/scan/scan_support.hpp"
#include "cache_support.hpp"

namespace clsplice::test {
namespace {

struct HeaderFixture : CacheFixture, FreshContextFixture {
  std::string include_folder = "-I" + folder.path.string();

  HeaderFixture() { set_value(1); }
  void set_value(int value) const { folder.write("value.h", "#define VALUE " + std::to_string(value)); }

  ElementwiseSpec adding(const std::string& preamble = "#include \"value.h\"") const {
    return {.arguments = "int* y, const int* x",
            .operation = "y[i] = x[i] + VALUE",
            .preamble = preamble,
            .options = include_folder};
  }
};

int added_in_place(const ElementwiseKernel& add, const cl::CommandQueue& queue) {
  const Array x = zeros<int>(queue, 1);
  add(x, x);
  return x.item<int>();
}

}  // namespace

TEST_SUITE_BEGIN("building");

TEST_CASE_FIXTURE(HeaderFixture, "a map's later variant has the constructor's headers, and is stored under their key") {
  runtime.set_disk_cache(cache);
  const ElementwiseKernel add(context, adding());
  set_value(2);
  CHECK(added_in_place(add, queue) == 1);

  set_value(1);
  const Process next(cache);
  const ElementwiseKernel again(next.context, adding());
  std::filesystem::remove(folder.path / "value.h");
  CHECK(added_in_place(again, next.queue) == 1);
  CHECK(next.runtime.statistics().source_builds == 0);
}

TEST_CASE_FIXTURE(HeaderFixture,
                  "a scan's later variant has the constructor's headers, also those that it only asks for") {
  ScanSpec spec = int_sum("const int* x, int* y", "x[i] + VALUE", "y[i + 1] = item");
  spec.preamble = "#if __has_include(\"other.h\")\n#define VALUE 7\n#else\n#include NAME\n#endif";
  spec.options = {include_folder, "-DNAME=<value.h>"};
  const GenericScanKernel scan(context, spec);
  set_value(2);
  folder.write("other.h", "");
  const Array x = zeros<int>(queue, 4);
  scan({.size = 3}, x, x);
  CHECK_SAME(x, Ints{0, 1, 2, 3});
}

TEST_CASE_FIXTURE(HeaderFixture, "where the compiler chooses the header, the constructor builds every variant") {
  const ElementwiseKernel add(
      context, adding("#ifdef ELSEWHERE\n#define NAME <none.h>\n#else\n#define NAME <value.h>\n#endif\n#include NAME"));
  set_value(2);
  CHECK(added_in_place(add, queue) == 1);
}

TEST_CASE_FIXTURE(HeaderFixture, "the macros of a header that the compiler chooses do not reach the templates") {
  runtime.set_strategy(Strategy::gpu_portable);
  folder.write("value.h", "#define cls 3\n#define id 4\n#define ahead 5\n#define value 6");
  const ReductionKernel total(
      context,
      {.arguments = "const int* in",
       .dtype = "int",
       .map_expr = "in[i] * cls + id + ahead + value",
       .reduce_expr = "a + b",
       .neutral = "0",
       .preamble = "#ifdef ELSEWHERE\n#define NAME <none.h>\n#else\n#define NAME <value.h>\n#endif\n#include NAME",
       .options = include_folder});
  CHECK(total(to_device(queue, Ints{1, 2})).value.item<int>() == 39);
}

TEST_CASE_FIXTURE(HeaderFixture, "text means the same with a byte-order mark, CRLF, or no final newline") {
  const std::string mark = "\xef\xbb\xbf";
  folder.write("once.h", mark + "#pragma once\r\nint one(void) { return 1; }  // No newline follows.");
  folder.write("guarded.h",
               mark + "#ifndef G\r\n#define G\r\n#include \"once.h\"\r\nint two(void) { return 2; }\r\n#endif");
  const ElementwiseKernel map(context,
                              {.arguments = mark + "int* x,\r\nint k\r\n",
                               .operation = mark + "x[i] = SUM + k;\r\n",
                               .preamble = mark + "#include \"guarded.h\"\r\n#include \"once.h\"\r\n" + mark +
                                           "#include \"guarded.h\"\r\n#define SUM one() + \\\r\n  two() + FOUR",
                               .options = {mark + "-DFOUR=4\r\n", include_folder}});
  const Array x = zeros<int>(queue, 2);
  map(x, 8);
  CHECK_SAME(x, Ints{15, 15});
}

TEST_CASE_FIXTURE(HeaderFixture,
                  "an error names its header and line, and the lines after a header keep their numbers") {
  folder.write("bad.h", "\r\n\r\noops x;");
  CHECK_FAILS(BuildError, "bad.h, line 3", ElementwiseKernel(context, adding("#include \"bad.h\"")));
  CHECK_FAILS(BuildError, "preamble, line 2", ElementwiseKernel(context, adding("#include \"value.h\"\noops x;")));
  CHECK_FAILS(BuildError, "UTF-16", ElementwiseKernel(context, adding("\xff\xfe#")));
}

TEST_CASE_FIXTURE(HeaderFixture, "a selection is generated once, with the word include or with a header") {
  const Array x = to_device(queue, Ints{1, 2, 3});
  const SelectCall plain{.extra_args = {{"include_above", 1}}};
  const SelectCall with_header{.preamble = "#include \"value.h\"", .options = include_folder};
  for (int turn = 0; turn < 3; ++turn) {
    CHECK(copy_if(x, "ary[i] > include_above", plain).count.item<int>() == 2);
    CHECK(copy_if(x, "ary[i] > VALUE", with_header).count.item<int>() == 2);
  }
  CHECK(runtime.statistics().source_builds == 2);
  CHECK(runtime.statistics().memory_hits == 0);
}

TEST_SUITE_END();
}  // namespace clsplice::test
