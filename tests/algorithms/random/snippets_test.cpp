#include <bit>

#include "support.hpp"

namespace clsplice::test {
namespace {

constexpr const char* every_draw = R"(
    tandem_rng r = tandem_split(&rng, i), children[2];
    global double* to = out + 24 * i;
    *to++ = tandem_bit(&r);
    *to++ = tandem_bits(&r, 8);
    *to++ = tandem_rand(&r);
    *to++ = tandem_rand64(&r) >> 11;
    *to++ = tandem_f16_bits(&r);
    *to++ = tandem_frand(&r);
    *to++ = tandem_at_drand(&r, 1000);
    *to++ = tandem_below(&r, 2147483649);
    *to++ = tandem_rand_between(&r, -5, 5);
    *to++ = tandem_urand64_between(&r, 7, 1000);
    *to++ = tandem_frand_between(&r, 0.1f, 3.3f);
    *to++ = tandem_frand_below(&r, 3.3f) + 0.1f;
    *to++ = tandem_drand_between(&r, 0.1, 3.3);
    *to++ = tandem_normalf(&r) + 0.1f;
    *to++ = tandem_normalf2(&r).y;
    *to++ = tandem_normal(&r);
    *to++ = tandem_normal_scaled(&r, 0.1, 3.3);
    *to++ = tandem_exponentialf(&r);
    *to++ = tandem_exponential(&r);
    *to++ = tandem_choice(&r, table);
    tandem_fork(&r, children, 2);
    *to++ = tandem_urand(&children[1]);
    *to++ = tandem_position(&r);
    r = tandem_sub(&r, 3);
    *to++ = tandem_drand(&r);
    r = tandem_seed(i, 1, 4);
    *to++ = tandem_at_urand(&r, 999);)";

std::vector<double> every_draw_on_host(const Rng& rng, const ChoiceTable& table, std::uint64_t count) {
  std::vector<double> all;
  const auto add = [&](auto value) { all.push_back(static_cast<double>(value)); };
  for (std::uint64_t i = 0; i < count; ++i) {
    Rng r = rng.split(i);
    add(r.bit()), add(r.bits(8)), add(r.rand()), add(r.rand64() >> 11), add(r.f16_bits()), add(r.frand());
    add(r.at_drand(1000)), add(r.below(2147483649)), add(r.rand(-5, 5)), add(r.urand64(7, 1000));
    add(r.frand(0.1F, 3.3F)), add(r.frand(3.3F) + 0.1F), add(r.drand(0.1, 3.3));
    add(r.normalf() + 0.1F), add(r.normalf2()[1]), add(r.normal()), add(r.normal(0.1, 3.3));
    add(r.exponentialf()), add(r.exponential()), add(r.choice(table));
    add(r.fork(2)[1].urand()), add(r.position()), add(r.sub(3).drand()), add(Rng(i, 1, 4).at_urand(999));
  }
  return all;
}

}  // namespace

TEST_SUITE_BEGIN("random");

TEST_CASE_FIXTURE(DeviceFixture, "every draw in a snippet has the host's bits") {
  if (!target.device.has_double) return;
  constexpr std::size_t count = 2000;
  const Rng rng(42, 0, 8);
  const ChoiceTable table({1, 2, 3, 4});
  const Array out = empty<double>(queue, 24 * count);
  const ElementwiseKernel draw(
      context, {.arguments = "tandem_rng rng, const ulong* table, double* out", .operation = every_draw});
  draw({.range = Range{0, count}}, rng, table.array(queue), out);
  CHECK_SAME(out, every_draw_on_host(rng, table, count));
}

TEST_CASE_FIXTURE(DeviceFixture, "reductions, scans and list builders take a generator, and so do arrays") {
  const Rng rng(7);
  constexpr cl_uint count = 5000;
  std::vector<cl_uint> sums(count);
  Ints kept;
  for (cl_uint i = 0; i < count; ++i) {
    sums[i] = (i > 0 ? sums[i - 1] : 0) + rng.at_urand(i);
    if (rng.split(i).frand() < 0.25F) kept.push_back(static_cast<int>(i));
  }
  const ReductionKernel total(context, {.arguments = "tandem_rng rng",
                                        .dtype = "uint",
                                        .map_expr = "tandem_at_urand(&rng, i)",
                                        .reduce_expr = "a + b",
                                        .neutral = "0"});
  CHECK(total({.queue = queue, .range = Range{0, count}}, rng).value.item<cl_uint>() == sums.back());

  const Array walk = empty<cl_uint>(queue, count);
  const GenericScanKernel scan(context, {.arguments = "tandem_rng rng, uint* walk",
                                         .dtype = "uint",
                                         .input_expr = "tandem_at_urand(&rng, i)",
                                         .scan_expr = "a + b",
                                         .neutral = "0",
                                         .output_statement = "walk[i] = item"});
  scan(rng, walk);
  CHECK_SAME(walk, sums);

  const ListOfListsBuilder builder(context, {.arguments = "tandem_rng rng", .lists = {{"kept", "int"}}, .generate = R"(
      void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
        tandem_rng r = tandem_split(&rng, i);
        if (tandem_frand(&r) < 0.25f) APPEND_kept(i);
      })"});
  CHECK_SAME(builder({.queue = queue}, count, rng).lists.at("kept").lists, kept);

  std::vector<Rng> own = Rng(rng).fork(3);
  const Array states = to_device(queue, own);
  ElementwiseKernel(context, {.arguments = "tandem_rng* own",
                              .operation = "tandem_rng r = own[i]; tandem_urand(&r); own[i] = r"})(states);
  std::vector<Rng> back = states.to_vector<Rng>();
  for (std::size_t i = 0; i < own.size(); ++i) CHECK(back[i].urand() == own[i].at_urand(1));
}

TEST_CASE_FIXTURE(DeviceFixture,
                  "all 2^24 inputs give the known floats, in the library's programs and in the user's own") {
  // Each value's bits times 2i + 1, summed. The same values have the SHA-256 of Tandem's formulas.
  const std::string weigh = R"(
      ulong4 weighed(uint i) {
        const float2 turned = tandem_turn(1, i << 8);
        const float4 values = (float4)(tandem_exponentialf_of(i << 8), tandem_radius_of(i << 8), turned);
        return convert_ulong4(as_uint4(values)) * (2 * i + 1) + !all(isfinite(values));
      })";
  const std::vector<cl_ulong> expected{0x12cc32bf76ad5beb, 0x6d1fc53c02e2e355, 0xb515ad4aca3395b4, 0xb5552d4aca3395b4};
  const ReductionKernel all(context, {.arguments = "int unused",
                                      .dtype = "ulong4",
                                      .map_expr = "weighed(i)",
                                      .reduce_expr = "a + b",
                                      .neutral = "0",
                                      .preamble = weigh});
  const auto sums = all({.queue = queue, .range = Range{0, 1 << 24}}, 0).value.item<cl_ulong4>();
  CHECK_SAME(std::vector(std::begin(sums.s), std::end(sums.s)), expected);

  if (!target.device.has_double) return;
  cl::Program program(context, tandem_source() + weigh + R"(
      kernel void own(tandem_rng rng, global ulong4* sums, global uint* draw) {
        const uint id = get_global_id(0);
        for (uint i = id; i < 1 << 24; i += 1024) sums[id] += weighed(i);
        if (id == 0) *draw = tandem_urand(&rng);
      })");
  // Source cannot undo that option on Intel's runtime.
  REQUIRE(program.build(is_on_platform("Intel") ? "-w" : "-w -cl-unsafe-math-optimizations") == CL_SUCCESS);
  const Array parts = to_device(queue, std::vector<cl_ulong4>(1024));
  const Array draw = to_device(queue, std::vector<cl_uint>(1));
  cl::KernelFunctor<Rng, cl::Buffer, cl::Buffer>(program, "own")(cl::EnqueueArgs(queue, 1024), Rng(42), parts.buffer(),
                                                                 draw.buffer())
      .wait();
  std::vector<cl_ulong> own(4);
  for (const cl_ulong4& part : parts.to_vector<cl_ulong4>())
    std::ranges::transform(own, part.s, own.begin(), std::plus());
  CHECK_SAME(own, expected);
  CHECK(draw.item<cl_uint>() == 0x05e80cec);
}

TEST_CASE_FIXTURE(FreshContextFixture, "a program has only as much of the generator as it uses") {
  const auto source_of = [&](const std::string& operation) {
    const TemporaryFolder folder;
    folder.write("one.toml",
                 "[[kernel]]\nkind = 'elementwise'\narguments = 'float* x'\noperation = '" + operation + "'");
    return Manifest::load(folder.path / "one.toml").entries.at(0).sources(context).at(0).text;
  };
  CHECK(!contains(source_of("x[i] = 1"), "tandem"));
  CHECK(!contains(source_of("int tandem_bicycle = 1"), "tandem_rng"));
  const std::string seeded = "tandem_rng r = tandem_seed(i, 0, 0); x[i] = ";
  CHECK(!contains(source_of(seeded + "tandem_frand(&r)"), "tandem_normalf"));
  CHECK(!contains(source_of(seeded + "tandem_normalf(&r)"), "tandem_layers"));
  CHECK(contains(source_of(seeded + "tandem_normal(&r)"), "tandem_layers"));
}

TEST_CASE_FIXTURE(DeviceFixture, "options that could change a draw are refused, and allowed where they cannot") {
  const auto kernel = [&](const std::string& draw, const char* options) {
    return ElementwiseKernel(
        context, {.arguments = "tandem_rng rng, float* x", .operation = "x[i] = " + draw, .options = options});
  };
  for (const char* option :
       {"-cl-fast-relaxed-math", "-cl-mad-enable", "-cl-no-signed-zeros", "-cl-single-precision-constant"}) {
    CHECK_REFUSED(std::string(option) + " could change", kernel("tandem_normalf(&rng)", option));
  }
  CHECK_REFUSED("could change", ElementwiseKernel(context, {.arguments = "tandem_rng rng, float* x",
                                                            .operation = "x[i] = tandem_exponentialf(&rng)",
                                                            .preamble = tandem_source(),
                                                            .options = "-cl-unsafe-math-optimizations"}));
  const Array x = empty<float>(queue, 1000);
  const Array filled = empty<float>(queue, x.size());
  kernel("tandem_at_frand(&rng, i)", "-cl-fast-relaxed-math -Dkey=1 -Dposition=2")(Rng(5), x);
  fill(filled, Rng(5));
  CHECK_SAME(x, filled.to_vector<float>());
  CHECK_REFUSED("expected a value that fits tandem_rng", kernel("0", "")(42, x));
}

TEST_SUITE_END();

}  // namespace clsplice::test
