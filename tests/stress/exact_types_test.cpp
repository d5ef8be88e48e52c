// Exact sums of the types and lengths that take too long for each run of the tests.
#include "algorithms/exact/exact_support.hpp"
#include "runtime/context/context_state.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {

TEST_SUITE_BEGIN("properties");

TEST_CASE_FIXTURE(DeviceFixture, "an exact sum rounds straight to another type") {
  const auto singles = hard_floats<float>(5000, 1);
  const auto doubles = floats_between<double>(5000, 2, -40, 40);
  CHECK_SAME(dot(offset_view(singles), offset_view(doubles), {.dtype = "float", .exact = true}).value,
             exact_total<float>(singles, doubles));
  // 1 + 2^-11 is a tie of halves, which the least subnormal breaks. A sum in floats would lose that.
  const Array bits = to_device(queue, std::vector<cl_ushort>{0x3c00, 0x1000, 0x0001, 0x7bff, 0xfbff});
  const Array half = sum(wrap(queue, "half", bits.buffer(), 5), {.exact = true}).value;
  CHECK_SAME(wrap(queue, "ushort", half.buffer(), 1), std::vector<cl_ushort>{0x3c01});
  if (!is_long_run()) return;
  CHECK_SAME(sum(offset_view(singles), {.dtype = "double", .exact = true}).value, exact_total<double>(singles));
  CHECK_SAME(sum(offset_view(std::vector{1.0, 0x1p-24, 0x1p-99}), {.dtype = "float", .exact = true}).value,
             std::vector{1 + 0x1p-23F});
}

TEST_CASE_FIXTURE(SegmentsFixture, "exact sums and products of doubles go by segments and along axes") {
  if (!is_long_run()) return;
  const auto x = hard_floats<double>(length, 3);
  const auto y = floats_between<double>(length, 4, -900, 0);
  for (const Layout& layout : layouts()) {
    CAPTURE(layout.name);
    const ShortcutCall call{.segments = layout.segments, .exact = true};
    CHECK_SAME(sum(offset_view(x), call).value, exact_totals(layout, x));
    CHECK_SAME(dot(offset_view(x), offset_view(y), call).value, exact_totals(layout, x, y));
  }
  for (const std::vector<std::size_t>& shape : shapes()) {
    const auto values = hard_floats<double>(size_of(shape), 5);
    CHECK_SAME(sum(offset_view(values).reshape(shape), {.axis = 0, .exact = true}).value,
               exact_totals(shape, 0, values));
  }
}

TEST_CASE_FIXTURE(FreshContextFixture, "digits carry in time when one group has many millions of the largest pieces") {
  if (!is_long_run()) return;
  if (detail::query_facts(device()).has(detail::Quirk::cuts_long_loops)) return;
  detail::ContextState::of(context())->devices.front().compute_units = 1;
  // The place of each is the last of its digit, and the tiny ones keep the batches out of registers.
  std::vector<double> values(std::size_t{40} << 20, std::ldexp(2 - std::numeric_limits<double>::epsilon(), 1));
  for (std::size_t i = 0; i < values.size(); i += 7) values[i] = 0x1p-500;
  CHECK_SAME(sum(to_device(queue, values), {.exact = true}).value, exact_total<double>(values));
}

TEST_SUITE_END();

}  // namespace clsplice::test
