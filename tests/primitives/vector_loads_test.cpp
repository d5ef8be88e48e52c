#include "primitives/vector_loads.hpp"
#include "primitives/map.hpp"

#include "codegen/reading.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

std::size_t run_length(const char* arguments, const char* operation, const char* preamble = "") {
  const detail::UserCode code = read_on_host(
      {.name = "map", .arguments = arguments, .preamble = preamble, .snippets = {{"operation", operation}}});
  return detail::VectorLoads(code, code.snippets.front(), effects_of(code, operation, {"i"})).length();
}

std::vector<cl_uchar> some_bytes(std::size_t count, unsigned seed) {
  return random_values<cl_uchar>(count, seed, 0, 255);
}

}  // namespace

TEST_CASE("narrow arrays are held in runs only if the snippet cannot tell" * doctest::test_suite("host")) {
  const char* bytes = "const uchar* x, uchar* y, const int* table";
  CHECK(run_length(bytes, "y[i] += 2 * x[i]") == 16);
  CHECK(run_length(bytes, "if (x[i] > 3) y[i] = table[x[i]]") == 16);
  CHECK(run_length(bytes, "y[i] = x[i] + table[i]") == 4);
  CHECK(run_length("const short* x, double* y", "y[i] = x[i]") == 2);
  CHECK(run_length(bytes, "y[i] = f(x, x[i])", "uchar f(global const uchar* unused, uchar v) { return v; }") == 0);
  for (const char* operation :
       {"y[i] = i", "y[i] = x[i + 1]", "y[i] = x[i] + x[0]", "y[i] = *&x[i]", "y[i] = (x + 1)[i]", "y += 1; y[i] = 0",
        "long i = 3; y[i] = 0", "y[i] = global_i", "uchar own[2] = {0}; y[i] = own[i]", "y[i] = TWICE(x[i])",
        "for (int k = 0; k < 3; ++k) y[i] += k", "y[table[i]] = 1"}) {
    CAPTURE(operation);
    CHECK(run_length(bytes, operation, "#define TWICE(v) 2 * v") == 0);
  }
  CHECK(run_length("volatile uchar* y", "y[i] = 1") == 0);
  CHECK(run_length("constant uchar* x, uchar* y", "y[i] = x[i]") == 0);
  CHECK(run_length("const uchar3* x, uchar* y", "y[i] = x[i].x") == 0);
}

TEST_CASE_FIXTURE(DeviceFixture, "a map of narrow elements matches the host at every alignment and boundary" *
                                     doctest::test_suite("elementwise")) {
  const ElementwiseKernel mix(context, {.arguments = "const uchar* x, short* y, const short* table",
                                        .operation = "if (x[i] < 50) return; y[i] += table[x[i]]"});
  const std::vector<cl_short> table = random_values<cl_short>(256, 1, -99, 99);
  const std::size_t tile = map_policy(target, detail::VectorLoads::bytes).tile_size() * 8;
  for (const std::size_t n : lengths_around({8, tile, 3 * tile})) {
    for (const auto& [x_offset, y_offset, start] :
         {std::array<std::size_t, 3>{0, 0, 0}, {16, 8, 0}, {1, 0, 0}, {0, 4, 0}, {5, 5, 3}, {0, 0, 3}}) {
      const std::vector<cl_uchar> x = some_bytes(x_offset + start + n, 2);
      std::vector<cl_short> y = random_values<cl_short>(y_offset + start + n + 9, 3, -99, 99);
      const Array padded = to_device(queue, y);
      mix({.range = Range{start, start + n}}, to_device(queue, x).slice(x_offset, x.size()),
          padded.slice(y_offset, y.size()), to_device(queue, table));
      for (std::size_t i = start; i < start + n; ++i) {
        if (x[x_offset + i] >= 50) y[y_offset + i] = static_cast<cl_short>(y[y_offset + i] + table[x[x_offset + i]]);
      }
      CHECK_SAME(padded, y);
    }
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "a float sum of bytes is right, and its bits do not depend on where they start" *
                                     doctest::test_suite("reduction")) {
  const ReductionKernel add(context, {.arguments = "const uchar* x, float scale",
                                      .dtype = "float",
                                      .map_expr = "x[i] > 9 ? x[i] / scale : 0",
                                      .reduce_expr = "a + b",
                                      .neutral = "0"});
  const std::size_t tile = reduce_policy(target, "float", detail::VectorLoads::bytes).tile_size() * 16;
  for (const std::size_t n : lengths_around({16, tile, 2 * tile})) {
    CAPTURE(n);
    const std::vector<cl_uchar> x = random_values<cl_uchar>(n, 4, 0, 15);  // So that whole sums are exact.
    int expected = 0;
    for (const cl_uchar value : x) expected += value > 9 ? value : 0;
    CHECK(add(to_device(queue, x), 1).value.item<float>() == static_cast<float>(expected));
    CHECK_SAME(add(offset_view(x), 7).value, add(to_device(queue, x), 7).value.to_vector<float>());
  }
}

}  // namespace clsplice::test
