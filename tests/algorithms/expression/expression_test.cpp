#include "algorithms/expression/random_trees.hpp"
#include "primitives/map.hpp"

namespace clsplice::test {
namespace {

using Floats = std::vector<float>;

/// `value(i)` for each index.
template <class Value>
auto tabulated(std::size_t count, Value value) {
  std::vector<decltype(value(0))> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = value(i);
  return values;
}

struct ExpressionFixture : DeviceFixture {
  static constexpr std::size_t rows = 67, columns = 131;
  Ints some = random_values(rows * columns, 1, -99, 99);
  Ints others = random_values(rows * columns, 2, -99, 99);
  Array x = offset_view(some);
  Array y = offset_view(others);
  Array row = y.slice(0, columns);
  Array column = x.slice(0, rows).reshape({rows, 1});

  /// Of `column - row`.
  int difference(std::size_t i) const { return some[i / columns] - others[i % columns]; }

  template <class Calls>
  std::uint64_t launches_of(Calls calls) const {
    const std::uint64_t before = runtime.statistics().launches;
    calls();
    return runtime.statistics().launches - before;
  }
};

}  // namespace

TEST_SUITE_BEGIN("expression");

TEST_CASE_FIXTURE(DeviceFixture, "random expressions of all types and shapes match the host") {
  const std::array without_doubles{"?bBhHiIl", "?BHIL", "?bBhefF"};  // No two types of one promote to a double.
  for (unsigned seed = 0; seed < (std::getenv("CLSPLICE_STRESS") != nullptr ? 400U : 12U); ++seed) {
    const Tree tree =
        RandomTrees(*this, seed, target.device.has_double ? numpy_letters : without_doubles.at(seed % 3)).grow(5);
    CAPTURE(seed);
    CHECK_MESSAGE(RandomTrees::holds(evaluate(tree.expr), tree), tree.text);
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "an assignment is one kernel, whatever its scalars and lengths") {
  std::uint64_t programs = 0;
  for (const std::size_t n : lengths_around({detail::map_policy(target).tile_size(), 5000})) {
    CAPTURE(n);
    const Floats values = random_values(n, 3, -9.0F, 9.0F);
    const Array x = offset_view(values);
    const Array out = offset_view(Floats(n));
    const auto scale = static_cast<float>(n);
    const Statistics before = runtime.statistics();
    out.assign(where(x > 0, scale * x + x * x, 0.5));
    CHECK(runtime.statistics().launches - before.launches == (n > 0 ? 1 : 0));
    programs += runtime.statistics().source_builds - before.source_builds;
    CHECK_SAME(out, tabulated(n, [&](std::size_t i) {
                 const volatile float scaled = scale * values[i], squared = values[i] * values[i];  // Each is rounded.
                 return values[i] > 0 ? scaled + squared : 0.5F;
               }));
  }
  CHECK(programs <= 1);
}

TEST_CASE_FIXTURE(DeviceFixture, "functions are OpenCL's, for real and complex numbers") {
  const Floats values = random_values(40, 4, 0.1F, 0.9F);
  const Array x = to_device(queue, values);
  const Expr z = x + std::complex(0.0F, 1.0F) * (1 - x);
  const Floats found = (atan2(sin(x), clsplice::sqrt(x)) + ldexp(pow(x, 3), 2) / clamp(x, 0.3, 0.6) + (x * 9) % 2 +
                        floor(4 * x) * sign(x - 0.5) + isnan(log(x - 0.5)) + real(exp(z) / conj(z)) + arg(z) * abs(z))
                           .to_vector<float>();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double v = values[i];
    const std::complex w(v, 1 - v);
    CHECK(found[i] == doctest::Approx(std::atan2(std::sin(v), std::sqrt(v)) + 4 * v * v * v / std::clamp(v, 0.3, 0.6) +
                                      std::fmod(v * 9, 2) + std::floor(4 * v) * (v > 0.5 ? 1 : -1) + (v < 0.5 ? 1 : 0) +
                                      (std::exp(w) / std::conj(w)).real() + std::arg(w) * std::abs(w)));
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "integers divide, raise and compare without a trap or a wrong sign") {
  const Array a = ints({INT32_MIN, 7, -7, 2, -1});
  const Array b = ints({-1, 0, 2, -3, -3});
  CHECK_SAME(a / b, Ints{INT32_MIN, 0, -3, 0, 0});
  CHECK_SAME(pow(a, b) + 10 * (a % b), Ints{0, 1, 39, 20, -11});
  CHECK_SAME(ldexp(cast<float>(b), to_device(queue, std::vector{1L << 32})),
             Floats{-INFINITY, 0, INFINITY, -INFINITY, -INFINITY});
  const Array unsigneds = to_device(queue, std::vector<cl_ulong>{0, 7, ~0UL, 1, ~0UL});
  CHECK_SAME((a < unsigneds) + 2 * (unsigneds > -1) + 4 * !(a == 7 || a > 5'000'000'000), Ints{7, 2, 7, 6, 7});
}

TEST_CASE_FIXTURE(ExpressionFixture, "a target that overlaps an operand gets what it would from a copy") {
  const std::size_t n = some.size();
  x.slice(1, n).assign(x.slice(0, n - 1) * 2);
  some = tabulated(n, [&](std::size_t i) { return i == 0 ? some[0] : 2 * some[i - 1]; });
  CHECK_SAME(x, some);
  CHECK(launches_of([&] { x += y; }) == 1);
  std::ranges::transform(some, others, some.begin(), std::plus());
  x.reshape({rows, columns}) -= x.slice(0, columns) * x.slice(5, 6);
  CHECK_SAME(x, tabulated(n, [&](std::size_t i) { return some[i] - some[i % columns] * some[5]; }));
}

TEST_CASE_FIXTURE(ExpressionFixture, "an expression keeps its arrays, and reads them when it is used") {
  const Expr doubled = ints({1, 2}) * x.slice(0, 1);
  x.assign(3);
  x = {};
  CHECK_SAME(doubled, Ints{3, 6});
}

TEST_CASE_FIXTURE(ExpressionFixture, "many axes and many scalars together fit the least room for arguments") {
  const Ints eight = counting(8);
  Expr total = ints(eight).reshape({2, 1, 2, 1, 2, 1}) * ints(eight).reshape({2, 1, 2, 1, 2});
  for (int k = 1; k <= 18; ++k) total = total + k;
  Ints expected(64);
  for (int i = 0; i < 64; ++i) {
    const auto bits = [](int of) { return (of >> 2 & 4) | (of >> 1 & 2) | (of & 1); };
    expected[static_cast<std::size_t>(i / 32)] += bits(i >> 1) * bits(i) + 171;
  }
  expected.resize(2);
  CHECK_SAME(sum(total, {.segments = Segments::from_starts(ints({0, 32, 64}))}).value, expected);
}

TEST_CASE_FIXTURE(ExpressionFixture, "what is used twice is computed once, and a long expression goes in parts") {
  std::vector<cl_uint> a(some.begin(), some.end());
  std::vector<cl_uint> b(others.begin(), others.end());
  Expr left = x.view<cl_uint>();
  Expr right = y.view<cl_uint>();
  for (cl_uint turn = 0; turn < 100; ++turn) {
    left = left * left + right;
    right ^= left + turn;
    for (std::size_t i = 0; i < a.size(); ++i) b[i] ^= (a[i] = a[i] * a[i] + b[i]) + turn;
  }
  CHECK(launches_of([&] { CHECK_SAME(right, b); }) < 25);
}

TEST_CASE_FIXTURE(ExpressionFixture, "the shortcuts fuse an expression, whole, by segments and along an axis") {
  const Ints products = tabulated(some.size(), [&](std::size_t i) { return some[i] * others[i]; });
  sum(x);  // The first also clears the tiles' states.
  const std::uint64_t plain = launches_of([&] { sum(x); });
  CHECK(launches_of([&] { CHECK(sum(x * y).value.item<int>() == std::reduce(products.begin(), products.end())); }) ==
        plain);
  CHECK(dot(x, +y).value.item<int>() == std::reduce(products.begin(), products.end()));
  Ints running(products.size());
  std::inclusive_scan(products.begin(), products.end(), running.begin());
  CHECK_SAME(cumsum(x * y).value, running);
  CHECK_SAME(sum(x * y, {.segments = Segments::uniform(2, 5000)}).value,
             Ints{running[4999], running.back() - running[4999]});
  // No array has this expression's length, which still cuts the last segment.
  const Ints differences = tabulated(some.size(), [&](std::size_t i) { return difference(i); });
  CHECK_SAME(sum(column - row, {.segments = Segments::uniform(1, 9000)}).value,
             Ints{std::reduce(differences.begin(), differences.end())});
  const Array grid = x.reshape({rows, columns});
  CHECK_SAME(
      maximum(grid * row, {.axis = 1}).value, tabulated(rows, [&](std::size_t r) {
        return std::ranges::max(tabulated(columns, [&](std::size_t c) { return some[r * columns + c] * others[c]; }));
      }));
}

TEST_CASE_FIXTURE(ExpressionFixture, "argmin of a broadcast finds the nearest centres along either axis") {
  for (const int axis : {0, 1}) {
    CAPTURE(axis);
    const auto distances = [&](std::size_t line) {
      return tabulated(axis == 0 ? rows : columns, [&](std::size_t j) {
        return std::abs(difference(axis == 0 ? j * columns + line : line * columns + j));
      });
    };
    const auto [value, index, event] = argmin(abs(column - row), {.axis = axis});
    const std::size_t lines = axis == 0 ? columns : rows;
    CHECK(index.shape() == std::vector{lines});
    CHECK_SAME(value, tabulated(lines, [&](std::size_t line) { return std::ranges::min(distances(line)); }));
    CHECK_SAME(index, tabulated(lines, [&](std::size_t line) {
                 const Ints all = distances(line);
                 return static_cast<int>(std::ranges::min_element(all) - all.begin());
               }));
  }
}

TEST_CASE_FIXTURE(ExpressionFixture, "histograms, sorts and top-k take an expression") {
  Ints keys = tabulated(some.size(), [&](std::size_t i) { return difference(i); });
  std::vector<cl_uint> counts(10);
  for (const int key : keys) counts[static_cast<std::size_t>(std::abs(key) / 20)] += 1;
  CHECK_SAME(histogram(cast<float>(abs(column - row)), 10, 0, 200).value, counts);
  const TopKeys top = top_k(column - row, 1);
  CHECK_SAME(top.keys, tabulated(rows, [&](std::size_t r) {
               return std::ranges::max(std::span(keys).subspan(r * columns, columns));
             }));
  std::ranges::sort(keys);
  CHECK_SAME(sort(column - row).sorted, keys);
}

TEST_CASE_FIXTURE(ExpressionFixture, "a mask selects from one array, or from several columns") {
  std::vector<Hit> hits;
  Ints kept;
  std::vector<Hit> kept_hits;
  for (std::size_t i = 0; i < some.size(); ++i) {
    hits.push_back({others[i], {{0.5F, static_cast<float>(i)}}});
    if (others[i] <= 3 || some[i] >= 1) continue;
    kept.push_back(some[i]);
    kept_hits.push_back(hits.back());
  }
  const Expr mask = (y > 3) & (x < 1);
  CHECK_SAME(clsplice::copy_if(x, mask).kept(), kept);
  const std::vector<Array> both = compress({x, to_device(queue, hits)}, mask).kept();
  CHECK_SAME(both[0], kept);
  CHECK(std::ranges::equal(both[1].to_vector<Hit>(), kept_hits,
                           [](const Hit& a, const Hit& b) { return a.id == b.id && a.at.s[1] == b.at.s[1]; }));
}

TEST_CASE_FIXTURE(ExpressionFixture, "a graph's expressions go by the least of their counts") {
  const Array counts = ints({0, 0});
  const Array left = x.first(counts.slice(0, 1));
  const Array right = y.first(counts.slice(1, 2));
  const Array out = zeros<int>(queue, some.size() + 1);
  Array products, total;
  const Graph graph = capture(queue, [&] {
    out.assign(-1);
    out.assign(left * right);
    products = evaluate(left * right);
    total = sum(left * right).value;
  });
  for (const Ints& lengths : {Ints{5000, 70}, {0, 9}, {99999, 99999}}) {
    counts.assign(lengths);
    graph();
    Ints expected = tabulated(std::min(static_cast<std::size_t>(std::ranges::min(lengths)), some.size()),
                              [&](std::size_t i) { return some[i] * others[i]; });
    CHECK_SAME(products, expected);
    CHECK(total.item<int>() == std::reduce(expected.begin(), expected.end()));
    expected.resize(out.size(), -1);
    CHECK_SAME(out, expected);
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "the basics fill, view and average") {
  CHECK_SAME(full<float>(queue, 3, 1.5F).view<cl_uint>(), std::vector<cl_uint>(3, 0x3fc00000));
  const Array pairs = full(queue, 2, Affine{1, 2}).view<cl_uint>().reshape({2, 2});
  CHECK_SAME(pairs, std::vector<cl_uint>{1, 2, 1, 2});
  const Array line = linspace<float>(queue, 1, 2, 5);
  CHECK_SAME(line, Floats{1, 1.25, 1.5, 1.75, 2});
  CHECK(mean(line).value.item<float>() == doctest::Approx(1.5));
  CHECK(mean(line.first(ints({2}))).value.item<float>() == doctest::Approx(1.125));
  CHECK(any(line > 1.9).value.item<bool>());
  CHECK_FALSE(all(line > 1.9).value.item<bool>());
  CHECK(zeros_like(pairs + 1).shape() == pairs.shape());
  CHECK_SAME(zeros_like(line.first(ints({4})) * line.first(ints({2}))), Floats(2));
  CHECK_REFUSED("mean: out: expected 1 of float, got 5", mean(line, {.out = line}));
}

TEST_SUITE_END();

}  // namespace clsplice::test
