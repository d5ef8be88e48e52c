// Histograms and runs of the types that the quick tests leave out.
#include <complex>

#include "algorithms/histogram/histogram_support.hpp"
#include "algorithms/runs/runs_support.hpp"
#include "runtime/memory/storage.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

template <class T>
void check_all_ranges(const DeviceFixture& fixture) {
  CAPTURE(dtype_of<T>().name());
  for (const EvenBins& even : awkward_ranges()) check_even_bins<T>(fixture, even);
  std::mt19937_64 random(sizeof(T));
  for (int turn = 0; turn < 200; ++turn) {
    const auto bound = [&] {
      return std::ldexp(static_cast<double>(static_cast<cl_long>(random()) >> random() % 64),
                        static_cast<int>(random() % 100) - 90);
    };
    const double low = bound();
    const double high = turn % 2 == 0 ? bound() : low + std::abs(bound());
    if (low < high) check_even_bins<T>(fixture, {static_cast<int>(random() % (2U << turn % 17)) + 1, low, high});
  }
}

template <class Weight, class Sum = Weight>
void check_weights(const DeviceFixture& fixture, const std::vector<Weight>& weights) {
  CAPTURE(dtype_of<Weight>().name());
  for (const int bins : {3, 700, 300'000}) {
    const Ints ids = random_values(weights.size(), 1, -1, bins);
    const auto size = static_cast<std::size_t>(bins);
    CHECK_SAME(bincount(fixture.ints(ids), bins, {.weights = fixture.offset_view(weights)}).value,
               sums_by_bin<Weight, Sum>(ids, size, weights));
  }
}

struct LongRecord {
  std::array<cl_long, 40> words;
};
CLSPLICE_STRUCT(LongRecord, words);

template <class Key, class Value>
void check_sums_by_key(const DeviceFixture& fixture) {
  CAPTURE(dtype_of<Key>().name());
  CAPTURE(dtype_of<Value>().name());
  for (const int mean : {2, 30, 50'000}) {
    const Ints ids = keys_in_runs(300'007, mean, 1);
    const Ints starts = run_starts(ids);
    const std::vector<Key> keys(ids.begin(), ids.end());
    const Ints whole = random_values(ids.size(), 2, -9, 9);
    const std::vector<Value> values(whole.begin(), whole.end());
    const Array on_device = fixture.offset_view(keys);
    const ReducedByKey sums = reduce_by_key(on_device, fixture.offset_view(values), "a + b", "0");
    CHECK_SAME(sums.keys, firsts_of_runs(starts, keys));
    CHECK_SAME(sums.values, folded_runs(starts, values, [](Value a, Value b) { return static_cast<Value>(a + b); }));
    CHECK_SAME(find_runs(on_device, {.index_dtype = "long"}).groups.starts(),
               std::vector<cl_long>(starts.begin(), starts.end()));
  }
}

}  // namespace

TEST_SUITE_BEGIN("properties");

TEST_CASE_FIXTURE(DeviceFixture, "even bins are exact for every type and range") {
  if (!is_long_run()) return;
  check_all_ranges<cl_char>(*this);
  check_all_ranges<cl_uchar>(*this);
  check_all_ranges<cl_short>(*this);
  check_all_ranges<cl_int>(*this);
  check_all_ranges<cl_uint>(*this);
  check_all_ranges<cl_long>(*this);
  check_all_ranges<cl_ulong>(*this);
  check_all_ranges<float>(*this);
  check_all_ranges<double>(*this);
}

TEST_CASE_FIXTURE(DeviceFixture, "halves may be samples, edges and weights") {
  if (!is_long_run()) return;
  const auto as_halves = [&](const std::vector<cl_ushort>& bits) {
    return detail::retyped(to_device(queue, bits), "half");
  };
  std::vector<cl_ushort> all(65536);
  std::iota(all.begin(), all.end(), 0);
  std::vector<float> values;
  for (const int bits : all) {
    const int field = bits >> 10 & 31;
    const auto whole = static_cast<float>((bits & 1023) + (field > 0 ? 1024 : 0));
    const float magnitude = field < 31 ? std::ldexp(whole, std::max(field, 1) - 25) : whole == 1024 ? INFINITY : NAN;
    values.push_back(bits >= 0x8000 ? -magnitude : magnitude);
  }
  for (const EvenBins& even : {EvenBins{10, 0, 1}, {7, -1e-7, 1e-6}, {300, -1e5, 1e5}})
    CHECK_SAME(histogram(as_halves(all), even.bins, even.low, even.high).value, even.counts_of(values));
  CHECK_SAME(histogram(to_device(queue, values), as_halves({0xfc00, 0xbc00, 1, 0x7c00})).value,
             counts_between(values, std::vector<float>{-INFINITY, -1, 0x1p-24, INFINITY}));
  const Array sums =
      bincount(ints(Ints(5000, 1)), 2, {.weights = as_halves(std::vector<cl_ushort>(5000, 0x3c00))}).value;
  CHECK(sums.dtype() == "half");
  CHECK_SAME(detail::retyped(sums, "ushort"), std::vector<cl_ushort>{0, 0x6ce2});
}

TEST_CASE_FIXTURE(DeviceFixture, "weights of every kind are summed") {
  if (!is_long_run()) return;
  constexpr std::size_t n = 200'003;
  check_weights(*this, random_values<cl_char>(n, 1, -128, 127));
  check_weights(*this, random_values(n, 2, -9999, 9999));
  const std::vector<cl_long> longs = random_values<cl_long>(n, 3, -(1L << 44), 1L << 44);
  check_weights(*this, longs);
  std::vector<std::complex<float>> complexes;
  std::vector<double> doubles;
  for (const cl_long each : longs) {
    complexes.emplace_back(each >> 30, each % 100);
    doubles.push_back(std::ldexp(static_cast<double>(each >> 8), static_cast<int>(each & 3) - 1074));
  }
  check_weights<std::complex<float>, std::complex<double>>(*this, complexes);
  if (target.device.has_double) check_weights(*this, doubles);
  const Ints ids = random_values(n, 4, 0, 9);
  CHECK_SAME(bincount(ints(ids), 10, {.dtype = "ulong"}).value, sums_by_bin(ids, 10, std::vector<cl_ulong>(n, 1)));
}

TEST_CASE_FIXTURE(DeviceFixture, "runs take keys and values of any size") {
  if (!is_long_run()) return;
  check_sums_by_key<cl_uchar, cl_long>(*this);
  check_sums_by_key<cl_long, cl_char>(*this);
  check_sums_by_key<float, float>(*this);
  const Ints ids = keys_in_runs(5003, 9, 1);
  std::vector<LongRecord> records(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) records[i].words.back() = ids[i];
  const Array both = to_device(queue, records);
  const ReducedByKey firsts = reduce_by_key(both, both, "a", "{{0}}");
  CHECK_SAME(firsts.keys, firsts_of_runs(run_starts(ids), records));
  CHECK_SAME(firsts.values, firsts_of_runs(run_starts(ids), records));
  const Array flags = detail::retyped(to_device(queue, std::vector<cl_uchar>{0, 1, 1, 0, 0}), "bool");
  CHECK_SAME(detail::retyped(reduce_by_key(flags, flags, "a || b", "false").values, "uchar"),
             std::vector<cl_uchar>{0, 1, 0});
  CHECK_SAME(bincount(flags, 2, {.weights = flags}).value, std::vector<cl_long>{0, 2});
}

TEST_SUITE_END();

}  // namespace clsplice::test
