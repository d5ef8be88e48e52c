// Maps, reductions and scans, by segments and along axes.
#include "algorithms/segments/segments_support.hpp"

namespace clsplice::test {
namespace {

using Uints = std::vector<cl_uint>;

/// Tells every place from every other.
constexpr const char* stamp_expr = "(x[i] ^ 977 * (uint)segment) * (2 * (uint)j + 1) + (uint)i";
cl_uint stamp(const Uints& x, std::size_t segment, std::size_t j, std::size_t i) {
  return (x[i] ^ 977 * static_cast<cl_uint>(segment)) * (2 * static_cast<cl_uint>(j) + 1) + static_cast<cl_uint>(i);
}

ReductionSpec stamps_spec() {
  return {
      .arguments = "const uint* x", .dtype = "uint", .map_expr = stamp_expr, .reduce_expr = "a + b", .neutral = "0"};
}

ElementwiseSpec stamping_spec() {
  return {.arguments = "const uint* x, uint* y", .operation = std::string("atomic_add(y + i, ") + stamp_expr + ")"};
}

/// The output statement relies on what its own input has stored.
ScanSpec composing_spec() {
  return {.arguments = "const Affine* x, Affine* items, Affine* before",
          .dtype = "Affine",
          .input_expr = "before[i] = x[i], (Affine){x[i].scale, x[i].shift + (uint)(segment + 3 * j)}",
          .scan_expr = compose_expr,
          .neutral = "(Affine){1, 0}",
          .output_statement = R"(items[i] = item; items[i].shift += before[i].shift - x[i].shift;
                                 before[i] = prev_item; before[i].shift += (uint)(5 * segment + j))"};
}

/// What that spec does to arrays that held `untouched`.
struct Composed {
  static constexpr Affine untouched{7, 7};

  Composed(const std::vector<Affine>& given, std::size_t segments)
      : x(given), items(x.size(), untouched), before(items), running(segments, identity) {}

  void operator()(std::size_t segment, std::size_t j, std::size_t i) {
    before[i] = {running[segment].scale, running[segment].shift + static_cast<cl_uint>(5 * segment + j)};
    items[i] = running[segment] =
        compose(running[segment], {x[i].scale, x[i].shift + static_cast<cl_uint>(segment + 3 * j)});
  }

  const std::vector<Affine>& x;
  std::vector<Affine> items, before, running;
};

}  // namespace

TEST_SUITE_BEGIN("segments");

TEST_CASE_FIXTURE(SegmentsFixture, "a reduction and a map visit each place of each segment once") {
  const Uints values = random_values<cl_uint>(length, 1, 0, ~0U);
  const Array x = offset_view(values);
  const ReductionKernel fold(context, stamps_spec());
  const ElementwiseKernel visit(context, stamping_spec());
  for (const Layout& layout : layouts()) {
    CAPTURE(layout.name);
    Uints totals(layout.begins.size());
    Uints stamps(length);
    layout.for_each_place(length, [&](std::size_t segment, std::size_t j, std::size_t i) {
      totals[segment] += stamp(values, segment, j, i);
      stamps[i] += stamp(values, segment, j, i);
    });
    CHECK_SAME(fold({.out = offset_view(Uints(totals.size(), 9)), .segments = layout.segments}, x).value, totals);
    const Array y = offset_view(Uints(length));
    visit({.segments = layout.segments}, x, y);
    CHECK_SAME(y, stamps);
  }
}

TEST_CASE_FIXTURE(SegmentsFixture, "a scan starts again in each segment, keeps operand order, and skips gaps") {
  const std::vector<Affine> maps = random_maps(length);
  const GenericScanKernel scan(context, composing_spec());
  for (const Layout& layout : layouts()) {
    if (layout.overlaps) continue;
    CAPTURE(layout.name);
    Composed expected(maps, layout.begins.size());
    const Array items = offset_view(expected.items);
    const Array before = offset_view(expected.before);
    layout.for_each_place(length, std::ref(expected));
    scan({.segments = layout.segments}, offset_view(maps), items, before);
    CHECK(path() == "direct");
    CHECK_SAME(items, expected.items);
    CHECK_SAME(before, expected.before);
  }
}

TEST_CASE_FIXTURE(SegmentsFixture, "all three work along each axis of any shape") {
  const ReductionKernel fold(context, stamps_spec());
  const ElementwiseKernel visit(context, stamping_spec());
  const GenericScanKernel scan(context, composing_spec());
  for (const std::vector<std::size_t>& shape : shapes()) {
    const std::size_t size = size_of(shape);
    const Uints values = random_values<cl_uint>(size, 1, 0, ~0U);
    const std::vector<Affine> maps = random_maps(size);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      CAPTURE(size);
      CAPTURE(axis);
      const int named = static_cast<int>(axis) - (size % 2 == 0 ? static_cast<int>(shape.size()) : 0);
      Uints totals(for_each_place(shape, axis, [](auto...) {}));
      Uints stamps(size);
      Composed expected(maps, totals.size());
      const Array y = offset_view(stamps);
      const Array items = offset_view(expected.items);
      const Array before = offset_view(expected.before);
      for_each_place(shape, axis, [&](std::size_t segment, std::size_t j, std::size_t i) {
        totals[segment] += stamps[i] = stamp(values, segment, j, i);
        expected(segment, j, i);
      });
      const Array x = offset_view(values).reshape(shape);
      const Array folded = fold({.axis = named}, x).value;
      std::vector<std::size_t> others = shape;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(axis));
      CHECK(folded.shape() == (others.empty() ? std::vector<std::size_t>{1} : others));
      CHECK_SAME(folded, totals);
      visit({.axis = named}, x, y);
      CHECK_SAME(y, stamps);
      scan({.axis = named}, offset_view(maps).reshape(shape), items, before);
      CHECK_SAME(items, expected.items);
      CHECK_SAME(before, expected.before);
    }
  }
}

TEST_CASE_FIXTURE(SegmentsFixture, "a staged or debug scan by segments reads each input once, before any output") {
  const ScanSpec spec =
      int_sum("int* x, int* reads, int* before", "(reads[i] += 1, x[i])", "x[i + 1] = item; before[i] = prev_item");
  const Ints values = random_values(length + 1, 2, -9, 9);
  const auto check = [&](const GenericScanKernel& scan, const ScanCall& call, const std::vector<std::size_t>& shape,
                         auto for_each) {
    Ints x = values;
    Ints reads(length);
    Ints before(length, 77);
    const std::array arrays{offset_view(x), offset_view(reads), offset_view(before)};
    Ints running(length);
    for_each([&](std::size_t segment, std::size_t, std::size_t i) {
      before[i] = running[segment];
      x[i + 1] = running[segment] += values[i];
      ++reads[i];
    });
    scan(call, call.axis ? arrays[0].first(size_of(shape)).reshape(shape) : arrays[0], arrays[1], arrays[2]);
    CHECK(path() == "staged");
    CHECK_SAME(arrays[0], x);
    CHECK_SAME(arrays[1], reads);
    CHECK_SAME(arrays[2], before);
  };
  for (const GenericScanKernel& scan :
       {GenericScanKernel(context, spec), GenericScanKernel(GenericDebugScanKernel(context, spec))}) {
    for (const Layout& layout : layouts()) {
      CAPTURE(layout.name);
      const bool is_quick = layout.name == "around the boundaries" || layout.name == "out of order";
      if (layout.overlaps ||
          (!is_quick && (!target.device.is_cpu || is_on_platform("rusticl")) && contains(last_log, "debug")))
        continue;
      check(scan, {.segments = layout.segments}, {}, [&](auto visit) { layout.for_each_place(length, visit); });
    }
    const std::vector<std::size_t> shape{1500, 3};
    check(scan, {.axis = 0}, shape, [&](auto visit) { for_each_place(shape, 0, visit); });
  }
}

TEST_CASE_FIXTURE(SegmentsFixture, "a map expands a counted frontier, and may overwrite its own bounds") {
  const ElementwiseKernel expand(context, {.arguments = "const int* frontier, int* out, int* spoilt",
                                           .operation = "out[i] = frontier[segment] + j; spoilt[segment] = -1"});
  const Array count = ints({3});
  const Array sizes = ints({2, -4, 3, 100});
  const Segments made = Segments::from_sizes(sizes.first(count));
  count.assign(Ints{2});
  const Array frontier = ints({10, 20, 30, 40}).first(count);
  const Array out = zeros<int>(queue, 6);
  expand({.segments = made}, frontier, out, sizes);
  CHECK_SAME(out, Ints{10, 11, 30, 31, 32, 0});
  CHECK_SAME(made.sizes(), Ints{2, 0, 3});
  CHECK_SAME(made.starts(), Ints{0, 2, 2, 5});
  CHECK_SAME(made.total(), Ints{5});

  const Array starts = ints({0, 1, 3, 6});
  expand({.segments = Segments::from_starts(starts)}, frontier, out, starts);
  CHECK_SAME(out, Ints{10, 20, 21, 30, 31, 32});
  CHECK_SAME(starts, Ints{-1, -1, -1, 6});
}

TEST_CASE_FIXTURE(SegmentsFixture, "a map finds its own cuts on both sides of a chunk and of a strip") {
  const ElementwiseKernel visit(context, stamping_spec());
  const std::size_t strips = policy.group_size * static_cast<std::size_t>(window);
  for (const std::size_t count : lengths_around({policy.group_size, strips, 8 * strips})) {
    CAPTURE(count);
    const Layout layout = from_starts("", starts_of(skewed_sizes(count, 2, 3 * tile)));
    const Uints values =
        random_values<cl_uint>(static_cast<std::size_t>(count == 0 ? 1 : layout.ends.back()), 1, 0, ~0U);
    Uints stamps(values.size());
    const Array y = offset_view(stamps);
    layout.for_each_place(values.size(), [&](std::size_t segment, std::size_t j, std::size_t i) {
      stamps[i] = stamp(values, segment, j, i);
    });
    visit({.segments = layout.segments}, offset_view(values), y);
    CHECK_SAME(y, stamps);
  }
}

TEST_CASE_FIXTURE(SegmentsFixture,
                  "taken segments follow their indices and both counts, and a call may overwrite them") {
  const Array rows = ints({4});
  const Array count = ints({4});
  const Array picks = ints({2, 3, 0, 2, 1});
  const Segments whole = Segments::from_starts(ints({0, 1, 3, 6, 10}).first(rows));
  const Segments some = whole.take(picks.first(count));
  CHECK(some.capacity() == 5);
  CHECK_SAME(some.sizes(), Ints{3, 0, 1, 3});
  CHECK_SAME(some.starts(), Ints{3, 0, 0, 3});
  CHECK_SAME(some.total(), Ints{7});
  CHECK_SAME(whole.take(ints({})).sizes(), Ints{});
  rows.assign(Ints{5});
  count.assign(Ints{3});
  const Array x = ints({9, 8, 7, 6, 5, 4, 3, 2, 1, 0});
  CHECK_SAME(sum(x, {.segments = some}).value, Ints{15, 6, 9});
  CHECK_SAME(sort(x, {.segments = some}).sorted, Ints{9, 8, 7, 4, 5, 6, 0, 1, 2, 3});
  CHECK_SAME(top_k(x, 1, {.segments = some}).keys.first(3), Ints{6, 3, 9});

  const Array out = zeros<int>(queue, 10);
  ElementwiseKernel(context, {.arguments = "const int* frontier, int* out, int* spoilt",
                              .operation = "out[i] = frontier[segment] + j; spoilt[segment] = -1"})(
      {.segments = some}, ints({10, 20, 30}), out, picks);
  CHECK_SAME(out, Ints{30, 0, 0, 10, 11, 12, 20, 21, 22, 23});
  CHECK_SAME(some.sizes(), Ints{0, 0, 0});

  CHECK_REFUSED("already taken", some.take(picks));
  CHECK_REFUSED("indices: expected an array of integers", whole.take(zeros<float>(queue, 1)));
  CHECK_REFUSED("indices: the array is null", whole.take({}));
  const FreshContextFixture other;
  CHECK_REFUSED("another context", whole.take(zeros<int>(other.queue, 1)));
  CHECK_REFUSED("another context", sum(x, {.segments = Segments::uniform(2, 2).take(zeros<int>(other.queue, 1))}));
}

TEST_CASE_FIXTURE(SegmentsFixture, "with no segments there is one, and a user's own j or segment keeps its meaning") {
  const Uints values{5, 6, 7};
  CHECK(ReductionKernel(context, stamps_spec())(offset_view(values)).value.item<cl_uint>() ==
        stamp(values, 0, 0, 0) + stamp(values, 0, 1, 1) + stamp(values, 0, 2, 2));
  const Array bytes = zeros<cl_uchar>(queue, 100'000);
  ElementwiseKernel(context, {.arguments = "uchar* y", .operation = "y[i] = j == 99999"})(bytes);
  CHECK_SAME(bytes.slice(99'998, 100'000), std::vector<cl_uchar>{0, 1});

  const Array y = zeros<int>(queue, 2);
  ElementwiseKernel(
      context, {.arguments = "int* y, int j", .operation = "y[i] = j + segment", .preamble = "enum { segment = 40 };"})(
      {.segments = Segments::uniform(2, 1)}, y, 2);
  CHECK_SAME(y, Ints{42, 42});
  ElementwiseKernel(
      context, {.arguments = "int* y",
                .operation = "y[i] = j + segment",
                .preamble = "#define SET(name) constant int name = 5\n#define BOTH SET(segment)\nSET(j); BOTH;"})(y);
  CHECK_SAME(y, Ints{10, 10});
  for (const char* preamble :
       {"constant int j __attribute__((aligned(16))) = 7;",
        "#ifdef WIDE\nint f(long a) {\n#else\nint f(int a) {\n#endif\nreturn a; }\nconstant int j = 7;"}) {
    ElementwiseKernel(context, {.arguments = "int* y", .operation = "y[i] = j", .preamble = preamble})(y);
    CHECK_SAME(y, Ints{7, 7});
  }
  ElementwiseKernel(context, {.arguments = "int* y",
                              .operation = "y[i] = f(UP, j)",
                              .preamble = "enum Mode { UP }; int f(enum Mode m, int j) { return clamp(0, j, 9); }"})(y);
  CHECK_SAME(y, Ints{0, 1});
}

TEST_CASE_FIXTURE(SegmentsFixture, "what cannot work by segments is refused") {
  const Array x = zeros<cl_uint>(queue, 6);
  const Segments pairs = Segments::uniform(3, 2);
  const ReductionKernel fold(context, stamps_spec());
  CHECK_REFUSED("not both", fold({.segments = pairs, .axis = 0}, x));
  CHECK_REFUSED("no axis -3 in an array of rank 2", fold({.axis = -3}, x.reshape({2, 3})));
  CHECK_REFUSED("no axis 1", fold({.axis = 1}, x));
  CHECK_REFUSED("a range", fold({.range = Range(0, 2), .segments = pairs}, x));
  CHECK_REFUSED("each of 3 segments, got 1", fold({.out = zeros<cl_uint>(queue, 1), .segments = pairs}, x));
  CHECK_REFUSED("out overlaps the argument 'x'", fold({.out = x.first(3), .segments = pairs}, x));
  CHECK_REFUSED("integers, got an array of float", Segments::from_starts(zeros<float>(queue, 2)));
  CHECK_REFUSED("got 'float'", Segments::from_sizes(zeros<float>(queue, 2)));
  CHECK_REFUSED("6 begins and 3 ends", Segments::from_bounds(x, x.first(3)));
  CHECK_REFUSED("null", Segments::from_starts({}));
  CHECK_REFUSED("null", Segments().sizes());
  CHECK_REFUSED("2^62", Segments::uniform(1ULL << 40, 1ULL << 40));
  CHECK_REFUSED("do not fit", Segments::uniform(100, 100).starts({.index_dtype = "uchar"}));
  const FreshContextFixture other;
  CHECK_REFUSED("another context", fold({.segments = Segments::from_starts(zeros<int>(other.queue, 2))}, x));

  const Array y = zeros<int>(queue, 6);
  ScanSpec spec = int_sum("int* x", "x[i]", "x[i] = item - last_item");
  CHECK_REFUSED("last_item", GenericScanKernel(context, spec)({.segments = pairs}, y));
  spec.output_statement = "x[i] = item";
  spec.is_segment_start_expr = "i % 2";
  CHECK_REFUSED("is_segment_start_expr", GenericScanKernel(context, spec)({.axis = 0}, y));
}

}  // namespace clsplice::test
