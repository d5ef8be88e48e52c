// The host's scalar draws are the oracle. rng_test.cpp ties those to the known answers.
#include <bit>

#include "algorithms/random/fill_kernel.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

struct FillFixture : DeviceFixture {
  using Fill = std::function<void(const Array&, Rng&)>;

  static Rng rng_at(std::uint64_t position, std::uint32_t chunk_length = 32) {
    return Rng::from_key(Rng(12345).key(), position, chunk_length);
  }

  /// Fills a view that has elements on both sides, and compares all of them and the end with the oracle's.
  template <class T>
  void check_fill(const DType& dtype, const Fill& run, const std::function<T(Rng&)>& draw, const Rng& start,
                  std::size_t size, std::size_t offset) const {
    INFO(dtype.name(), ": ", size, " at ", offset, " from ", start.save());
    std::vector<T> expected(offset + size + 5, static_cast<T>(77));
    const Array whole = empty(queue, dtype, expected.size());
    whole.assign(expected);
    Rng on_host = start;
    std::generate_n(expected.data() + offset, size, [&] { return draw(on_host); });
    Rng on_device = start;
    run(whole.slice(offset, offset + size), on_device);
    CHECK_SAME(whole, expected);
    if (size > 0) CHECK(on_device == on_host);
  }

  /// From within a block, a row and a band, from far positions, and with chunks shorter and longer than a run.
  template <class T>
  void check_everywhere(const DType& dtype, const Fill& run, const std::function<T(Rng&)>& draw) const {
    std::size_t offset = 0;
    for (const Rng& start : {rng_at(0), rng_at(1), rng_at(32637), rng_at(2072, 1), rng_at(77, 2), rng_at(195608, 64),
                             rng_at((1ULL << 44) - 77, 8), rng_at((1ULL << 63) - 1, 4)}) {
      for (const std::size_t size : {1UL, 6UL, 5004UL}) check_fill(dtype, run, draw, start, size, offset++ % 4);
    }
  }

  static void uniform(const Array& array, Rng& rng) { fill(array, rng); }
  static void normal(const Array& array, Rng& rng) { fill_normal(array, rng); }
  static void exponential(const Array& array, Rng& rng) { fill_exponential(array, rng); }
};

/// One element of a bounded fill: a refused draw goes on in a stream of its own.
std::uint64_t bounded_element(Rng& rng, std::uint64_t range) {
  const int width = range <= 1ULL << 32 ? 32 : 64;
  Rng scalar = rng;
  const std::uint64_t value = scalar.below(range);
  rng.bits(width);
  if (scalar == rng) return value;
  return rng.sub(width == 32 ? 0x424c573332 : 0x424c573634)
      .split(rng.position() / static_cast<unsigned>(width) - 1)
      .below(range);
}

template <class T>
void add_to_hash(std::uint64_t& hash, const Array& array) {
  const std::vector<T> values = array.to_vector<T>();
  for (const std::byte byte : std::as_bytes(std::span(values)))
    hash = (hash ^ std::to_integer<unsigned>(byte)) * 0x100000001b3;
}

}  // namespace

TEST_SUITE_BEGIN("random");

TEST_CASE_FIXTURE(FillFixture, "a uniform fill matches the host on both sides of each boundary") {
  const detail::Policy policy = detail::fill_policy(target, /*has_layers=*/false);
  constexpr std::size_t band = 32UL * 32;
  const std::size_t per_group = std::max<std::size_t>(policy.group_size / 8, 1) * band;
  for (const std::size_t size : lengths_around({4, 32, 32 * policy.items, band, per_group, 21 * per_group})) {
    check_fill<cl_uint>(
        "uint", uniform, [](Rng& rng) { return rng.urand(); }, rng_at(0), size, 3);
  }
  check_fill<cl_uint>(
      "uint", uniform, [](Rng& rng) { return rng.urand(); }, rng_at((1ULL << 26) - 1000, 65536), 100, 1);

  const Array known = empty<cl_uint>(queue, 36);
  fill(known, Rng::from_key({1, 2, 3, 4}));
  CHECK_SAME(known.slice(3, 5), std::vector<cl_uint>{0xac115fd8, 0x33f598d7});
  CHECK_SAME(known.slice(32, 34), std::vector<cl_uint>{0x9da7bac0, 0x4aca79eb});
}

TEST_CASE_FIXTURE(FillFixture, "uniform fills of every type match the host, from any position and in any view") {
  check_everywhere<cl_uchar>("bool", uniform, [](Rng& rng) { return rng.bit(); });
  check_everywhere<cl_char>("char", uniform, [](Rng& rng) { return static_cast<cl_char>(rng.bits(8)); });
  check_everywhere<cl_ushort>("ushort", uniform, [](Rng& rng) { return static_cast<cl_ushort>(rng.bits(16)); });
  check_fill<cl_uchar>(
      "uchar", uniform, [](Rng& rng) { return static_cast<cl_uchar>(rng.bits(8)); }, rng_at(30), 4000, 4);
  check_everywhere<cl_long>("long", uniform, [](Rng& rng) { return static_cast<cl_long>(rng.urand64()); });
  check_everywhere<cl_ushort>("half", uniform, &Rng::f16_bits);
  check_fill<cl_ushort>(
      "ushort", [](const Array& array, Rng& rng) { fill_f16_bits(array, rng); }, &Rng::f16_bits, rng_at(5), 99, 1);
  check_everywhere<float>("float", uniform, [](Rng& rng) { return rng.frand(); });
  if (target.device.has_double) check_everywhere<double>("double", uniform, [](Rng& rng) { return rng.drand(); });
}

TEST_CASE_FIXTURE(FillFixture, "half draws are their 11 bits over 2048") {
  const Array halves = empty(queue, "half", 20'000);
  const Array widened = empty<float>(queue, halves.size());
  fill(halves, Rng(3));
  ElementwiseKernel(context, {.arguments = "const half* x, float* y", .operation = "y[i] = vload_half(i, x)"})(halves,
                                                                                                               widened);
  std::vector<float> expected(halves.size());
  std::ranges::generate(expected, [rng = Rng(3)]() mutable { return static_cast<float>(rng.bits(16) >> 5) / 2048; });
  CHECK_SAME(widened, expected);
}

TEST_CASE_FIXTURE(FillFixture, "complex numbers and vectors are filled part by part, across blocks too") {
  Rng parts = rng_at(96);
  Rng whole = parts;
  const Array complex = offset_view(std::vector<std::complex<float>>(3));
  const Array vectors = offset_view(std::vector<cl_float4>(2));
  fill(complex, whole);
  fill_exponential(vectors, whole);
  for (const std::complex<float> value : complex.to_vector<std::complex<float>>()) {
    CHECK(value == std::complex<float>{parts.frand(), parts.frand()});
  }
  for (const cl_float4& value : vectors.to_vector<cl_float4>()) {
    for (const float lane : value.s) CHECK(lane == parts.exponentialf());
  }
  CHECK(whole == parts);
}

TEST_CASE_FIXTURE(FillFixture,
                  "a bounded fill takes its width from the range, and replaces a refused draw by its index") {
  const auto below = [](std::uint64_t range) {
    return [=](const Array& array, Rng& rng) { fill_below(array, rng, range); };
  };
  constexpr std::uint64_t often_refused = (1ULL << 31) + 1;
  check_everywhere<cl_uint>("uint", below(often_refused),
                            [](Rng& rng) { return static_cast<cl_uint>(bounded_element(rng, often_refused)); });
  check_fill<int>(
      "int", below(6), [](Rng& rng) { return rng.rand(6); }, rng_at(1), 100, 1);
  for (const std::uint64_t range : {0ULL, 1ULL, 1000ULL, 1ULL << 32, (1ULL << 32) + 1, (1ULL << 63) + 1, ~0ULL}) {
    CAPTURE(range);
    check_fill<cl_ulong>(
        "ulong", below(range), [=](Rng& rng) { return bounded_element(rng, range); }, rng_at(77), 4099, 1);
  }
}

TEST_CASE_FIXTURE(FillFixture, "normals, exponentials and choices match the host") {
  check_everywhere<float>("float", exponential, &Rng::exponentialf);
  const ChoiceTable table({5, 5, 1, 5, 0, 4, 1, 5});
  const auto choose = [&](const Array& array, Rng& rng) { fill_choice(array, rng, table); };
  check_everywhere<cl_uint>("uint", choose, [&](Rng& rng) { return rng.choice(table); });
  if (!target.device.has_double) return;
  check_everywhere<double>("double", normal, [](Rng& rng) { return rng.normal(); });
  check_everywhere<double>("double", exponential, &Rng::exponential);
}

TEST_CASE_FIXTURE(FillFixture, "float normals come in pairs counted from the fill's start") {
  std::optional<float> second;
  const auto fill_anew = [&](const Array& array, Rng& rng) {
    second.reset();
    fill_normal(array, rng);
  };
  const auto in_pairs = [&](Rng& rng) {
    if (second) return *std::exchange(second, {});
    const std::array<float, 2> pair = rng.normalf2();
    second = pair[1];
    return pair[0];
  };
  check_everywhere<float>("float", fill_anew, in_pairs);
  for (const std::size_t size : {1023UL, 1024UL, 1025UL, 70'001UL})
    check_fill<float>("float", fill_anew, in_pairs, rng_at(32), size, 2);
}

TEST_CASE_FIXTURE(FillFixture, "long fills have Tandem's published hashes") {
  if (!target.device.has_double) return;
  constexpr std::uint64_t empty_hash = 0xcbf29ce484222325;
  std::array<std::uint64_t, 3> hashes{empty_hash, empty_hash, empty_hash};
  const Array doubles = empty<double>(queue, 1'000'000);
  const Array floats = empty<float>(queue, 1'999'999);
  for (const std::uint64_t position : {0U, 1U, 77U, 12345U, 1U << 30}) {
    Rng rng = Rng::from_key(Rng(2026, 7).key(), position);
    fill_normal(doubles, Rng(rng));
    add_to_hash<double>(hashes[0], doubles);
    fill_normal(floats, Rng(rng));
    add_to_hash<float>(hashes[1], floats);
    fill_exponential(doubles, rng);
    fill_exponential(floats.slice(0, doubles.size()), rng);
    add_to_hash<double>(hashes[2], doubles);
    add_to_hash<float>(hashes[2], floats.slice(0, doubles.size()));
  }
  CHECK(hashes == std::array<std::uint64_t, 3>{0xa61cfa844c85f7c1, 0xaa1ea656ce73a4fb, 0x1c761a2d471073c2});
}

TEST_CASE_FIXTURE(FillFixture, "a fill cut into pieces equals the whole, at a fallback too") {
  if (!target.device.has_double) return;
  const Rng start = Rng::from_key(Rng(42).key(), 2914241);  // Element 20 lies in the tail.
  const Array whole = empty<double>(queue, 64);
  fill_normal(whole, Rng(start));
  const Array pieces = zeros<double>(queue, 64);
  Rng rng = start;
  for (const auto& [begin, end] : {std::pair{0, 1}, {1, 20}, {20, 21}, {21, 64}})
    fill_normal(pieces.slice(begin, end), rng);
  CHECK_SAME(pieces, whole.to_vector<double>());
  CHECK(pieces.slice(20, 21).item<double>() == -0x1.062a2f79af178p+2);
  CHECK(rng.position() == 2918400);
}

TEST_CASE_FIXTURE(FillFixture, "an empty fill aligns the position, or leaves it") {
  for (const std::uint64_t position : {1U, 5U, 33U, 65U, 1001U}) {
    const auto end_of = [&](const char* dtype, const Fill& run) {
      Rng rng = rng_at(position);
      run(empty(queue, dtype, 0), rng);
      return rng.position();
    };
    const auto aligned = [&](std::uint64_t width) { return (position + width - 1) / width * width; };
    CHECK(end_of("bool", uniform) == position);
    CHECK(end_of("half", uniform) == aligned(16));
    CHECK(end_of("cfloat_t", uniform) == aligned(32));
    CHECK(end_of("double", normal) == aligned(64));
    CHECK(end_of("uint", [](const Array& array, Rng& rng) { fill_choice(array, rng, ChoiceTable({1})); }) ==
          aligned(64));
    CHECK(end_of("ulong", [](const Array& array, Rng& rng) { fill_below(array, rng, 6); }) == position);
    CHECK(end_of("float", normal) == position);
    CHECK(end_of("double", exponential) == position);
  }
}

TEST_CASE_FIXTURE(FillFixture, "a refused fill leaves the array and the generator as they were") {
  const std::string saved = rng_at(0).save();
  const Rng near_end = Rng::restore(saved.substr(0, saved.size() - 1) + std::to_string(UINT64_MAX - 95));
  Rng rng = near_end;
  const Array three = ints({1, 2, 3});
  CHECK_REFUSED("would pass the stream's end", fill(three, rng));
  CHECK_REFUSED("fill_normal: expected an array of float or double, got one of int", fill_normal(three, rng));
  CHECK_REFUSED("expected an array of ushort or half", fill_f16_bits(three, rng));
  CHECK_REFUSED("expected an array of 32- or 64-bit integers", fill_below(zeros<float>(queue, 1), rng, 6));
  CHECK_REFUSED("expected an array of numbers or vectors", fill(zeros<Hit>(queue, 1), rng));
  CHECK_REFUSED("an array of int cannot hold 2147483648", fill_below(three, rng, (1U << 31) + 1));
  CHECK_REFUSED("got -1", fill_below(three, rng, -1));
  CHECK_SAME(three, Ints{1, 2, 3});
  CHECK(rng == near_end);
  check_fill<cl_uint>(
      "uint", uniform, [](Rng& last) { return last.urand(); }, near_end, 2, 0);
}

TEST_CASE_FIXTURE(FreshContextFixture,
                  "a fill waits for its events on the device, not on the host, and needs no scratch") {
  const Array x = zeros<cl_uint>(queue, 3);
  const ChoiceTable table({0, 1});
  cl::UserEvent gate(context);
  Rng rng(1);
  const Allocator none = [](std::size_t /*bytes*/) { return cl::Buffer(); };
  fill(x, rng, {.wait_for = gate, .allocator = none});
  const cl::Event event = fill_choice(x, rng, table, {.allocator = none});
  CHECK(rng.position() == 128 + 3 * 64);
  CHECK(!is_complete(event));
  gate.setStatus(CL_COMPLETE);
  CHECK_SAME(x, std::vector<cl_uint>{1, 1, 1});
}

TEST_SUITE_END();

}  // namespace clsplice::test
