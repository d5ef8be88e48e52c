#include <climits>
#include <complex>

#include "algorithms/exact/exact_support.hpp"
#include "algorithms/sort/sort_support.hpp"
#include "mpi/mpi_support.hpp"
#include "runtime/memory/storage.hpp"

namespace clsplice::test {
namespace {

struct FunctionsFixture : RanksFixture {
  template <class T>
  Array own_part(const std::vector<T>& whole, const Cuts& cuts) const {
    return offset_view(part_of(whole, cuts));
  }

  /// Each run's result lies on the rank where the run starts.
  template <class Key, class Value>
  void check_runs(const std::vector<Key>& keys, const std::vector<Value>& values, const Cuts& cuts,
                  const auto& is_equal, const auto& join, const auto& reduce_across) const {
    std::vector<Key> first_keys;
    std::vector<Value> totals;
    Cuts run_cuts(cuts.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (i > 0 && is_equal(keys[i - 1], keys[i])) {
        totals.back() = join(totals.back(), values[i]);
        continue;
      }
      first_keys.push_back(keys[i]);
      totals.push_back(values[i]);
      for (std::size_t at = 0; at < cuts.size(); ++at) run_cuts[at] += i < cuts[at] ? 1U : 0U;
    }
    const ReducedByKey found = reduce_across(own_part(keys, cuts), own_part(values, cuts));
    CHECK(found.keys.size() == part_of(totals, run_cuts).size());
    CHECK_SAME(found.keys, part_of(first_keys, run_cuts));
    CHECK_SAME(found.values, part_of(totals, run_cuts));
  }

  /// With the same number for each element, on rank `r` that of the bins `r` and up.
  template <class T>
  void check_weights(T weight, const auto& times) const {
    const auto count = static_cast<std::size_t>(ranks);
    const Ints all = counting(count);
    const Ints ids(all.begin() + rank, all.end());
    const Array out = offset_view(std::vector<T>(count, weight));
    mpi::bincount(comm, ints(ids), count,
                  {.weights = offset_view(std::vector<T>(ids.size(), weight)), .out = out, .accumulate = true});
    std::vector<T> expected(count);
    std::ranges::transform(all, expected.begin(), [&](int bin) { return times(bin + 2); });
    CHECK_SAME(out, expected);
  }
};

}  // namespace

TEST_SUITE_BEGIN("mpi");

TEST_CASE_FIXTURE(FunctionsFixture, "sum, dot and arange are those of the whole") {
  for (const std::size_t size : {0UL, 1UL, whole_size}) {
    const Ints x = random_values(size, 1, -99, 99);
    const Ints y = random_values(size, 2, -99, 99);
    for (const Cuts& cuts : divisions(size)) {
      const Array out = offset_view(Ints{-1});
      mpi::sum(comm, own_part(x, cuts), {.out = out});
      CHECK_SAME(out, Ints{std::reduce(x.begin(), x.end())});
      CHECK_SAME(mpi::dot(comm, own_part(x, cuts), own_part(y, cuts)).value,
                 Ints{std::inner_product(x.begin(), x.end(), y.begin(), 0)});
      CHECK_SAME(mpi::arange<int>(comm, queue, part_of(x, cuts).size()), part_of(counting(size), cuts));
    }
  }
}

TEST_CASE_FIXTURE(FunctionsFixture, "an exact sum has the bits of one process, for any division") {
  constexpr float huge = std::numeric_limits<float>::max();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  // The second overflows in some parts, and the third is a tie but for its last term.
  for (const auto& x :
       {hard_floats<float>(whole_size, 1), {huge, huge, 1e-45F, -huge, -huge}, {1, 0x1p-24F, 0x1p-140F}, {}}) {
    const std::vector<float> expected = exact_total<float>(x);
    CHECK_SAME(sum(to_device(queue, x), {.exact = true}).value, expected);
    for (const Cuts& cuts : divisions(x.size()))
      CHECK_SAME(mpi::sum(comm, own_part(x, cuts), {.exact = true}).value, expected);
    const Array out = offset_view(std::vector{-1.0F});
    mpi::sum(comm, own_part(x, even_cuts(x.size())), {.out = out, .exact = true});
    CHECK_SAME(out, expected);
  }
  for (const std::vector<float>& x :
       {std::vector{-0.0F, -0.0F}, {-0.0F, 0.0F}, {1, -infinity}, {infinity, 1, -infinity}}) {
    const auto expected = sum(to_device(queue, x), {.exact = true}).value.to_vector<float>();
    CHECK_SAME(mpi::sum(comm, own_part(x, even_cuts(x.size())), {.exact = true}).value, expected);
  }
  const Array one = zeros<float>(queue, 1);
  CHECK_REFUSED("exact is only for sum and dot", mpi::cumsum(comm, one, {.exact = true}));
  if (ranks > 1)
    CHECK_REFUSED(on_last + "it calls mpi::sum of float as float, exactly",
                  mpi::sum(comm, one, {.exact = rank == last}));
}

TEST_CASE_FIXTURE(FunctionsFixture, "argmin gives the global index of the first of equals, or of the first NaN") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const std::vector<float> spread = random_values<float>(whole_size, 3, -1, 1);
  std::vector<float> tied = spread;
  tied[whole_size / 2] = tied[whole_size - 1] = -2;
  std::vector<float> with_nans = tied;
  with_nans[whole_size - 2] = with_nans[whole_size - 3] = std::nanf("");
  // The last two equal what an empty part gives.
  for (const auto& x : {spread, tied, with_nans, {0.0F, -0.0F, -0.0F}, {infinity, infinity}, {}}) {
    const auto nan = std::ranges::find_if(x, [](float value) { return std::isnan(value); });
    const auto best = nan != x.end() ? nan : std::ranges::min_element(x);
    for (const Cuts& cuts : divisions(x.size())) {
      const auto [value, index, event] = mpi::argmin(comm, own_part(x, cuts));
      CHECK_SAME(value, std::vector{x.empty() ? infinity : *best});
      CHECK_SAME(index, Ints{x.empty() ? -1 : static_cast<int>(best - x.begin())});
    }
  }
}

TEST_CASE_FIXTURE(FunctionsFixture, "every rank gets the whole bincount, and may add it to its own") {
  constexpr int bins = 37;
  for (const std::size_t size : {0UL, 1UL, whole_size}) {
    const Ints ids = random_values(size, 4, -2, bins + 1);
    std::vector<cl_uint> counts(bins);
    for (const int id : ids) {
      if (id >= 0 && id < bins) ++counts[static_cast<std::size_t>(id)];
    }
    std::vector<cl_uint> added = counts;
    for (cl_uint& count : added) count += static_cast<cl_uint>(rank);
    for (const Cuts& cuts : divisions(size)) {
      CHECK_SAME(mpi::bincount(comm, own_part(ids, cuts), bins).value, counts);
      const Array out = offset_view(std::vector(bins, static_cast<cl_uint>(rank)));
      mpi::bincount(comm, own_part(ids, cuts), bins, {.out = out, .accumulate = true});
      CHECK_SAME(out, added);
    }
  }
}

TEST_CASE_FIXTURE(FunctionsFixture, "an array is sorted in either direction, and equal keys keep their order") {
  std::vector<float> in_order = random_values<float>(1001, 5, 0, 1);
  std::ranges::sort(in_order);
  for (const auto& keys : {random_keys<float>(0, 5), random_keys<float>(2, 5), random_keys<float>(5001, 5), in_order}) {
    for (const bool descending : {false, true}) {
      const std::vector<float> expected =
          part_of(permuted(keys, stable_order(keys, descending)), even_cuts(keys.size()));
      for (const Cuts& cuts : {divisions(keys.size())[0], divisions(keys.size())[1], even_cuts(keys.size())})
        CHECK_SAME(mpi::sort(comm, own_part(keys, cuts), {.descending = descending}).sorted, expected);
    }
  }
}

TEST_CASE_FIXTURE(FunctionsFixture,
                  "runs go on across ranks, empty ones and those of one run, with operands in order") {
  // No equivalence, so only the two keys at a seam can tell.
  const auto follows = [](int a, int b) { return b == a + 1; };
  const auto reduce_across = [&](const Array& keys, const Array& values) {
    return mpi::reduce_by_key(
        comm, keys, values, "then(a, b)", "{1, 0}",
        {.extra_args = {{"gap", 1}}, .preamble = affine_preamble, .is_equal_expr = "b == a + gap"});
  };
  for (const std::size_t size : {0UL, 1UL, 12UL, 5001UL}) {
    std::vector<Affine> values;
    for (const cl_uint bits : random_values<cl_uint>(size, 6, 0, ~0U)) values.push_back({bits | 1, bits / 3});
    std::vector<Cuts> all = divisions(size);
    all.push_back(even_cuts(size));
    for (const int length : {1, 3, 4, 7, 2000, INT_MAX}) {
      Ints keys = counting(size);
      for (int& key : keys) key += key / length;
      for (const Cuts& cuts : all) check_runs(keys, values, cuts, follows, then, reduce_across);
    }
  }
}

TEST_SUITE_END();

// What needs programs of its own, and runs the same way on any number of ranks.
TEST_SUITE_BEGIN("mpi-types");

TEST_CASE_FIXTURE(FunctionsFixture, "minimum, maximum, argmax and cumsum are those of the whole") {
  for (const std::size_t size : {0UL, 1UL, whole_size}) {
    const std::vector<cl_short> x = random_values<cl_short>(size, 7, -9999, 9999);
    std::vector<cl_long> sums(size);
    std::inclusive_scan(x.begin(), x.end(), sums.begin(), std::plus<>(), cl_long{0});
    const auto largest = std::ranges::max_element(x);
    for (const Cuts& cuts : divisions(size)) {
      const Array part = own_part(x, cuts);
      CHECK(mpi::minimum(comm, part).value.item<cl_short>() == (size > 0 ? std::ranges::min(x) : SHRT_MAX));
      CHECK(mpi::maximum(comm, part).value.item<cl_short>() == (size > 0 ? *largest : SHRT_MIN));
      CHECK(mpi::argmax(comm, part, {.index_dtype = "long"}).index.item<cl_long>() ==
            (size > 0 ? largest - x.begin() : -1));
      CHECK_SAME(mpi::cumsum(comm, part, {.dtype = "long"}).value, part_of(sums, cuts));
    }
  }
  CHECK_REFUSED("is too large for the index_dtype char",
                mpi::argmax(comm, zeros<cl_short>(queue, 127 / ranks + 1), {.index_dtype = "char"}));
  CHECK_REFUSED("does not fit char", mpi::arange<cl_char>(comm, queue, 128 / ranks + 1));
}

TEST_CASE_FIXTURE(FunctionsFixture, "exact sums and dots of doubles have the bits of one process, for any division") {
  const std::vector<double> x = hard_floats<double>(whole_size, 2);
  const std::vector<double> y = floats_between<double>(whole_size, 3, -400, -300);
  for (const Cuts& cuts : divisions(whole_size)) {
    CHECK_SAME(mpi::sum(comm, own_part(x, cuts), {.exact = true}).value, exact_total<double>(x));
    CHECK_SAME(mpi::dot(comm, own_part(x, cuts), own_part(y, cuts), {.exact = true}).value, exact_total<double>(x, y));
  }
}

TEST_CASE_FIXTURE(FunctionsFixture, "halves are summed as floats across ranks, and rounded at the end") {
  constexpr cl_ushort largest = 0x7bff;
  constexpr cl_ushort minus = 0x8000;
  constexpr cl_ushort one = 0x3c00;
  const auto halves = [&](const std::vector<cl_ushort>& bits) { return detail::retyped(offset_view(bits), "half"); };
  const auto bits_of = [](const Array& array) { return detail::retyped(array, "ushort"); };
  const std::vector<cl_ushort> x{largest, largest, largest | minus, largest | minus, one};
  const Cuts cuts = even_cuts(x.size());
  CHECK_SAME(bits_of(mpi::sum(comm, halves(part_of(x, cuts))).value), std::vector{one});
  CHECK_SAME(bits_of(mpi::cumsum(comm, halves(part_of(x, cuts))).value),
             part_of(std::vector<cl_ushort>{largest, 0x7c00, largest, 0, one}, cuts));
  CHECK_REFUSED(on_last + "sum: out: expected an array of half",
                mpi::sum(comm, halves({one}), {.out = rank == last ? ints({0}) : halves({0})}));
  const Array weights = halves({rank < 2 ? one : cl_ushort{0}});
  CHECK_SAME(bits_of(mpi::bincount(comm, ints({0}), 1, {.weights = weights}).value),
             std::vector<cl_ushort>{ranks > 1 ? cl_ushort{0x4000} : one});
}

TEST_CASE_FIXTURE(FunctionsFixture, "weights of each kind are added across ranks, and integers wrap") {
  check_weights(cl_char{100}, [](int times) { return static_cast<cl_char>(100 * times); });
  check_weights(cl_ushort{40'000}, [](int times) { return static_cast<cl_ushort>(40'000 * times); });
  check_weights(-(cl_long{1} << 40), [](int times) { return -(cl_long{times} << 40); });
  check_weights(std::complex(0.5F, -3.0F),
                [](int times) { return std::complex(0.5F, -3.0F) * static_cast<float>(times); });
  if (target.device.has_double) check_weights(1 + 0x1p-40, [](int times) { return (1 + 0x1p-40) * times; });
}

TEST_CASE_FIXTURE(FunctionsFixture, "histograms by even bins, by edges and by a kernel are those of the whole") {
  const auto by_place = mpi::build<HistogramKernel>(comm, context,
                                                    {.arguments = "const float* x",
                                                     .dtype = "int2",
                                                     .bin_expr = "global_i % 3",
                                                     .weight_expr = "(int2)(1, (int)x[i])"});
  const std::vector<float> x = random_values<float>(5001, 8, -2, 10);
  std::vector<cl_uint> even(8);
  std::vector<cl_uint> uneven(2);
  std::vector<cl_int2> places(3);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (x[i] >= 0 && x[i] < 8) ++even[static_cast<std::size_t>(x[i])];
    if (x[i] >= -1 && x[i] < 7) ++uneven[x[i] < 0 ? 0 : 1];
    ++places[i % 3].s[0];
    places[i % 3].s[1] += static_cast<int>(x[i]);
  }
  for (const Cuts& cuts : divisions(x.size())) {
    const Array part = own_part(x, cuts);
    CHECK_SAME(mpi::histogram(comm, part, 8, rank == last ? -0.0 : 0.0, 8).value, even);
    CHECK_SAME(mpi::histogram(comm, part, offset_view(Ints{-1, 0, 7})).value, uneven);
    const Array out = rank == last ? offset_view(std::vector<cl_int2>(3)) : Array();
    CHECK_SAME(mpi::histogram(comm, by_place, {.bins = out ? 0 : 3, .out = out}, part).value, places);
  }
  if (ranks == 1) return;
  const Array one = zeros<float>(queue, 1);
  const int odd = rank == last ? 3 : 2;
  CHECK_REFUSED(on_last + "it calls mpi::histogram of float in 8 bins from 0 to 3",
                mpi::histogram(comm, one, 8, 0, odd));
  CHECK_REFUSED(on_last + "it calls mpi::histogram of float in bins with 2 edges",
                mpi::histogram(comm, one, ints({0, odd})));
  CHECK_REFUSED("in 3 bins, but rank 0", mpi::histogram(comm, by_place, {.bins = odd}, one));
}

TEST_CASE_FIXTURE(FunctionsFixture, "several arrays follow their keys, by some of their bits, through many rounds") {
  const RadixSort by_key(context, {.arguments = "const short* key, const long4* wide, const char* narrow",
                                   .key_expr = "key[i]",
                                   .sort_arg_names = {"wide", "key", "narrow"},
                                   .descending = true});
  const std::vector<cl_short> keys = random_keys<cl_short>(900'001, 9);
  const std::vector<cl_char> narrow = random_keys<cl_char>(keys.size(), 10);
  std::vector<cl_long4> wide(keys.size());
  Ints low_bits(keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    wide[i].s[3] = static_cast<cl_long>(i);
    low_bits[i] = keys[i] & 2047;
  }
  const Ints order = stable_order(low_bits, /*descending=*/true);
  const Cuts cuts = divisions(keys.size())[0];
  const std::vector<Array> sorted =
      mpi::sort(comm, by_key, {.key_bits = 11}, own_part(keys, cuts), own_part(wide, cuts), own_part(narrow, cuts))
          .sorted;
  CHECK_SAME(sorted[0], part_of(permuted(wide, order), even_cuts(keys.size())));
  CHECK_SAME(sorted[1], part_of(permuted(keys, order), even_cuts(keys.size())));
  CHECK_SAME(sorted[2], part_of(permuted(narrow, order), even_cuts(keys.size())));
}

TEST_CASE_FIXTURE(FunctionsFixture, "by default keys are compared with ==, so at a seam too a NaN starts a run") {
  const float nan = std::nanf("");
  const std::vector<float> keys{0.0F, -0.0F, -0.0F, nan, nan, 1};
  for (const Cuts& cuts : {even_cuts(keys.size()), divisions(keys.size())[0]}) {
    check_runs(
        keys, Ints{1, 2, 4, 8, 16, 32}, cuts, std::equal_to<>(), std::plus<>(),
        [&](const Array& own, const Array& values) { return mpi::reduce_by_key(comm, own, values, "a + b", "0"); });
  }
}

TEST_SUITE_END();

}  // namespace clsplice::test
