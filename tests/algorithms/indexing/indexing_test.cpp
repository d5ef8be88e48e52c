#include "algorithms/merge/merge_support.hpp"
#include "codegen/analysis/effects.hpp"
#include "codegen/prelude.hpp"
#include "codegen/reading.hpp"
#include "primitives/map.hpp"

namespace clsplice::test {
namespace {

template <class T>
std::vector<T> put_on_host(std::vector<T> x, const Ints& indices, const std::vector<T>& values) {
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] >= 0 && indices[i] < std::ssize(x)) x[static_cast<std::size_t>(indices[i])] = values[i];
  }
  return x;
}

}  // namespace

TEST_SUITE_BEGIN("indexing");

TEST_CASE_FIXTURE(OrderFixture,
                  "take gives zeros, and put does nothing, for an index out of range; the last of equals wins") {
  const auto x = records_of<WideRecord>(random_values(300, 1, 1, 99));
  for (const std::size_t size : lengths_around({detail::map_policy(target, sizeof(WideRecord)).tile_size(), 20'000})) {
    CAPTURE(size);
    const Ints indices = random_values(size, 2, -20, 320);
    CHECK_SAME(take(offset_view(x), offset_view(indices)), taken_on_host(x, indices));

    const auto values = records_of<WideRecord>(indices, 1000);
    const Array whole = offset_view(concatenated(x, concatenated(x, x)));
    put(whole.slice(300, 600), offset_view(indices), offset_view(values));
    CHECK_SAME(whole, concatenated(x, concatenated(put_on_host(x, indices, values), x)));
  }
  CHECK_SAME(take(ints({}), ints({0, -1})), Ints{0, 0});
  CHECK_SAME(take(ints({5, 6}), offset_view(std::vector<cl_ulong>{1, 1UL << 32, UINT64_MAX})), Ints{6, 0, 0});
  CHECK(take(ints({5}), ints(Ints(6)).reshape({3, 2})).shape() == std::vector<std::size_t>{3, 2});
  put(ints({}), ints({0}), ints({1})).wait();
}

TEST_CASE_FIXTURE(OrderFixture, "put reads indices and values that overlap its target as they were") {
  const Ints order = stable_sources(random_values(50'000, 3, 0, 999'999));
  const Array x = offset_view(order);
  put(x, x, ints(counting(order.size())), {.indices_unique = true});
  CHECK_SAME(x, stable_sources(order));
  put(x, ints(order), x);
  CHECK_SAME(x, put_on_host(order, order, stable_sources(order)));
}

TEST_CASE_FIXTURE(OrderFixture, "take and put keep within counts, in a graph too") {
  const Ints values = random_values(500, 4, 1, 99);
  const Ints indices = random_values(3000, 5, 0, 900);
  const Array x = counted(values);
  const Array places = counted(indices);
  const Array sources = ints(counting(places.capacity()));
  Array taken;
  capture(queue, [&] {
    taken = take(x, places);
    put(x, places, sources);
  })();
  CHECK_SAME(taken, taken_on_host(values, indices));
  CHECK_SAME(detail::with_count(x, {}), concatenated(put_on_host(values, indices, counting(3000)), Ints(700)));
}

TEST_CASE_FIXTURE(OrderFixture, "wrong takes and puts are refused by name") {
  const Array x = ints({1, 2});
  const Array floats = offset_view(std::vector<float>(2));
  CHECK_REFUSED("indices must be integers", take(x, floats));
  CHECK_REFUSED("the values are float", put(x, x, floats));
  CHECK_REFUSED("2 indices and 1 values", put(x, x, x.first(1)));
  CHECK_REFUSED("another context", take(x, to_device(FreshContextFixture().queue, Ints{1})));
}

TEST_CASE_FIXTURE(OrderFixture, "snippets search tables of any number type, wherever those lie") {
  const ElementwiseKernel find(
      context, {.arguments = "const float* x, const float* table, int size, int* low, int* high, int* step",
                .operation = R"(
                                           low[i] = cls_lower_bound(table, size, x[i]);
                                           high[i] = cls_upper_bound(table, size, x[i]);
                                           const short own[] = {-1, 2};
                                           step[i] = cls_upper_bound(steps, 3, i) + 10 * cls_lower_bound(own, 2, i))",
                .preamble = "constant uchar steps[] = {1, 1, 255};"});
  const std::vector<float> needles = odd_floats<float>(300, 6);
  Ints steps;
  for (const int i : counting(300)) steps.push_back((i >= 1 ? 2 : 0) + (i >= 255 ? 1 : 0) + (i > 2 ? 20 : 10));
  for (const std::size_t size : lengths_around({8, 100})) {
    CAPTURE(size);
    const std::vector<float> table = stably_sorted(odd_floats<float>(size, 7));
    const std::array found{ints(Ints(300)), ints(Ints(300)), ints(Ints(300))};
    find(offset_view(needles), offset_view(table), size, found[0], found[1], found[2]);
    CHECK_SAME(found[0], bounds_on_host(table, needles, false));
    CHECK_SAME(found[1], bounds_on_host(table, needles, true));
    CHECK_SAME(found[2], steps);
  }
}

TEST_CASE_TEMPLATE("snippets add, and find extremes, atomically", T, cl_int, cl_ulong, float, double) {
  const OrderFixture on;
  if (sizeof(T) == 8 && !(on.target.device.has_long_atomics && on.target.device.has_double)) return;
  const ElementwiseKernel gather(on.context, {.arguments = "const T* x, T* totals, int* tickets",
                                              .operation = R"(
                                                tickets[i] = cls_atomic_add(totals, 1);
                                                cls_atomic_min(&totals[1], x[i]);
                                                cls_atomic_max(totals + 2, x[i]))",
                                              .type_aliases = {{"T", dtype_of<T>()}}});
  const auto totals_of = [&](const std::vector<T>& x, T start) {
    Array totals = on.offset_view(std::vector<T>{0, start, start});
    const Array tickets = on.ints(Ints(x.size()));
    gather(on.offset_view(x), totals, tickets);
    CHECK_SAME(stably_sorted(tickets.to_vector<int>()), counting(x.size()));
    return totals;
  };
  const Ints numbers = random_values(3000, 8, std::is_signed_v<T> ? -9999 : 1, 9999);
  const std::vector<T> x(numbers.begin(), numbers.end());
  CHECK_SAME(totals_of(x, 500), std::vector<T>{3000, std::ranges::min(x), std::ranges::max(x)});
  if constexpr (std::is_floating_point_v<T>)
    CHECK_SAME(totals_of({0, NAN, -T{0}, 0, NAN}, NAN), std::vector<T>{5, -T{0}, 0});
}

TEST_CASE_FIXTURE(DeviceFixture, "a helper takes no pointer to another type") {
  for (const char* operation : {"cls_atomic_add(narrow, 1)", "narrow[i] = cls_lower_bound(halves, 4, 2.5f)"})
    CHECK_FAILS(BuildError, "unavailable",
                ElementwiseKernel(context, {.arguments = "short* narrow, const half* halves", .operation = operation}));
}

TEST_CASE("only a program that mentions the helpers has them, and their effects are known") {
  const auto code_of = [](const std::string& snippet) {
    return read_on_host({.arguments = "int* x, const int* y, int* z", .snippets = {{"operation", snippet}}});
  };
  const auto has = [&](const std::string& snippet, std::string_view name) {
    return contains(generate(code_of(snippet), {}, {}).text(), name);
  };
  CHECK(has("cls_lower_bound(x, 1, 1)", "cls_upper_bound"));
  CHECK_FALSE(has("cls_lower_bound(x, 1, 1)", "cls_atomic_min"));
  CHECK(has("cls_atomic_add(x, 1)", "cls_atomic_min"));
  CHECK_FALSE(has("cls_atomic_add(x, 1)", "cls_upper_bound"));

  const auto writes = [&](const std::string& snippet) {
    const detail::Effects effects = effects_of(code_of(snippet), snippet, {"i"});
    std::string marks = effects.doubt;
    for (const detail::ArrayUse& use : effects.arrays)
      marks += !use.is_used() ? '-' : use.may_write ? 'W' : use.may_stray() ? 'R' : 'r';
    return marks;
  };
  CHECK(writes("z[i] = cls_upper_bound(x + 1, n, y[i])") == "RrW");
  CHECK(writes("cls_lower_bound(y, f(x, 1), 0)") == "WR-");
  CHECK(writes("cls_lower_bound(x += 1, 1, 0)") == "W--");
  CHECK(writes("cls_atomic_add(x + y[i], z[i])") == "Wrr");
  CHECK(writes("cls_atomic_max(y, 1)") == "-W-");
}

TEST_SUITE_END();

}  // namespace clsplice::test
