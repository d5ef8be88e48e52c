// What some real driver gets wrong. Every driver must give the right result, or an error that names the cause.
#include <thread>

#include "drivers/quirks_support.hpp"

namespace clsplice::test {
namespace {

struct Rgb {
  cl_uchar red, green, blue;
};
CLSPLICE_STRUCT(Rgb, red, green, blue);

}  // namespace

TEST_SUITE_BEGIN("quirks");

TEST_CASE_FIXTURE(QuirksFixture, "the library's own loops stay within any driver's limit") {
  constexpr int count = 1 << 26;
  const Array ones = empty<int>(queue, count);
  ElementwiseKernel(context, {.arguments = "int* x", .operation = "x[i] = 1"})(ones);
  CHECK(sum(ones).value.item<int>() == count);
}

TEST_CASE_FIXTURE(QuirksFixture, "a loop that the driver cuts short is an error, for all that is computed from it") {
  const ElementwiseKernel turn(
      context, {.arguments = "uint* x, int turns", .operation = "for (int k = 0; k < turns; ++k) x[i] = 3 * x[i] + 1"});
  const auto check_turns = [&](int turns) {
    cl_uint expected = 0;
    for (int k = 0; k < turns; ++k) expected = 3 * expected + 1;
    const Array x = zeros<cl_uint>(queue, 2);
    turn(x, turns);
    CHECK(maximum(x).value.item<cl_uint>() == expected);
  };
  check_unless(Quirk::cuts_long_loops, [&] { check_turns(70'000); });
  check_turns(10'000);
}

TEST_CASE_FIXTURE(QuirksFixture, "a snippet keeps what its loop has loaded") {
  const Array x = ints(counting(100));
  for (const std::string loop :
       {"for (;; ++k) { v = x[k]; if (v >= i) break; }", "while ((v = x[k]) < i) ++k;", "do v = x[k++]; while (v < i);",
        "for (int turn = 0; turn < n / 50; ++turn) for (k = 0;; ++k) if ((v = x[k]) >= i) break;",
        "if (i > 0) for (; x[k] < i;) v = x[++k]; else v = 0;"}) {
    CAPTURE(loop);
    const Array found = zeros<int>(queue, 100);
    ElementwiseKernel(context, {.arguments = "int* found, const int* x",
                                .operation = "int k = 0, v = -1; " + loop + " found[i] = v"})(found, x);
    CHECK_SAME(found, counting(100));
  }
}

TEST_CASE_FIXTURE(QuirksFixture, "structs that are aligned to one byte are copied whole") {
  std::vector<Rgb> colours;
  for (cl_uchar k = 0; k < 80; ++k)
    colours.push_back({k, static_cast<cl_uchar>(k + 80), static_cast<cl_uchar>(k + 160)});
  const std::vector<Rgb> reversed(colours.rbegin(), colours.rend());
  Ints falling = counting(colours.size());
  std::ranges::reverse(falling);
  check_unless(Quirk::miscopies_narrow_structs,
               [&] { CHECK_SAME(copy_if(to_device(queue, colours), "ary[i].red < 80").out, colours); });
  check_unless(Quirk::miscopies_narrow_structs, [&] {
    const Array payload = to_device(queue, colours);
    const BitonicSort sort(context);
    sort(ints(falling), {.idx = payload});
    CHECK_SAME(payload, reversed);
  });
  check_unless(Quirk::miscompiles_narrow_members, [&] {
    const Array bytes = to_device(queue, std::vector<cl_uchar>(6, 1));
    GenericScanKernel(context, {.arguments = "uchar* x",
                                .dtype = "uchar",
                                .input_expr = "x[i]",
                                .scan_expr = "across_seg_boundary ? b : a + b",
                                .neutral = "0",
                                .output_statement = "x[i] = item",
                                .is_segment_start_expr = "i % 3 == 0"})(bytes);
    CHECK_SAME(bytes, std::vector<cl_uchar>{1, 2, 3, 1, 2, 3});
  });
}

TEST_CASE_FIXTURE(QuirksFixture, "work starts though nobody waits for it") {
  const cl::Event event = sum(ints(counting(1000))).event;
  for (int tries = 0; tries < 6000 && !is_complete(event); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  CHECK(is_complete(event));
}

TEST_SUITE_END();
}  // namespace clsplice::test
