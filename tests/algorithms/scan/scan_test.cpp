#include "algorithms/scan/scan_support.hpp"
#include "runtime/context/context_state.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("scan");

TEST_CASE_FIXTURE(ScanFixture, "a scan keeps operand order at every boundary, on every path") {
  const GenericScanKernel scan(context, {.arguments = "const Affine* x, Affine* items, Affine* previous",
                                         .dtype = "Affine",
                                         .input_expr = "x[i]",
                                         .scan_expr = compose_expr,
                                         .neutral = "{1, 0}",
                                         .output_statement = "items[i] = item; previous[i] = prev_item"});
  // Joining the digits 1, 2, 3 and 4.
  const Array digits = to_device(queue, std::vector<Affine>{{10, 1}, {10, 2}, {10, 3}, {10, 4}});
  scan(digits, digits, empty<Affine>(queue, 4));
  CHECK_SAME(digits, std::vector<Affine>{{10, 1}, {100, 12}, {1000, 123}, {10000, 1234}});

  for (const std::size_t n : lengths("Affine")) {
    CAPTURE(n);
    const std::vector<Affine> maps = random_maps(n);
    std::vector<Affine> expected(n);
    std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), compose);
    // The items go far from the input, onto it, one element beside it, and too far for saved edges.
    for (const std::size_t distance : {n, std::size_t{0}, std::size_t{1}, detail::scan_edge + 1}) {
      CAPTURE(distance);
      const Array memory = zeros<Affine>(queue, n + distance + 3);
      const Array x = memory.slice(1, n + 1);
      const Array items = memory.slice(1 + distance, n + 1 + distance);
      const Array previous = offset_view(maps);
      x.assign(maps);
      scan(x, items, previous);
      if (n > distance) CHECK(path() == path_at(distance));
      CHECK_SAME(items, expected);
      CHECK_SAME(previous, shifted(expected, identity));
      CHECK(memory.slice(n + 1 + distance, n + 2 + distance).item<Affine>() == Affine{});
    }
  }
}

TEST_CASE_FIXTURE(ScanFixture, "last_item is the final item, even if the operator carries a field of b along") {
  const GenericScanKernel scan(
      context, {.arguments = "const int* x, int* out",
                .dtype = "int2",
                .input_expr = "(int2)(x[i], i)",
                .scan_expr = "(int2)(a.x + b.x, b.y)",
                .neutral = "0",
                .output_statement = "out[i] += last_item.x - item.x + (last_item.y != N - 1) + (item.y != i)"});
  for (const std::size_t n : lengths("int2")) {
    CAPTURE(n);
    const Ints values = random_values(n, 1, -9, 9);
    const Ints sums = running_sums(values);
    Ints expected(n);
    std::ranges::transform(sums, expected.begin(), [&](int item) { return sums.back() - item; });
    const Array out = offset_view(Ints(n));
    scan(offset_view(values), out);
    CHECK_SAME(out, expected);
  }
}

TEST_CASE_FIXTURE(ScanFixture,
                  "a float scan repeats its bits, on every path, and prev_item has those of the item before") {
  const GenericScanKernel scan(context, {.arguments = "const float* x, float* items, float* previous",
                                         .dtype = "float",
                                         .input_expr = "x[i]",
                                         .scan_expr = "a + b",
                                         .neutral = "0",
                                         .output_statement = "items[i] = item; previous[i] = prev_item"});
  const std::size_t n = lengths("float").back();
  const std::vector<float> values = random_values(n + detail::scan_edge + 1, 2, 0.0F, 1.0F);
  const Array x = to_device(queue, values);
  const Array items = empty<float>(queue, n);
  const Array previous = empty<float>(queue, n);
  scan({.size = n}, x, items, previous);
  const std::vector<float> first = items.to_vector<float>();
  CHECK_SAME(previous, shifted(first, 0.0F));
  double exact = 0;
  double worst = 0;
  for (std::size_t i = 0; i < n; ++i) {
    exact += values[i];
    worst = std::max(worst, std::abs(first[i] - exact) / exact);
  }
  CHECK(worst < 1e-5);
  for (int round = 0; round < 5; ++round) {
    scan({.size = n}, x, items, previous);
    CHECK_SAME(items, first);
  }
  for (const std::size_t distance : {detail::scan_edge, detail::scan_edge + 1}) {
    x.assign(values);
    scan({.size = n}, x, x.slice(distance, n + distance), previous);
    CHECK(path() == path_at(distance));
    CHECK_SAME(x.slice(distance, n + distance), first);
  }
}

TEST_CASE_FIXTURE(ScanFixture, "a float scan with last_item has the same bits when it is staged") {
  ScanSpec spec = int_sum("const float* x, float* y", "x[i]", "y[i] = last_item - item");
  spec.dtype = "float";
  const GenericScanKernel scan(context, spec);
  const std::size_t n = lengths("float").back();
  const std::size_t distance = detail::scan_edge + 1;
  const Array x = to_device(queue, random_values(n + distance, 2, 0.0F, 1.0F));
  const Array apart = empty<float>(queue, n);
  scan({.size = n}, x, apart);
  CHECK(path() == "direct");
  scan({.size = n}, x, x.slice(distance, n + distance));
  CHECK(path() == "staged");
  CHECK_SAME(x.slice(distance, n + distance), apart.to_vector<float>());
}

TEST_CASE_FIXTURE(ScanFixture, "a slow tile changes no bit of a CPU's scan, nor does the number of cores") {
  if (target.strategy != Strategy::cpu || !target.device.is_cpu) return;
  const ScanSpec spec{
      .arguments = "float* x, long slow",
      .dtype = "float",
      .input_expr = "late(x[i], i == slow ? 9000000 : 0)",
      .scan_expr = "a + b",
      .neutral = "0",
      .output_statement = "x[i] = item",
      .preamble = "float late(float x, int turns) { for (volatile int k = 0; k < turns; ++k); return x; }"};
  const std::size_t tile = scan_policy(target, "float", false).tile_size();
  const std::vector<float> values = random_values(100 * tile + 5, 4, 0.0F, 1.0F);
  std::vector<float> expected;
  for (const cl_uint cores : {1U, 8U}) {
    const FreshContextFixture fresh;
    detail::ContextState::of(fresh.context())->devices.front().compute_units = cores;
    const GenericScanKernel scan(fresh.context, spec);
    // While an early one is slow, the other workers get further ahead than they can hold tiles.
    for (const std::size_t slow : {values.size(), std::size_t{0}, 3 * tile + 1, 97 * tile}) {
      CAPTURE(slow);
      const Array x = to_device(fresh.queue, values);
      scan(x, slow);
      if (expected.empty()) expected = x.to_vector<float>();
      CHECK_SAME(x, expected);
    }
  }
  CHECK(expected.back() == doctest::Approx(std::accumulate(values.begin(), values.end(), 0.0)));
}

TEST_CASE_FIXTURE(ScanFixture,
                  "the inclusive and exclusive scans work in place or into an output, for narrow types too") {
  const InclusiveScanKernel inclusive(context, {.dtype = "uchar", .scan_expr = "a + b", .neutral = "0"});
  const ExclusiveScanKernel exclusive(context, {.dtype = "short", .scan_expr = "a + b", .neutral = "0"});
  const Array bytes = to_device(queue, std::vector<cl_uchar>{1, 2, 3});
  inclusive(bytes);
  CHECK_SAME(bytes, std::vector<cl_uchar>{1, 3, 6});
  const Array shorts = to_device(queue, std::vector<cl_short>{1, 2, 3});
  exclusive(shorts, {.queue = queue});
  CHECK_SAME(shorts, std::vector<cl_short>{0, 1, 3});

  std::vector<cl_uchar> values = random_values<cl_uchar>(long_length(), 3, 0, 255);
  const Array out = offset_view(values);
  inclusive(offset_view(values), out);
  std::partial_sum(values.begin(), values.end(), values.begin());
  CHECK_SAME(out, values);
  CHECK_REFUSED("'output_ary' has 3 elements", inclusive(out, bytes));
  CHECK_REFUSED("neutral is missing", InclusiveScanKernel(context, {.dtype = "int", .scan_expr = "a + b"}));
}

TEST_CASE_FIXTURE(ScanFixture, "an exclusive scan by 'last non-zero' keeps its operands in order") {
  const ExclusiveScanKernel scan(
      context, {.dtype = "T", .scan_expr = "b != 0 ? b : a", .neutral = "0", .type_aliases = {{"T", "short"}}});
  std::vector<cl_short> values;
  std::vector<cl_short> items;
  while (values.size() < long_length()) {
    values.insert(values.end(), {4, 0, 7, 0});
    items.insert(items.end(), {4, 4, 7, 7});
  }
  const Array x = to_device(queue, values);
  scan(x);
  CHECK_SAME(x, shifted<cl_short>(items, 0));
}

TEST_CASE_FIXTURE(ScanFixture, "a selection sees only its view, and an argument called N hides the length") {
  const GenericScanKernel keep(context, int_sum("const int* ary, int* out, int N", "ary[i] > N",
                                                "if (item != prev_item) out[prev_item] = ary[i]"));
  const Array out = zeros<int>(queue, 3);
  keep(ints({9, 8, 3, 1, 4}).slice(2, 5), out, 2);
  CHECK_SAME(out, Ints{3, 4, 0});
}

TEST_CASE_FIXTURE(ScanFixture, "a wide type is scanned in smaller tiles") {
  const InclusiveScanKernel scan(context, {.dtype = "long8", .scan_expr = "a + b", .neutral = "0"});
  const std::size_t n = 3 * scan_policy(target, "long8", false).tile_size() + 2;
  std::vector<cl_long> values = random_values<cl_long>(8 * n, 4, -(1L << 40), 1L << 40);
  const Array x = to_device(queue, values);
  scan(wrap<cl_long8>(queue, x.buffer(), n));
  for (std::size_t i = 8; i < values.size(); ++i) values[i] += values[i - 8];
  CHECK_SAME(x, values);
}

TEST_CASE_FIXTURE(ScanFixture, "fetches name an element and the one before it, which is zero at the start") {
  ScanSpec spec = int_sum("const int* x, int* out", "here != before", "out[i] = (index_type)item");
  spec.input_fetch_exprs = {{"here", "x", 0}, {"before", "x", -1}};
  spec.index_dtype = "short";
  const GenericScanKernel changes(context, spec);
  const Array memory = ints({5, 0, 0, 5, 5, 2});
  const Array out = zeros<int>(queue, 5);
  changes(memory.slice(1, 6), out);
  CHECK(path() == "direct");
  CHECK_SAME(out, Ints{0, 0, 1, 1, 2});

  const Array alternating = ints(counting(30'000));
  changes(alternating, alternating);
  CHECK(path() == "edges");
  CHECK_SAME(alternating, counting(30'000));

  CHECK_REFUSED("the size 32768 is too large for the index_dtype short", changes({.size = 32768}, out, out));
  CHECK_REFUSED("'x' has 5 elements", changes({.size = 6}, out, memory));
  for (const auto& [fetch, reason] :
       std::vector<std::pair<InputFetch, std::string>>{{{"v", "x", 1}, "must be 0 or -1"},
                                                       {{"v", "y", 0}, "no array argument 'y'"},
                                                       {{"out", "x", 0}, "is taken"}}) {
    spec.input_fetch_exprs = {fetch};
    CHECK(contains(message_of<ArgumentError>([&] { GenericScanKernel(context, spec); }), reason));
  }
  spec.index_dtype = "float";
  CHECK_REFUSED("index_dtype must be an integer type", GenericScanKernel(context, spec));
}

TEST_CASE_FIXTURE(FreshContextFixture,
                  "the steps of a scan and a reduction wait for each other on an out-of-order queue") {
  const cl::CommandQueue unordered = out_of_order_queue();
  const std::size_t n = 300'000;
  const Array ones = to_device(unordered, Ints(n, 1));
  cl::UserEvent gate(context);
  const auto [sums, scanned] = cumsum(ones.copy({.wait_for = gate}));
  const Array largest = maximum(sums).value;
  CHECK_FALSE(is_complete(scanned));
  gate.setStatus(CL_COMPLETE);
  CHECK(largest.item<int>() == n);
  CHECK(is_complete(scanned));
  CHECK_SAME(sums, running_sums(Ints(n, 1)));
}

TEST_CASE_FIXTURE(FreshContextFixture,
                  "scratch memory stays under 1% of the input, and a warm call creates and builds nothing") {
  const Array x = zeros<int>(queue, 1'000'000);
  const Array out = empty<int>(queue, x.size());
  const auto run = [&] {
    cumsum(x, {.out = out});
    maximum(x);
    return runtime.statistics();
  };
  const Statistics before = runtime.statistics();
  const Statistics cold = run();
  CHECK(cold.bytes_created - before.bytes_created < x.size_bytes() / 100);
  for (int round = 0; round < 5; ++round) run();
  const Statistics warm = run();
  CHECK(warm.buffers_created == cold.buffers_created);
  CHECK(warm.source_builds + warm.memory_hits == cold.source_builds + cold.memory_hits);
  queue.finish();
}

TEST_SUITE_END();
}  // namespace clsplice::test
