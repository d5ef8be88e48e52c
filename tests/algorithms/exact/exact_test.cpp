#include "algorithms/exact/exact_support.hpp"

namespace clsplice::test {
namespace {

struct ExactFixture : SegmentsFixture {
  detail::Policy policy_for(std::size_t x_size, std::size_t y_size = 0) const {
    return exact_policy(target, x_size + y_size, detail::ExactFormat{x_size, y_size}.digits());
  }

  std::vector<std::size_t> lengths_for(const detail::Policy& exact) const {
    return lengths_around({exact.group_size, 256, exact.tile_size(), 2 * exact.tile_size(),
                           exact.groups(SIZE_MAX / 2, target.device) * exact.tile_size() + 7});
  }

  /// As they are, and then far apart among -0s, so that several groups have them.
  template <class Float>
  void check_literally(const std::vector<Float>& x, Float expected, const std::vector<Float>& y = {}) const {
    CHECK_SAME(exact_total<Float>(x, y), std::vector{expected});
    for (const std::size_t apart : {std::size_t{1}, policy_for(sizeof(Float)).tile_size() + 1}) {
      CAPTURE(apart);
      const auto spread = [&](const std::vector<Float>& values, Float filler) {
        std::vector<Float> all(values.size() * apart, filler);
        for (std::size_t k = 0; k < values.size(); ++k) all[k * apart] = values[k];
        return offset_view(all);
      };
      const Array left = spread(x, -Float{0});
      CHECK_SAME((y.empty() ? sum(left, {.exact = true}) : dot(left, spread(y, 1), {.exact = true})).value,
                 std::vector{expected});
    }
  }
};

}  // namespace

TEST_SUITE_BEGIN("exact");

TEST_CASE_TEMPLATE("an exact sum matches long integers on both sides of each boundary", Float, float, double) {
  const ExactFixture fixture;
  for (const std::size_t n : fixture.lengths_for(fixture.policy_for(sizeof(Float)))) {
    CAPTURE(n);
    const auto values = hard_floats<Float>(n, 1);
    CHECK_SAME(sum(fixture.offset_view(values), {.exact = true}).value, exact_total<Float>(values));
  }
}

TEST_CASE_TEMPLATE("an exact sum rounds once, to even, and follows IEEE 754 at the ends", Float, float, double) {
  using Limits = std::numeric_limits<Float>;
  constexpr Float tiny = Limits::denorm_min(), huge = Limits::max(), ulp = Limits::epsilon();
  constexpr Float infinity = Limits::infinity(), nan = Limits::quiet_NaN();
  const Float top_ulp = huge - std::nextafter(huge, Float{0});
  const std::vector<std::pair<std::vector<Float>, Float>> cases{{{}, 0},
                                                                {{-Float{0}, -Float{0}}, -Float{0}},
                                                                {{-Float{0}, 0}, 0},
                                                                {{-3, 3}, 0},
                                                                {{1, ulp / 2}, 1},
                                                                {{1 + ulp, ulp / 2}, 1 + 2 * ulp},
                                                                {{1, ulp / 2, tiny}, 1 + ulp},
                                                                {{1 + ulp, ulp / 2, -tiny}, 1 + ulp},
                                                                {{-1, -ulp / 2, -tiny}, -1 - ulp},
                                                                {{1, -ulp / 4}, 1},
                                                                {{1, -ulp / 4, -tiny}, 1 - ulp / 2},
                                                                {{huge, tiny, -huge}, tiny},
                                                                {{Limits::min(), -tiny}, Limits::min() - tiny},
                                                                {{huge, huge, huge, -huge, -huge}, huge},
                                                                {{huge, top_ulp / 2, -tiny}, huge},
                                                                {{huge, top_ulp / 2}, infinity},
                                                                {{-huge, -huge, -huge}, -infinity},
                                                                {{huge, huge, -infinity}, -infinity},
                                                                {{infinity, 1, infinity}, infinity},
                                                                {{infinity, 1, -infinity}, nan},
                                                                {{1, -Limits::signaling_NaN()}, nan}};
  const ExactFixture fixture;
  for (std::size_t number = 0; number < cases.size(); ++number) {
    CAPTURE(number);
    fixture.check_literally(cases[number].first, cases[number].second);
  }
}

TEST_CASE_TEMPLATE("an exact dot product rounds no product", Float, float, double) {
  using Limits = std::numeric_limits<Float>;
  constexpr Float tiny = Limits::denorm_min(), huge = Limits::max(), ulp = Limits::epsilon();
  constexpr Float infinity = Limits::infinity();
  const ExactFixture fixture;
  fixture.check_literally<Float>({1 + ulp, -1}, -ulp * ulp, {1 - ulp, 1});
  fixture.check_literally<Float>({huge, 3, huge}, 15, {huge, 5, -huge});
  fixture.check_literally<Float>({tiny, tiny}, tiny, {0.5, tiny});
  fixture.check_literally<Float>({tiny}, -Float{0}, {-0.5});
  fixture.check_literally<Float>({0, -0.0}, -Float{0}, {-2, 2});
  fixture.check_literally<Float>({tiny, 1}, -infinity, {-infinity, 1});
  fixture.check_literally<Float>({0, 1}, Limits::quiet_NaN(), {infinity, 1});
  fixture.check_literally<Float>({1, 1}, Limits::quiet_NaN(), {1, Limits::quiet_NaN()});
  for (const std::size_t n : fixture.lengths_for(fixture.policy_for(sizeof(Float), sizeof(Float)))) {
    CAPTURE(n);
    // Equal factors three apart let the large products cancel.
    const auto x = hard_floats<Float>(n, 2);
    auto y = floats_between<Float>(n, 3, -3, 3);
    for (std::size_t i = 0; i + 3 < n; i += 2) y[i + 3] = y[i];
    CHECK_SAME(dot(fixture.offset_view(x), to_device(fixture.queue, y), {.exact = true}).value,
               exact_total<Float>(x, y));
  }
}

TEST_CASE_FIXTURE(ExactFixture, "no digit overflows, whatever the spread of a batch") {
  // The largest pieces, at each place within a digit and on both sides of the widest spread that stays in registers.
  const double largest = 2 - std::numeric_limits<double>::epsilon();
  for (int spread = 26; spread < 42; ++spread) {
    std::vector<double> values(3 * policy_for(sizeof(double)).tile_size(), std::ldexp(largest, spread));
    for (std::size_t i = 0; i < values.size(); i += 251) values[i] = largest;
    CAPTURE(spread);
    CHECK_SAME(sum(to_device(queue, values), {.exact = true}).value, exact_total<double>(values));
  }
}

TEST_CASE_FIXTURE(ExactFixture, "exact sums go by segments of every layout") {
  const auto values = hard_floats<float>(length, 4);
  const Array x = offset_view(values);
  for (const Layout& layout : layouts()) {
    CAPTURE(layout.name);
    CHECK_SAME(sum(x, {.segments = layout.segments, .exact = true}).value, exact_totals(layout, values));
  }
}

TEST_CASE_FIXTURE(ExactFixture, "an infinity, a NaN or a -0 stays in its own segment") {
  const auto size = static_cast<cl_long>(policy_for(sizeof(float)).tile_size());
  for (const cl_long each : {cl_long{3}, size / 2 * 3}) {
    CAPTURE(each);
    std::vector<float> values(static_cast<std::size_t>(5 * each), -0.0F);
    values[1] = INFINITY;
    values[static_cast<std::size_t>(3 * each - 1)] = NAN;
    values.back() = 7;
    CHECK_SAME(sum(offset_view(values), {.segments = Segments::uniform(6, each), .exact = true}).value,
               std::vector{INFINITY, -0.0F, NAN, -0.0F, 7.0F, 0.0F});
  }
}

TEST_CASE_FIXTURE(ExactFixture, "exact sums go along every axis") {
  for (const std::vector<std::size_t>& shape : shapes()) {
    const auto values = hard_floats<float>(size_of(shape), 5);
    const Array x = offset_view(values).reshape(shape);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      CAPTURE(values.size());
      CAPTURE(axis);
      CHECK_SAME(sum(x, {.axis = static_cast<int>(axis), .exact = true}).value, exact_totals(shape, axis, values));
    }
  }
}

TEST_CASE_FIXTURE(ExactFixture, "a graph's exact sums follow the counts of elements and of segments") {
  const std::size_t capacity = 3 * policy_for(sizeof(float)).tile_size();
  const auto values = hard_floats<float>(capacity, 6);
  const Array counts = ints({0, 0});
  const Array x = offset_view(values).first(counts.slice(0, 1));
  const Offsets starts{0, 5, static_cast<cl_long>(capacity) - 9, static_cast<cl_long>(capacity)};
  const Segments segments = Segments::from_starts(bounds<int>(starts).first(counts.slice(1, 2)));
  const Array out = offset_view(std::vector<float>(1));
  Array each;
  const Graph graph = capture(queue, [&] {
    sum(x, {.out = out, .exact = true});
    each = sum(x, {.segments = segments, .exact = true}).value;
  });
  for (const std::size_t count : {capacity, std::size_t{0}, capacity / 3 + 1}) {
    CAPTURE(count);
    const int bounds_in_use = count == capacity ? 4 : 3;
    counts.assign(Ints{static_cast<int>(count), bounds_in_use});
    graph();
    const std::vector head(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(count));
    CHECK_SAME(out, exact_total<float>(head));
    CHECK_SAME(each, exact_totals(from_starts("", {starts.begin(), starts.begin() + bounds_in_use}), head));
  }
}

TEST_CASE_FIXTURE(ExactFixture, "an exact sum may overwrite one of its terms") {
  const auto values = hard_floats<float>(2 * policy_for(sizeof(float)).tile_size(), 7);
  const Array x = offset_view(values);
  CHECK_SAME(sum(x, {.out = x.slice(1, 2), .exact = true}).value, exact_total<float>(values));
}

TEST_CASE_FIXTURE(ExactFixture, "exact leaves integers alone, and refuses what it cannot round") {
  const Array x = zeros<float>(queue, 4);
  CHECK_SAME(sum(ints({1, 2}), {.exact = true}).value, Ints{3});
  CHECK_REFUSED("expected half, float or double, got float2", sum(zeros<cl_float2>(queue, 4), {.exact = true}));
  CHECK_REFUSED("expected half, float or double, got int", sum(x, {.dtype = "int", .exact = true}));
  CHECK_REFUSED("got int", sum(ints({1}), {.dtype = "float", .exact = true}));
  CHECK_REFUSED("give a dtype to round to", dot(x, zeros<double>(queue, 4), {.exact = true}));
  CHECK_REFUSED("out: expected an array of float", sum(x, {.out = ints({0}), .exact = true}));
  CHECK_REFUSED("out: expected one element", sum(x, {.out = x, .exact = true}));
  CHECK_REFUSED("out overlaps", sum(x, {.out = x.first(2), .segments = Segments::uniform(2, 2), .exact = true}));
  CHECK_REFUSED("only for sum and dot", cumsum(x, {.exact = true}));
}

TEST_SUITE_END();

}  // namespace clsplice::test
