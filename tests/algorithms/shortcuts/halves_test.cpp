// The shortcuts take halves with or without half arithmetic.
#include <bit>

#include "support.hpp"

namespace clsplice::test {
namespace {

using Halves = std::vector<std::uint16_t>;

/// Of whole numbers from 1 on. Those that a half cannot hold are cut.
Halves halves_of(const Ints& values) {
  Halves bits;
  for (const int value : values) {
    const auto single = std::bit_cast<std::uint32_t>(static_cast<float>(value));
    bits.push_back(static_cast<std::uint16_t>((single >> 13U) - ((127U - 15U) << 10U)));
  }
  return bits;
}

struct HalfFixture : DeviceFixture {
  Array halves(const Ints& values, const DType& dtype = "half") const {
    const Array bits = to_device(queue, halves_of(values));
    return wrap(queue, dtype, bits.buffer(), values.size() / dtype.lanes());
  }
  Halves bits_of(const Array& array) const {
    return wrap(queue, "ushort", array.buffer(), array.size() * array.dtype().lanes()).to_vector<std::uint16_t>();
  }
};

}  // namespace

TEST_SUITE_BEGIN("types");

TEST_CASE_FIXTURE(HalfFixture, "every shortcut takes halves, and gives halves") {
  const Array x = halves({2, 1, 3});
  CHECK(sum(x).value.dtype() == DType("half"));
  CHECK_SAME(sum(x).value, halves_of({6}));
  CHECK_SAME(dot(x, x).value, halves_of({14}));
  CHECK_SAME(minimum(x).value, halves_of({1}));
  CHECK_SAME(maximum(x).value, halves_of({3}));
  CHECK_SAME(cumsum(x).value, halves_of({2, 3, 6}));
  CHECK_SAME(arange(queue, "half", 4).slice(1, 4), halves_of({1, 2, 3}));
  CHECK_SAME(sum(x.slice(0, 0)).value, Halves{0});
  CHECK_SAME(maximum(x.slice(0, 0)).value, Halves{0xfc00});

  sum(x, {.out = x.slice(1, 2)});
  CHECK_SAME(x, halves_of({2, 6, 3}));
  CHECK_REFUSED("expected an array of half", sum(x, {.out = empty<cl_ushort>(queue, 1)}));
  CHECK_REFUSED("expected an array of half", cumsum(x, {.out = empty<cl_ushort>(queue, 3)}));
}

TEST_CASE_FIXTURE(HalfFixture, "halves are added as floats, so a sum does not stall at 2048") {
  const Array ones = halves(Ints(4096, 1));
  CHECK_SAME(sum(ones).value, halves_of({4096}));
  CHECK_SAME(cumsum(ones).value.slice(4095, 4096), halves_of({4096}));
}

TEST_CASE_FIXTURE(HalfFixture, "vectors of halves are summed lane by lane, and half may be the dtype") {
  CHECK_SAME(bits_of(sum(halves({1, 2, 3, 4}, "half2")).value), halves_of({4, 6}));
  CHECK_SAME(sum(ints({1, 2, 3}), {.dtype = "half"}).value, halves_of({6}));
}

TEST_SUITE_END();
}  // namespace clsplice::test
