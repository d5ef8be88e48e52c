// Options that take the library's words, huge elements, and mistakes that deserve a clear answer.
#include <fmt/format.h>

#include <cmath>

#include "algorithms/scan/scan_support.hpp"
#include "cache_support.hpp"
#include "core/limits.hpp"
#include "runtime/context/context_state.hpp"

namespace clsplice::test {
namespace {

DType struct_of_floats(std::size_t bytes) {
  return detail::describe_struct(fmt::format("Floats{}", bytes), bytes, sizeof(float),
                                 {{"v", "float", 0, {bytes / sizeof(float)}}});
}

template <class Field>
constexpr bool takes_zero = requires {
  Field{0};
};  // NOLINT(modernize-use-nullptr)
static_assert(!takes_zero<Snippet> && !takes_zero<Options> && !takes_zero<DType> && !takes_zero<Names>);

}  // namespace

TEST_SUITE_BEGIN("building");

TEST_CASE("a null pointer is empty text") {
  const char* none = nullptr;
  CHECK(Snippet(none).empty());
  CHECK(DType(none).kind() == DType::Kind::none);
}

TEST_CASE_FIXTURE(DeviceFixture, "a macro that renames a type changes the user's text, and not the arguments") {
  const ReductionKernel total(context, {.arguments = "const long* x, const wide* y, long k",
                                        .dtype = "long",
                                        .map_expr = "x[i] + y[i] + k + sizeof(long)",
                                        .reduce_expr = "a + b",
                                        .neutral = "0",
                                        .options = "-Dlong=int -Dwide=long -Dconst= -Dinline="});
  constexpr cl_long large = cl_long{1} << 40;
  const Array x = to_device(queue, std::vector<cl_long>{large, large});
  CHECK(total(x, ints({1, 2}), large).value.item<cl_long>() == 4 * large + 3 + 2L * 4);
}

TEST_CASE_FIXTURE(DeviceFixture, "the default comparison of unique keeps NaNs under any options") {
  const Array x = to_device(queue, std::vector<float>{NAN, NAN, 1, 1});
  CHECK(unique(x, {.options = "-cl-fast-relaxed-math"}).count.item<int>() == 3);
  CHECK(unique(x, {}).count.item<int>() == 3);
}

TEST_CASE_FIXTURE(DeviceFixture, "unique compares structs that hold long arrays") {
  const std::size_t width = is_on_platform("rusticl") ? 96 : 1536;  // It needs minutes for structs of kilobytes.
  std::vector<float> values(4 * width, 1);
  values[3 * width - 1] = values[4 * width - 1] = 2;
  const Array x = to_device(queue, values);
  const DType dtype = struct_of_floats(width * sizeof(float));
  const auto [out, count, event] = unique(wrap(queue, dtype, x.buffer(), 4));
  REQUIRE(count.item<int>() == 2);
  std::vector<float> expected(2 * width, 1);
  expected.back() = 2;
  CHECK_SAME(wrap(queue, "float", out.buffer(), 2 * width), expected);
}

TEST_CASE_FIXTURE(FreshContextFixture, "values that would overflow a stack are refused before any build") {
  const DType scanned = struct_of_floats(detail::largest_scanned + 4);
  const DType held = struct_of_floats(detail::largest_held + 4);
  CHECK_REFUSED("at most 524288 bytes",
                InclusiveScanKernel(context, {.dtype = scanned, .scan_expr = "b", .neutral = "{{0}}"}));
  CHECK_REFUSED("at most 2097152 bytes",
                ReductionKernel(context, {.dtype = held, .reduce_expr = "b", .neutral = "{{0}}"}));
  CHECK_REFUSED("at most 2097152 bytes", unique(empty(queue, held, 1)));
  ScanSpec fetching = int_sum("T* x", "before.v[0]", "x[i].v[0] = item");
  fetching.input_fetch_exprs = {{"before", "x", -1}};
  fetching.type_aliases = {{"T", held}};
  CHECK_REFUSED("the fetches of an index may have at most", GenericScanKernel(context, fetching));
  CHECK(runtime.statistics().source_builds == 0);
}

TEST_CASE_FIXTURE(DeviceFixture, "a segmented scan takes values of the largest size") {
  if (target.strategy != Strategy::cpu || !target.device.is_cpu) return;  // Local memory sets a lower limit.
  const DType dtype = struct_of_floats(detail::largest_scanned);
  const GenericScanKernel scan(
      context, {.arguments = "const T* x, int* y",
                .dtype = "T",
                .input_expr = "x[i]",
                .scan_expr = "across_seg_boundary ? b : joined(a, b)",
                .neutral = "{{0}}",
                .output_statement = "y[i] = item.v[i]",
                .is_segment_start_expr = "i == 2",
                .preamble = "T joined(T a, T b) { for (int k = 0; k < 4; ++k) a.v[k] += b.v[k]; return a; }",
                .type_aliases = {{"T", dtype}}});
  const Array ones = to_device(queue, std::vector<float>(detail::largest_scanned, 1));
  const Array y = zeros<int>(queue, 4);
  scan(wrap(queue, dtype, ones.buffer(), 4), y);
  CHECK_SAME(y, Ints{1, 2, 1, 2});
}

TEST_CASE_FIXTURE(FreshContextFixture, "on many cores, wide values still fit a worker's stack") {
  detail::DeviceFacts& facts = detail::ContextState::of(context())->devices.front();
  if (runtime.strategy() != Strategy::cpu || !facts.is_cpu) return;
  facts.compute_units = 8;
  const Snippet preamble = R"(
      T one(float x) { T t; for (int k = 0; k < sizeof t / 4; ++k) t.v[k] = x; return t; }
      T add(T a, T b) { for (int k = 0; k < sizeof a / 4; ++k) a.v[k] += b.v[k]; return a; })";
  const Array x = to_device(queue, std::vector<float>{1, 2, 3});
  const ReductionKernel total(context, {.arguments = "const float* x",
                                        .dtype = "T",
                                        .map_expr = "one(x[i])",
                                        .reduce_expr = "add(a, b)",
                                        .neutral = "one(0)",
                                        .preamble = preamble,
                                        .type_aliases = {{"T", struct_of_floats(1 << 20)}}});
  CHECK_SAME(wrap<float>(queue, total(x).value.buffer(), 1 << 18), std::vector<float>(1 << 18, 6));
  GenericScanKernel(context, {.arguments = "float* x",
                              .dtype = "T",
                              .input_expr = "one(x[i])",
                              .scan_expr = "add(a, b)",
                              .neutral = "one(0)",
                              .output_statement = "x[i] = item.v[i]",
                              .preamble = preamble,
                              .type_aliases = {{"T", struct_of_floats(1 << 18)}}})(x);
  CHECK_SAME(x, std::vector<float>{1, 3, 6});
}

TEST_CASE_FIXTURE(DeviceFixture, "the hints fit a float atomic, and a statement in an expression") {
  CHECK_FAILS(BuildError, "For floats there is only atomic_xchg",
              ElementwiseKernel(context, {.arguments = "float* x", .operation = "atomic_add(x, 1.0f)"}));
  CHECK_FAILS(BuildError, "This snippet is one expression",
              ReductionKernel(context, {.arguments = "int* x",
                                        .dtype = "int",
                                        .map_expr = "int v = x[i]; return v;",
                                        .reduce_expr = "a + b",
                                        .neutral = "0"}));
}

TEST_CASE_FIXTURE(CacheFixture, "a sort that cannot be recorded enqueues nothing") {
  const Process process;
  const Array keys = to_device(process.queue, Ints{2, 1});
  process.runtime.set_record_path(folder.path / "absent" / "kernels.toml");
  const auto before = process.runtime.statistics().launches;
  CHECK_THROWS_AS(sort(keys), Error);
  CHECK(process.runtime.statistics().launches == before);
}

TEST_SUITE_END();
}  // namespace clsplice::test
