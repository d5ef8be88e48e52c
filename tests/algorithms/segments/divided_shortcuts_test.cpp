// The shortcuts by segments, with counts and in graphs; argmin; and Segments' own functions.
#include <bit>
#include <cmath>

#include "algorithms/segments/segments_support.hpp"
#include "runtime/context/context_state.hpp"

namespace clsplice::test {
namespace {

using Floats = std::vector<float>;

/// The values and indices of argmin, or of argmax.
template <class T>
struct Winners {
  Winners(const std::vector<T>& given, std::size_t segments, bool largest, T none)
      : x(given), values(segments, none), indices(segments, -1), is_largest(largest) {}

  void operator()(std::size_t segment, std::size_t j, std::size_t i) {
    const T best = values[segment];
    if (j > 0 && (std::isnan(best) || !(std::isnan(x[i]) || (is_largest ? x[i] > best : x[i] < best)))) return;
    values[segment] = x[i];
    indices[segment] = static_cast<int>(j);
  }

  const std::vector<T>& x;
  std::vector<T> values;
  Ints indices;
  bool is_largest;
};

}  // namespace

TEST_SUITE_BEGIN("segments");

TEST_CASE_FIXTURE(SegmentsFixture, "float sums by segments never add the neutral, and cumsum clears the gaps") {
  Floats values(length, -0.0F);
  const Ints small = random_values(length, 3, -40, 7);
  for (std::size_t i = 0; i < length; i += 3)
    values[i] = small[i] < -7 || i % 1000 < 500 ? -0.0F : static_cast<float>(small[i]);
  const Array x = offset_view(values);
  for (const Layout& layout : layouts()) {
    CAPTURE(layout.name);
    Floats totals(layout.begins.size());
    Floats running(length);
    layout.for_each_place(length, [&](std::size_t segment, std::size_t j, std::size_t i) {
      running[i] = totals[segment] = j == 0 ? values[i] : totals[segment] + values[i];
    });
    CHECK_SAME(sum(x, {.segments = layout.segments}).value, totals);
    x.copy();  // Leaves the pool a buffer that holds no zeros.
    if (!layout.overlaps) CHECK_SAME(cumsum(x, {.segments = layout.segments}).value, running);
  }
}

TEST_CASE_FIXTURE(SegmentsFixture,
                  "counted elements and counted starts give the bits of the resolved call, in a graph too") {
  const Array x = offset_view(random_values(length, 4, -1.0F, 1.0F));
  const Array starts = bounds<int>(starts_of(skewed_sizes(length / 40, 2, static_cast<cl_long>(length / 3))));
  const Array elements = ints({0});
  const Array edges = ints({0});
  const Segments counted = Segments::from_starts(starts.first(edges));
  const Segments rows = Segments::uniform(length / 300, 301);
  std::array<Array, 3> results;
  const Graph graph = capture(queue, [&] {
    results = {sum(x.first(elements), {.segments = counted}).value,
               cumsum(x.first(elements), {.segments = counted}).value,
               sum(x.first(elements), {.segments = rows}).value};
  });
  const int all = static_cast<int>(length);
  for (const auto& [size, edge_count] :
       {std::pair{all + 1, all}, {all / 3, all / 50}, {0, 9}, {all, 1}, {5, 0}, {-1, -1}, {all, 2}}) {
    const std::string label = std::to_string(size);
    CAPTURE(label);
    elements.assign(Ints{size});
    edges.assign(Ints{edge_count});
    graph();
    const Array plain = x.first(elements).resolve();
    const Segments resolved = Segments::from_starts(starts.first(edges).resolve());
    CHECK(results[0].resolve().size() == resolved.capacity());
    CHECK_SAME(results[0], sum(plain, {.segments = resolved}).value.to_vector<float>());
    CHECK_SAME(results[1], cumsum(plain, {.segments = resolved}).value.to_vector<float>());
    CHECK_SAME(results[2], sum(plain, {.segments = rows}).value.to_vector<float>());
  }
}

TEST_CASE("under cpu, float sums by segments and along an axis do not depend on the number of cores") {
  if (DeviceFixture().target.strategy != Strategy::cpu) return;
  const Floats values = random_values(5'000'000, 6, 0.0F, 1.0F);
  const auto sums_with = [&](cl_uint cores) {
    const FreshContextFixture fresh;
    detail::ContextState::of(fresh.context())->devices.front().compute_units = cores;
    const Array x = to_device(fresh.queue, values);
    return std::pair(sum(x, {.segments = Segments::uniform(5, 1'000'000)}).value.to_vector<float>(),
                     sum(x.reshape({50'000, 100}), {.axis = 0}).value.to_vector<float>());
  };
  const auto [rows, columns] = sums_with(1);
  const auto [more_rows, more_columns] = sums_with(7);
  CHECK_SAME(more_rows, rows);
  CHECK_SAME(more_columns, columns);
  CHECK(rows.back() == doctest::Approx(std::accumulate(values.end() - 1'000'000, values.end(), 0.0)));
}

TEST_CASE_FIXTURE(SegmentsFixture, "prev_item has the bits of the item before, across shares and blocks") {
  const GenericScanKernel scan(context, {.arguments = "const float* x, float2* out",
                                         .dtype = "float",
                                         .input_expr = "x[i]",
                                         .scan_expr = "a + b",
                                         .neutral = "0",
                                         .output_statement = "out[i] = (float2)(prev_item, item)"});
  const Array x = offset_view(random_values(length / 3 * 3, 4, -1.0F, 1.0F)).reshape({length / 3, 3});
  const Array out = empty<cl_float2>(queue, x.size());
  for (const std::size_t stride : {1UL, 3UL}) {
    scan(stride == 1 ? ScanCall{.segments = Segments::uniform(1, length)} : ScanCall{.axis = 0}, x, out);
    Floats previous;
    Floats items(stride);
    for (const cl_float2& both : out.to_vector<cl_float2>()) {
      previous.push_back(both.s[0]);
      items.push_back(both.s[1]);
    }
    items.resize(previous.size());
    CHECK_SAME(previous, items);
  }
}

TEST_CASE_FIXTURE(SegmentsFixture, "argmin finds the first of equals or the first NaN, and -1 in an empty segment") {
  const Floats special{0.0F, -0.0F, 1.0F, 2.5F, INFINITY, 1e-45F, -INFINITY, -3.0F, -NAN};
  Floats values;
  for (const int draw : random_values(length, 5, 0, 9999))
    values.push_back(special[static_cast<std::size_t>(draw < 9980 ? draw % 6 : 6 + draw % 3)]);
  const Array x = offset_view(values);
  const auto check = [](const Extreme& found, const Winners<float>& expected) {
    CHECK_SAME(found.value, expected.values);
    CHECK_SAME(found.index, expected.indices);
  };
  for (const Layout& layout : layouts()) {
    CAPTURE(layout.name);
    Winners<float> expected(values, layout.begins.size(), false, INFINITY);
    layout.for_each_place(length, std::ref(expected));
    check(argmin(x, {.segments = layout.segments}), expected);
  }
  const std::vector<std::size_t> shape{3, 301, 5};
  Winners<float> along(values, 15, false, INFINITY);
  for_each_place(shape, 1, std::ref(along));
  const Extreme found = argmin(x.first(size_of(shape)).reshape(shape), {.axis = 1});
  check(found, along);
  CHECK(found.index.shape() == std::vector<std::size_t>{3, 5});
}

TEST_CASE_FIXTURE(SegmentsFixture, "argmax takes narrow and wide keys") {
  const auto check = [&]<class T>(const std::vector<T>& values, T none) {
    for (const std::size_t n : {std::size_t{0}, std::size_t{1}, values.size()}) {
      Winners<T> expected(values, 1, true, none);
      for (std::size_t i = 0; i < n; ++i) expected(0, i, i);
      const auto [value, index, event] = argmax(offset_view(values).first(n));
      CHECK_SAME(value, expected.values);
      CHECK_SAME(index, expected.indices);
    }
  };
  check(random_values<cl_char>(5000, 1, -128, 127), cl_char{-128});
  check(random_values(5000, 1, -2.0, -1.0), -HUGE_VAL);
  CHECK_REFUSED("real scalars", argmax(zeros<cl_float2>(queue, 1)));
  CHECK_REFUSED("signed integer", argmax(ints({1}), {.index_dtype = "uint"}));
}

TEST_CASE_FIXTURE(SegmentsFixture, "halves are summed by segments") {
  const Array x = arange(queue, "half", 4);
  const Array sums = sum(x.reshape({2, 2}), {.axis = 1}).value;
  CHECK_SAME(sums, std::vector<cl_ushort>{0x3c00, 0x4500});
  const Segments first_two = Segments::from_starts(ints({0, 3, 4, 4}).first(ints({3})));
  CHECK_SAME(sum(x, {.out = empty(queue, "half", 3), .segments = first_two}).value,
             std::vector<cl_ushort>{0x4200, 0x4200});
}

TEST_CASE_FIXTURE(SegmentsFixture, "segments tell their sizes, starts and total") {
  const Segments rows = Segments::uniform(3, 4);
  CHECK_SAME(rows.sizes(), Ints{4, 4, 4});
  CHECK_SAME(rows.starts({.index_dtype = "uchar"}), std::vector<cl_uchar>{0, 4, 8, 12});
  CHECK_SAME(rows.total(), Ints{12});
  CHECK_SAME(Segments::uniform(2, 1ULL << 40).starts(), Offsets{0, 1LL << 40, 1LL << 41});
  CHECK_SAME(Segments::from_starts(bounds<cl_long>({2, 5, 4, 1LL << 40})).sizes(), Offsets{3, 0, (1LL << 40) - 4});
  CHECK_SAME(Segments::from_starts(ints({})).total(), Ints{0});
  const Segments some = Segments::from_bounds(ints({7, 0, 3}).first(ints({2})), ints({9, 3, 9}));
  CHECK_SAME(some.sizes(), Ints{2, 3});
  CHECK_SAME(some.starts(), Ints{7, 0});
  CHECK_SAME(Segments::from_sizes(ints({INT_MAX - 1, 5, 5})).starts(), Ints{0, INT_MAX - 1, INT_MAX, INT_MAX});
  CHECK_SAME(Segments::from_sizes(ints({})).starts(), Ints{0});
}

}  // namespace clsplice::test
