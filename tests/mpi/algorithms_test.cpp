#include "algorithms/sort/sort_support.hpp"
#include "mpi/mpi_support.hpp"

namespace clsplice::test {

TEST_SUITE_BEGIN("mpi");

TEST_CASE_FIXTURE(RanksFixture, "a reduction gives every rank the whole result, combined in rank order") {
  const ReductionKernel weighted(context, {.arguments = "const int* x",
                                           .dtype = "long",
                                           .map_expr = "x[i] * (global_N - global_i)",
                                           .reduce_expr = "a + b",
                                           .neutral = "0"});
  for (const std::size_t size : {0UL, 1UL, whole_size}) {
    const Ints x = random_values(size, 1, -99, 99);
    cl_long expected = 0;
    for (std::size_t i = 0; i < size; ++i) expected += x[i] * static_cast<cl_long>(size - i);
    for (const Cuts& cuts : divisions(size)) {
      const Array out = offset_view(std::vector<cl_long>{-1});
      mpi::reduce(comm, weighted, {.out = out}, offset_view(part_of(x, cuts)));
      CHECK(out.item<cl_long>() == expected);
    }
  }

  const ReductionKernel digits(
      context, {.dtype = "int", .reduce_expr = "a == 0 || b == 0 ? a + b : 10 * a + b", .neutral = "0"});
  CHECK(mpi::reduce(comm, digits, ints({rank + 1})).value.item<int>() ==
        std::stoi(std::string("123456789", static_cast<std::size_t>(ranks))));

  CHECK_REFUSED(on_last + "with global_i, a range must start at 0",
                mpi::reduce(comm, weighted, {.range = Range{rank == last ? 1 : 0, 2}}, ints({1, 2})));
  CHECK_REFUSED(
      on_last + "reduction: a call across ranks cannot have segments",
      mpi::reduce(comm, digits, {.segments = rank == last ? Segments::uniform(1, 1) : Segments()}, ints({1})));
  CHECK_REFUSED(on_last + "reduction: argument 'in'",
                mpi::reduce(comm, digits, rank == last ? zeros<float>(queue, 1) : ints({1})));
  if (ranks > 1)
    CHECK_REFUSED(on_last + "it calls mpi::reduce of the spec",
                  mpi::reduce(comm, rank == last ? digits : weighted, ints({1})));
}

TEST_CASE_FIXTURE(RanksFixture, "across ranks a scalar may be on the device, but a count or a capture fails on all") {
  const ReductionKernel scaled(context, {.arguments = "int s, const int* x",
                                         .dtype = "int",
                                         .map_expr = "s * x[i]",
                                         .reduce_expr = "a + b",
                                         .neutral = "0"});
  const Array x = ints({1, 2});
  const Array three = ints({3});
  CHECK(mpi::reduce(comm, scaled, {.out = three}, three, x).value.item<int>() == 9 * ranks);

  const Array own = rank == last ? x.first(three) : x;
  CHECK_REFUSED(on_last + "argument 'x' of a call across ranks cannot be a counted view",
                mpi::reduce(comm, scaled, 1, own));
  CHECK_REFUSED("resolve()", mpi::broadcast(comm, own));
  CHECK_REFUSED("resolve()", mpi::fill(comm, own, Rng(1)));
  CHECK_REFUSED("resolve()", mpi::top_k(comm, own, 1));
  const auto reduce = [&] { mpi::reduce(comm, scaled, 1, x); };
  CHECK_REFUSED(on_last + "a call across ranks waits",
                rank == last ? static_cast<void>(capture(queue, reduce)) : reduce());
}

TEST_CASE_FIXTURE(RanksFixture, "sums of negative zeros are negative across ranks, empty ones too") {
  const ReductionKernel total(context, {.dtype = "float", .reduce_expr = "a + b", .neutral = "0"});
  const GenericScanKernel scan(context, {.arguments = "float* x",
                                         .dtype = "float",
                                         .input_expr = "x[i]",
                                         .scan_expr = "a + b",
                                         .neutral = "0",
                                         .output_statement = "x[i] = item"});
  for (const std::size_t size : {1UL, whole_size}) {
    const std::vector<float> zeros(size, -0.0F);
    for (const Cuts& cuts : divisions(size)) {
      const Array x = to_device(queue, part_of(zeros, cuts));
      CHECK_SAME(mpi::reduce(comm, total, x).value, std::vector{-0.0F});
      mpi::scan(comm, scan, x);
      CHECK_SAME(x, part_of(zeros, cuts));
    }
  }
}

TEST_CASE_FIXTURE(RanksFixture,
                  "a scan keeps operand order across ranks, with prev_item and last_item, direct and staged") {
  const GenericScanKernel scan(
      context, {.arguments = "const uint* x, uint* items, uint* others",
                .dtype = "Affine",
                .input_expr = "(Affine){x[N - 1 - i] | 1, global_i}",
                .scan_expr = "then(a, b)",
                .neutral = "{1, 0}",
                .output_statement = "items[i] = item.shift; others[i] = prev_item.shift + last_item.shift",
                .preamble = affine_preamble});
  for (const std::size_t size : {0UL, 1UL, 3UL, whole_size}) {
    const auto x = random_values<cl_uint>(size, 2, 0, ~0U);
    std::vector<cl_uint> items;
    std::vector<cl_uint> others;
    Affine item{1, 0};
    for (cl_uint i = 0; i < size; ++i) {
      others.push_back(item.shift);
      items.push_back((item = then(item, {x[i] | 1, i})).shift);
    }
    for (cl_uint& other : others) other += item.shift;
    for (const Cuts& cuts : divisions(size)) {
      for (const bool in_place : {false, rank % 2 == 0}) {
        std::vector<cl_uint> own = part_of(x, cuts);
        std::ranges::reverse(own);
        const Array input = offset_view(own);
        const Array got_items = in_place ? input : offset_view(own);
        const Array got_others = offset_view(own);
        mpi::scan(comm, scan, input, got_items, got_others);
        CHECK_SAME(got_items, part_of(items, cuts));
        CHECK_SAME(got_others, part_of(others, cuts));
      }
    }
  }
}

TEST_CASE_FIXTURE(RanksFixture, "segments and fetches at -1 go on across ranks, and each input runs once") {
  const ScanSpec spec{.arguments = "const char* key, int* sums, int* before, int* runs",
                      .dtype = "int",
                      .input_expr = "(++runs[i], 1 + previous)",
                      .scan_expr = "across_seg_boundary ? b : a + b",
                      .neutral = "0",
                      .output_statement = "sums[i] = item; before[i] = prev_item",
                      .is_segment_start_expr = "key[i] != previous",
                      .input_fetch_exprs = {{"previous", "key", -1}}};
  ScanSpec pure = spec;
  pure.input_expr = "1 + previous";
  const std::array<GenericScanKernel, 3> scans{GenericScanKernel(context, spec), GenericDebugScanKernel(context, spec),
                                               GenericScanKernel(context, pure)};
  for (const std::size_t run : {1UL, 17'501UL, whole_size}) {
    std::vector<cl_char> keys(whole_size);
    Ints sums(whole_size);
    Ints before(whole_size);
    for (std::size_t i = 0; i < whole_size; ++i) {
      keys[i] = static_cast<cl_char>(i / run % 7 + 1);
      const int previous = i > 0 ? keys[i - 1] : 0;
      before[i] = keys[i] != previous ? 0 : sums[i - 1];
      sums[i] = before[i] + 1 + previous;
    }
    for (const Cuts& cuts : divisions(whole_size)) {
      for (std::size_t which = 0; which < scans.size(); ++which) {
        if (which == 1 && target.device.has(detail::Quirk::cuts_long_loops)) continue;  // The debug scan is one loop.
        const Ints none(part_of(keys, cuts).size());
        const std::array arrays{ints(none), ints(none), ints(none)};
        mpi::scan(comm, scans[which], offset_view(part_of(keys, cuts)), arrays[0], arrays[1], arrays[2]);
        CHECK_SAME(arrays[0], part_of(sums, cuts));
        CHECK_SAME(arrays[1], part_of(before, cuts));
        CHECK_SAME(arrays[2], Ints(none.size(), which < 2 ? 1 : 0));
      }
    }
  }
  const Array one = ints({7});
  CHECK_REFUSED(on_last + "scan: argument 'sums' has 1 elements",
                mpi::scan(comm, scans[2], zeros<cl_char>(queue, rank == last ? 2 : 1), one, one, one));
  CHECK_SAME(one, Ints{7});
}

TEST_CASE_FIXTURE(RanksFixture, "a float scan repeats its bits, and prev_item is the last rank's last item") {
  const GenericScanKernel scan(context, {.arguments = "const float* x, float* items, float* before",
                                         .dtype = "float",
                                         .input_expr = "x[i]",
                                         .scan_expr = "a + b",
                                         .neutral = "0",
                                         .output_statement = "items[i] = item; before[i] = prev_item"});
  const Array x = to_device(queue, random_values<float>(40'003, static_cast<unsigned>(rank), 0, 1));
  const std::array arrays{x.copy(), x.copy(), x.copy()};
  mpi::scan(comm, scan, x, arrays[0], arrays[1]);
  mpi::scan(comm, scan, x, arrays[2], arrays[1]);
  const auto items = arrays[0].to_vector<float>();
  CHECK_SAME(arrays[2], items);
  std::vector<float> last_items(static_cast<std::size_t>(ranks) + 1);
  MPI_Allgather(&items.back(), 1, MPI_FLOAT, &last_items[1], 1, MPI_FLOAT, comm);
  CHECK(arrays[1].slice(0, 1).item<float>() == last_items[static_cast<std::size_t>(rank)]);
  CHECK(items.back() == doctest::Approx(20'000 * (rank + 1)).epsilon(0.02));
}

TEST_CASE_FIXTURE(RanksFixture, "a sort is stable and even, whatever the keys and the division") {
  const RadixSort by_key(context, {.arguments = "const float* key, const int* id",
                                   .key_expr = "key[i]",
                                   .sort_arg_names = {"id", "key"},
                                   .descending = true});
  std::vector<float> mostly_equal(whole_size, 1);
  for (std::size_t i = 0; i < whole_size; i += 97) mostly_equal[i] = static_cast<float>(i % 3);
  for (const auto& keys :
       {random_keys<float>(0, 3), random_keys<float>(2, 3), random_keys<float>(whole_size, 3), mostly_equal}) {
    const Ints order = stable_order(keys, /*descending=*/true);
    for (const Cuts& cuts : divisions(keys.size())) {
      const auto sorted =
          mpi::sort(comm, by_key, offset_view(part_of(keys, cuts)), ints(part_of(counting(keys.size()), cuts))).sorted;
      CHECK_SAME(sorted[0], part_of(order, even_cuts(keys.size())));
      CHECK_SAME(sorted[1], part_of(permuted(keys, order), even_cuts(keys.size())));
    }
  }

  // A computed key of few bits, and elements so large that they travel in several rounds.
  const RadixSort by_place(context, {.arguments = "const int16* wide",
                                     .key_expr = "(int)(global_i * 37)",
                                     .sort_arg_names = {"wide"},
                                     .key_dtype = "int"});
  std::vector<cl_int16> wide(300'001);
  Ints keys = counting(wide.size());
  for (std::size_t i = 0; i < wide.size(); ++i) {
    wide[i].s[15] = keys[i];
    keys[i] = keys[i] * 37 % 64;
  }
  const Array own = to_device(queue, part_of(wide, divisions(wide.size())[1]));
  CHECK_SAME(mpi::sort(comm, by_place, {.key_bits = 6}, own).sorted[0],
             part_of(permuted(wide, stable_order(keys)), even_cuts(wide.size())));
  if (ranks > 1)
    CHECK_REFUSED("ascending by 5 bits", mpi::sort(comm, by_place, {.key_bits = rank == last ? 5 : 6}, own));
}

TEST_CASE_FIXTURE(RanksFixture, "a top-k has global indices, and breaks ties as one process does") {
  constexpr std::size_t size = 23;
  const Ints keys = random_values(2 * size, 4, 0, 3);
  const BatchedTopK last_wins(context, {.key_dtype = "int",
                                        .select = Select::smallest,
                                        .arguments = "const int* key",
                                        .key_expr = "key[i] + (int)(global_i % 2)",
                                        .ties = Ties::larger_index,
                                        .order = OutputOrder::unsorted});
  for (const Cuts& cuts : divisions(size)) {
    for (const std::size_t k : {0UL, 5UL, size + 1}) {
      Ints own;
      Ints own_tags;
      std::array<Ints, 4> expected;
      for (std::size_t segment = 0; segment < 2; ++segment) {
        Ints row(keys.data() + segment * size, keys.data() + (segment + 1) * size);
        std::ranges::copy(part_of(row, cuts), std::back_inserter(own));
        for (const int j : part_of(counting(size), cuts)) own_tags.push_back(-j);
        Ints order = stable_order(row, /*descending=*/true);
        order.resize(std::min(k, size));
        for (const int j : order) {
          expected[0].push_back(j);
          expected[1].push_back(row[static_cast<std::size_t>(j)]);
          expected[2].push_back(-j);
        }
        for (std::size_t j = 0; j < size; ++j) row[j] += static_cast<int>((segment * size + j) % 2);
        order = stable_order(row, /*descending=*/true);
        std::copy_n(order.rbegin(), std::min(k, size), std::back_inserter(expected[3]));
      }
      const std::size_t length = own.size() / 2;
      const TopKeys top =
          mpi::top_k(comm, offset_view(own).reshape({2, length}), k, {.values = ints(own_tags).reshape({2, length})});
      CHECK_SAME(top.indices, expected[0]);
      CHECK_SAME(top.keys, expected[1]);
      CHECK_SAME(top.values, expected[2]);
      CHECK_SAME(top.counts, Ints(2, static_cast<int>(std::min(k, size))));
      CHECK_SAME(mpi::top_k(comm, last_wins, {.num_segments = 2, .segment_sizes = length, .k = k}, ints(own)).indices,
                 expected[3]);
    }
  }
  CHECK_REFUSED(
      "are host integers",
      mpi::top_k(comm, last_wins, {.num_segments = 1, .segment_sizes = 1, .k = ints({1}), .max_k = 1}, ints({1})));
  CHECK_REFUSED("its part has 2 keys",
                mpi::top_k(comm, last_wins, {.num_segments = 1, .segment_sizes = 2, .k = 1, .max_segment_size = 1},
                           ints({1, 2})));
  if (ranks > 1) CHECK_REFUSED("the 0 largest", mpi::top_k(comm, ints({1}), rank == last ? -1 : 1));
}

TEST_CASE_FIXTURE(RanksFixture, "random fills equal one process's, cut anywhere") {
  const Rng start = Rng::from_key(Rng(9).key(), 33);
  const auto check = [&]<class T>(T /*type*/, const auto& alone, const auto& across) {
    for (const std::size_t size : {0UL, 2UL, 5001UL}) {
      const Array whole = empty<T>(queue, size);
      Rng expected = start;
      alone(whole, expected);
      for (const Cuts& cuts : divisions(size)) {
        const std::vector<T> own = part_of(whole.to_vector<T>(), cuts);
        const Array part = offset_view(std::vector<T>(own.size()));
        Rng rng = start;
        across(part, rng);
        CHECK_SAME(part, own);
        CHECK(rng == expected);
      }
    }
  };
  check(
      cl_uchar{}, [](const Array& x, Rng& rng) { fill(x, rng); },
      [&](const Array& x, Rng& rng) { mpi::fill(comm, x, rng); });
  check(
      float{}, [](const Array& x, Rng& rng) { fill_normal(x, rng); },
      [&](const Array& x, Rng& rng) { mpi::fill_normal(comm, x, rng); });
  check(
      cl_uint2{}, [](const Array& x, Rng& rng) { fill_below(x, rng, 0x80000001); },
      [&](const Array& x, Rng& rng) { mpi::fill_below(comm, x, rng, 0x80000001); });
  check(
      cl_ushort{}, [](const Array& x, Rng& rng) { fill_f16_bits(x, rng); },
      [&](const Array& x, Rng& rng) { mpi::fill_f16_bits(comm, x, rng); });
  check(
      float{}, [](const Array& x, Rng& rng) { fill_exponential(x, rng); },
      [&](const Array& x, Rng& rng) { mpi::fill_exponential(comm, x, rng); });
  const ChoiceTable table({1, 2, 3});
  check(
      cl_uint{}, [&](const Array& x, Rng& rng) { fill_choice(x, rng, table); },
      [&](const Array& x, Rng& rng) { mpi::fill_choice(comm, x, rng, table); });
  CHECK_REFUSED(on_last + "expected a number from 0",
                mpi::fill_below(comm, empty<cl_uint>(queue, 1), Rng(), rank == last ? -1 : 6));
  if (ranks > 1)
    CHECK_REFUSED(on_last + "it calls mpi::fill of uchar from",
                  mpi::fill(comm, empty<cl_uchar>(queue, 1), Rng(rank == last ? 1 : 2)));
}

TEST_SUITE_END();

// Short enough for Oclgrind, which tests/stress/oclgrind.sh runs it under.
TEST_CASE_FIXTURE(FreshContextFixture, "the kernels that only calls across ranks use give the right results" *
                                           doctest::test_suite("kernels")) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  std::vector<cl::Buffer> kept;  // Oclgrind would judge reused memory, or a reused address, by what was there before.
  const Allocator allocator = [&](std::size_t bytes) { return kept.emplace_back(context, CL_MEM_READ_WRITE, bytes); };
  constexpr int part = 400;
  const ReductionKernel add(context, {.dtype = "int", .reduce_expr = "a + b", .neutral = "0"});
  const Array x = to_device(queue, Ints(part, 1));
  CHECK(mpi::reduce(MPI_COMM_WORLD, add, {.allocator = allocator}, x).value.item<int>() == ranks * part);

  Ints expected(part);
  std::iota(expected.begin(), expected.end(), rank * part + 1);
  for (const char* input : {"x[i]", "x[N - 1 - i]"}) {
    x.assign(Ints(part, 1));
    mpi::scan(MPI_COMM_WORLD,
              GenericScanKernel(context, {.arguments = "int* x",
                                          .dtype = "int",
                                          .input_expr = input,
                                          .scan_expr = "a + b",
                                          .neutral = "0",
                                          .output_statement = "x[i] = item"}),
              {.allocator = allocator}, x);
    CHECK_SAME(x, expected);
  }

  const Array same = to_device(queue, Ints(part, 1), allocator);
  CHECK_SAME(mpi::reduce_by_key(MPI_COMM_WORLD, same, same, "a + b", "0", {.allocator = allocator}).values,
             rank == 0 ? Ints{ranks * part} : Ints{});

  if (!detail::environment("CLSPLICE_STRESS_NO_EXCHANGE").empty()) return;
  Ints dealt(part);
  std::ranges::generate(dealt, [key = ranks * (part + 1) - rank, ranks]() mutable { return key -= ranks; });
  const RadixSort by_key(context, {.arguments = "const int* x", .key_expr = "x[i]", .sort_arg_names = {"x"}});
  CHECK_SAME(
      mpi::sort(MPI_COMM_WORLD, by_key, {.allocator = allocator, .key_bits = 12}, to_device(queue, dealt, allocator))
          .sorted.at(0),
      expected);
}

}  // namespace clsplice::test
