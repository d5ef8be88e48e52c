// PoCL 3.1 can restart a narrowed counter in the remainder of a vectorised loop. That takes narrow elements, a snippet
// that casts its index, and a length that leaves such a remainder.
#include "algorithms/segments/segments_support.hpp"
#include "drivers/quirks_support.hpp"

namespace clsplice::test {
namespace {

using Bytes = std::vector<cl_uchar>;

constexpr const char* bytes_in_and_out = "const uchar* x, uchar* y";
constexpr const char* mixed = "x[i] ^ (uchar)i";

struct NarrowedFixture : QuirksFixture {
  static constexpr std::size_t rows = 3;

  /// Runs `check` on grids of several widths, with what `mixed` gives for them.
  void for_each_grid(const std::function<void(std::size_t, const Array&, const Array&, const Bytes&)>& check) const {
    for (const std::size_t width : {29U, 63U, 127U, 255U, 1023U}) {
      CAPTURE(width);
      Bytes values = random_values<cl_uchar>(rows * width, 1, 0, 255);
      const Array x = offset_view(values).reshape({rows, width});
      for (std::size_t i = 0; i < values.size(); ++i) values[i] ^= static_cast<cl_uchar>(i);
      check(width, x, offset_view(Bytes(values.size())).reshape({rows, width}), values);
    }
  }
};

/// The running sums of `values`, each of which continues the one `stride` before it, within stretches of `length`.
Bytes running_sums(Bytes values, std::size_t stride, std::size_t length) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % length >= stride) values[i] += values[i - stride];
  }
  return values;
}

}  // namespace

TEST_SUITE_BEGIN("segments");

TEST_CASE_FIXTURE(NarrowedFixture, "a map may narrow its index") {
  const ElementwiseKernel map(context, {.arguments = bytes_in_and_out, .operation = std::string("y[i] = ") + mixed});
  for_each_grid([&](std::size_t width, const Array& x, const Array& y, const Bytes& expected) {
    for (const ElementwiseCall& call : {ElementwiseCall{},
                                        {.range = Range{std::ssize(expected) - 1, -1, -1}},
                                        {.segments = Segments::uniform(rows, width)},
                                        {.axis = 0}}) {
      y.assign(Bytes(expected.size()));
      map(call, x, y);
      CHECK_SAME(y, expected);
    }
  });
}

TEST_CASE_FIXTURE(NarrowedFixture, "a reduction may narrow its index") {
  const ReductionKernel total(
      context,
      {.arguments = "const uchar* x", .dtype = "uchar", .map_expr = mixed, .reduce_expr = "a + b", .neutral = "0"});
  for_each_grid([&](std::size_t width, const Array& x, const Array&, const Bytes& values) {
    const Bytes all{running_sums(values, 1, values.size()).back()};
    CHECK_SAME(total(x).value, all);
    CHECK_SAME(total({.range = Range{std::ssize(values) - 1, -1, -1}}, x).value, all);
    const Bytes across = running_sums(values, 1, width);
    check_unless(Quirk::miscompiles_narrow_members, [&] {
      CHECK_SAME(total({.axis = 1}, x).value, Bytes{across[width - 1], across[2 * width - 1], across.back()});
    });
    const Bytes down = running_sums(values, width, values.size());
    CHECK_SAME(total({.axis = 0}, x).value, Bytes(down.end() - static_cast<std::ptrdiff_t>(width), down.end()));
  });
}

TEST_CASE_FIXTURE(NarrowedFixture, "a scan may narrow its index") {
  const GenericScanKernel scan(context, {.arguments = bytes_in_and_out,
                                         .dtype = "uchar",
                                         .input_expr = mixed,
                                         .scan_expr = "a + b",
                                         .neutral = "0",
                                         .output_statement = "y[i] = item"});
  for_each_grid([&](std::size_t width, const Array& x, const Array& y, const Bytes& values) {
    scan(x, y);
    CHECK_SAME(y, running_sums(values, 1, values.size()));
    check_unless(Quirk::miscompiles_narrow_members, [&] {
      scan({.axis = 1}, x, y);
      CHECK_SAME(y, running_sums(values, 1, width));
    });
    scan({.axis = 0}, x, y);
    CHECK_SAME(y, running_sums(values, width, values.size()));
  });
}

TEST_SUITE_END();

}  // namespace clsplice::test
