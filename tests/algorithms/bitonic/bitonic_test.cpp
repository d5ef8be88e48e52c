#include "algorithms/bitonic/bitonic.hpp"
#include "algorithms/sort/sort_support.hpp"

namespace clsplice::test {
namespace {

struct BitonicFixture : DeviceFixture {
  BitonicSort bitonic{context};

  /// Sorts with each key's index as its payload. Ties may end in any order, so the keys must be in order, and each
  /// line's payloads must be its own indices, each beside its key.
  template <class Key>
  void check_sort(const std::vector<std::size_t>& shape, std::size_t axis) const {
    const auto product = [&](std::size_t from) {
      return std::accumulate(shape.begin() + static_cast<std::ptrdiff_t>(from), shape.end(), std::size_t{1},
                             std::multiplies<>());
    };
    const std::size_t size = product(0);
    const std::size_t inner = product(axis + 1);
    const std::vector<Key> input = random_keys<Key>(size, 1);
    const Array keys = offset_view(input).reshape(shape);
    const Array idx = offset_view(counting(size)).reshape(shape);
    bitonic(keys, {.idx = idx, .axis = axis});

    const std::vector<Key> output = keys.to_vector<Key>();
    Ints sources = idx.to_vector<int>();
    CHECK_SAME(output, permuted(input, sources));
    std::size_t faults = 0;
    for (std::size_t at = 0; at < size; ++at) {
      const auto source = static_cast<std::size_t>(sources[at]);
      if (source % inner != at % inner || source / product(axis) != at / product(axis)) ++faults;
      if (at / inner % shape[axis] > 0 && precedes(output[at], output[at - inner])) ++faults;
    }
    CHECK(faults == 0);
    std::ranges::sort(sources);
    CHECK_SAME(sources, counting(size));
  }
};

}  // namespace

TEST_SUITE_BEGIN("bitonic");

TEST_CASE_FIXTURE(BitonicFixture, "a bitonic sort takes any length, on both sides of each boundary") {
  const std::size_t tile = detail::bitonic_policy(target, 4, 4).tile_size();
  // On small tiles, the last is long enough that the steps across tiles need several launches.
  for (const std::size_t n :
       lengths_around({4, 23, tile, 2 * tile, 5 * tile, std::min<std::size_t>(128 * tile, 1 << 17)})) {
    CAPTURE(n);
    check_sort<int>({n}, 0);
  }
  const auto keys = random_keys<float>(3 * detail::bitonic_policy(target, 4, 0).tile_size() + 1, 2);
  const auto sorted = bitonic(offset_view(keys)).sorted.to_vector<float>();
  CHECK(std::ranges::is_sorted(sorted, precedes<float>));
  const auto bits_of = [](const std::vector<float>& values) {
    std::vector<cl_uint> bits(values.size());
    std::ranges::transform(values, bits.begin(), [](float value) { return std::bit_cast<cl_uint>(value); });
    std::ranges::sort(bits);
    return bits;
  };
  CHECK_SAME(bits_of(sorted), bits_of(keys));
}

TEST_CASE_FIXTURE(BitonicFixture, "a bitonic sort takes any axis") {
  const std::size_t tile = detail::bitonic_policy(target, 4, 4).tile_size();
  const std::vector<std::vector<std::size_t>> shapes{{5, 7, 3},          {2, 1, 70},   {3, tile + 1, 2},
                                                     {tile / 4 + 1, 37}, {301, 3, 11}, {2, 0, 2}};
  for (std::size_t which = 0; which < shapes.size(); ++which) {
    for (std::size_t axis = 0; axis < shapes[which].size(); ++axis) {
      CAPTURE(which);
      CAPTURE(axis);
      check_sort<int>(shapes[which], axis);
    }
  }
}

TEST_CASE_FIXTURE(BitonicFixture, "a bitonic sort takes keys of other widths, and any payload") {
  check_sort<cl_uchar>({2, 9000}, 1);
  check_sort<double>({9000, 2}, 0);
  const Array keys = to_device(queue, std::vector<cl_short>{3, -1, 2});
  const Array hits = to_device(queue, std::vector<Hit>{{0, {{1, 2}}}, {1, {{3, 4}}}, {2, {{5, 6}}}});
  bitonic(keys, {.idx = hits});
  CHECK_SAME(keys, std::vector<cl_short>{-1, 2, 3});
  std::vector<float> members;
  for (const Hit& hit : hits.to_vector<Hit>())
    members.insert(members.end(), {static_cast<float>(hit.id), hit.at.s[0], hit.at.s[1]});
  CHECK(members == std::vector<float>{1, 3, 4, 2, 5, 6, 0, 1, 2});
}

TEST_CASE_FIXTURE(BitonicFixture, "the documented bitonic sorts") {
  CHECK_SAME(bitonic(ints({4, 1, 2, 3}).reshape({2, 2})).sorted, Ints{2, 1, 4, 3});
  CHECK_SAME(bitonic(ints({4, 1, 3, 2}).reshape({2, 2}), {.axis = 1}).sorted, Ints{1, 4, 2, 3});
  CHECK_SAME(bitonic(to_device(queue, std::vector<float>{3, NAN, 1, 2})).sorted, std::vector<float>{1, 2, 3, NAN});
  const Array idx = ints({10, 11, 12, 13});
  CHECK_SAME(bitonic(ints({3, -1, 3, 0}), {.idx = idx}).sorted, Ints{-1, 0, 3, 3});
  CHECK((idx.to_vector<int>() == Ints{11, 13, 10, 12} || idx.to_vector<int>() == Ints{11, 13, 12, 10}));

  const Array around = ints({9, 3, 1, 2, 0});
  bitonic(around.slice(1, 4));
  CHECK_SAME(around, Ints{9, 1, 2, 3, 0});
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("calls");

TEST_CASE_FIXTURE(BitonicFixture, "a wrong bitonic sort is refused with its cause") {
  const Array keys = ints({4, 3, 2, 1}).reshape({2, 2});
  CHECK_REFUSED("there is no axis 2 in the shape {2, 2}", bitonic(keys, {.axis = 2}));
  CHECK_REFUSED("cannot be negative: -1", bitonic(keys, {.axis = -1}));
  CHECK_REFUSED("idx has the shape {4}, but the keys have {2, 2}", bitonic(keys, {.idx = ints({1, 2, 3, 4})}));
  CHECK_REFUSED("idx overlaps the keys", bitonic(keys, {.idx = keys}));
  CHECK_REFUSED("keys of type int2 cannot be sorted", bitonic(zeros<cl_int2>(queue, 2)));
  CHECK_REFUSED("another context", BitonicSort(FreshContextFixture().context)(keys));
  CHECK_SAME(keys, Ints{4, 3, 2, 1});
}

TEST_SUITE_END();

}  // namespace clsplice::test
