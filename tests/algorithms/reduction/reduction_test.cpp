#include "support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("reduction");

TEST_CASE_FIXTURE(DeviceFixture, "a sum matches the host at every boundary") {
  const ReductionKernel add(context, {.dtype = "uint", .reduce_expr = "a + b", .neutral = "0"});
  const detail::Policy policy = reduce_policy(target, "uint", 4);
  const std::size_t all_groups = policy.groups(1U << 30U, target.device) * policy.tile_size();
  for (const std::size_t n :
       lengths_around({std::max<std::size_t>(policy.accumulators, 1), policy.group_size, policy.tile_size(),
                       2 * policy.tile_size(), all_groups, 2 * all_groups + 77})) {
    CAPTURE(n);
    const auto values = random_values<cl_uint>(n, 7, 0, ~0U);
    CHECK(add(offset_view(values)).value.item<cl_uint>() == std::reduce(values.begin(), values.end()));
  }
  CHECK_REFUSED("'in': expected an array of uint, got an array of float", add(zeros<float>(queue, 3)));
}

TEST_CASE_FIXTURE(DeviceFixture, "a reduction takes ranges, with or without an array") {
  const ReductionKernel add(context, {.dtype = "uint", .reduce_expr = "a + b", .neutral = "0"});
  CHECK(add({.range = Range{9, -1, -1}}, to_device(queue, std::vector<cl_uint>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}))
            .value.item<cl_uint>() == 45);
  CHECK(add({.range = Range{0, 8193, 2}}, to_device(queue, std::vector<cl_uint>(8193, 1))).value.item<cl_uint>() ==
        4097);

  const ReductionKernel indices(context, {.dtype = "long2",
                                          .map_expr = "(long2)(i, n)",
                                          .reduce_expr = "(long2)(a.x + b.x, max(a.y, b.y))",
                                          .neutral = "0"});
  const auto sum_and_n = [&](Range range) {
    const auto result = indices({.range = range}).value.item<cl_long2>();
    return std::vector<cl_long>{result.s[0], result.s[1]};
  };
  CHECK(sum_and_n({0, 5, 1}) == std::vector<cl_long>{10, 5});
  CHECK(sum_and_n({2, 6}) == std::vector<cl_long>{14, 4});
  CHECK(sum_and_n({1L << 33, (1L << 33) + 100'000}) == std::vector<cl_long>{(100'000L << 33) + 4'999'950'000, 100'000});
  CHECK(sum_and_n({300'000, 0, -3}) == std::vector<cl_long>{15'000'150'000, 100'000});
  CHECK_REFUSED("the call needs a range", indices());
}

TEST_CASE_FIXTURE(DeviceFixture, "the result goes to any position, the input's own too, with no wait") {
  const ReductionKernel add(context, {.dtype = "uint", .reduce_expr = "a + b", .neutral = "0"});
  std::vector<cl_uint> values(50'000, 1);
  const Array x = to_device(queue, values);
  cl::UserEvent gate(context);
  const auto [value, event] = add({.wait_for = gate, .out = x.slice(3, 4)}, x);
  CHECK_FALSE(is_complete(event));
  gate.setStatus(CL_COMPLETE);
  values[3] = 50'000;
  CHECK_SAME(x, values);
  CHECK(value.offset() == 3);
  CHECK_REFUSED("out: expected one element, got 2", add({.out = x.slice(0, 2)}, x));
  CHECK_REFUSED("out: expected an array of uint, got an array of int", add({.out = ints({0})}, x));
}

TEST_CASE_FIXTURE(DeviceFixture, "arrays may be called a and b, and the operator and the neutral see the arguments") {
  const ReductionKernel inner(context, {.arguments = "const int* a, const int* b, int m",
                                        .dtype = "int",
                                        .map_expr = "a[i] * b[i] % m  // A comment, with a comma.",
                                        .reduce_expr = "(a + b) % m",
                                        .neutral = "m - m",
                                        .preamble = "#define width 0\n#define totals 0"});
  CHECK(inner(ints(counting(10)), ints(counting(10)), 1000).value.item<int>() == 285);
  CHECK(inner(ints({3, 4, 5}), ints({1, 1, 1}), 5).value.item<int>() == 2);
}

TEST_CASE_FIXTURE(DeviceFixture, "an arg-min may read the array in its operator") {
  const ReductionKernel argmin(context,
                               {.arguments = "const int* x",
                                .dtype = "int",
                                .map_expr = "i",
                                .reduce_expr = "a < 0 ? b : b < 0 ? a : x[a] < x[b] || (x[a] == x[b] && a < b) ? a : b",
                                .neutral = "-1"});
  const Ints values = random_values(70'001, 3, 0, 5000);
  CHECK(argmin(ints(values)).value.item<int>() == std::ranges::min_element(values) - values.begin());
  CHECK(argmin(ints({})).value.item<int>() == -1);
}

TEST_CASE_FIXTURE(DeviceFixture, "the map is evaluated once for each index") {
  const ReductionKernel bump(context, {.arguments = "int* x",
                                       .dtype = "int",
                                       .map_expr = "(x[i] = x[i] + 1)",
                                       .reduce_expr = "a > b ? a : b",
                                       .neutral = "0"});
  const Array x = ints({1, 2, 3});
  CHECK(bump(x).value.item<int>() == 4);
  CHECK_SAME(x, Ints{2, 3, 4});
  const Array many = zeros<int>(queue, 70'001);
  CHECK(bump(many).value.item<int>() == 1);
  CHECK_SAME(many, Ints(70'001, 1));
}

TEST_CASE_FIXTURE(DeviceFixture,
                  "a sum needs no operator, and its map may loop, and write arrays that overlap or hold the result") {
  const ReductionKernel stir(context,
                             {.arguments = "uint* x, uint* y",
                              .dtype = "uint",
                              .map_expr = "x[i] += triangle(i % 4), y[i] *= 3, x[i]",
                              .preamble = "uint triangle(int k) { uint t = 0; while (k > 0) t += k--; return t; }"});
  const detail::Policy policy = reduce_policy(target, "uint", 4);
  const std::size_t tile = (target.strategy == Strategy::cpu ? policy : with_loops(policy)).tile_size();
  for (const std::size_t n : lengths_around({tile, 40 * tile})) {
    CAPTURE(n);
    const auto values = random_values<cl_uint>(n, 7, 0, ~0U);
    std::vector<cl_uint> moved = values, tripled = values, both = values;
    for (std::size_t i = 0; i < n; ++i) {
      moved[i] += static_cast<cl_uint>(i % 4 * (i % 4 + 1) / 2);
      tripled[i] *= 3;
      both[i] = 3 * moved[i];
    }
    const Array x = offset_view(values), y = offset_view(values), same = offset_view(values);
    CHECK(stir(same, same).value.item<cl_uint>() == std::reduce(both.begin(), both.end()));
    CHECK_SAME(same, both);
    const cl_uint total = std::reduce(moved.begin(), moved.end());
    CHECK(stir(x, y).value.item<cl_uint>() == total);
    CHECK_SAME(x, moved);
    CHECK_SAME(y, tripled);
    if (n == 0) continue;
    y.assign(values);
    stir({.out = y.first(1)}, offset_view(values), y);
    tripled[0] = total;
    CHECK_SAME(y, tripled);
  }
  using Complex = std::complex<float>;
  const ReductionKernel add(context, {.dtype = "T", .type_aliases = {{"T", dtype_of<Complex>()}}});
  CHECK(add(to_device(queue, std::vector<Complex>{{1, 2}, {3, -5}})).value.item<Complex>() == Complex(4, -3));
  CHECK_REFUSED("reduce_expr is missing", ReductionKernel(context, {.dtype = "Hit"}));
  CHECK_REFUSED("neutral is missing", ReductionKernel(context, {.dtype = "int", .reduce_expr = "a * b"}));
  CHECK_REFUSED("reduce_expr is missing", ReductionKernel(context, {.dtype = "int", .neutral = "1"}));
}

TEST_CASE_FIXTURE(DeviceFixture, "a struct is reduced field by field") {
  const ReductionKernel gather(
      context,
      {.dtype = "Hit", .reduce_expr = "(Hit){a.id + b.id, fmax(a.at, b.at)}", .neutral = "{0, (float2)(-INFINITY)}"});
  std::vector<Hit> hits;
  for (const int i : counting(40'000)) hits.push_back({i % 3, {{static_cast<float>(i), static_cast<float>(-1 - i)}}});
  const Hit result = gather(offset_view(hits)).value.item<Hit>();
  CHECK(result.id == 39'999);
  CHECK(result.at.s[0] == 39'999);
  CHECK(result.at.s[1] == -1);
}

TEST_CASE_FIXTURE(DeviceFixture, "a long float sum does not stall, and repeats its bits") {
  const ReductionKernel add(context, {.arguments = "float scale",
                                      .dtype = "float",
                                      .map_expr = "1 + scale * (i & 1023)",
                                      .reduce_expr = "a + b",
                                      .neutral = "0"});
  const ReductionCall call{.range = Range{0, 1 << 25}};
  CHECK(add(call, 0).value.item<float>() == 0x1p25F);
  CHECK_SAME(add(call, 0.001).value, add(call, 0.001).value.to_vector<float>());
}

TEST_SUITE_END();
}  // namespace clsplice::test
