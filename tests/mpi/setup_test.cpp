#include "mpi/mpi_support.hpp"

namespace clsplice::test {
namespace {

struct FreshRanksFixture : RanksFixture {
  FreshContextFixture fresh;

  std::uint64_t builds() const { return fresh.runtime.statistics().source_builds; }
};

const ReductionSpec int_sum{.dtype = "int", .reduce_expr = "a + b", .neutral = "0"};

}  // namespace

TEST_SUITE_BEGIN("mpi");

TEST_CASE_FIXTURE(FreshRanksFixture, "one rank for each kind of device compiles") {
  const auto total = mpi::build<ReductionKernel>(comm, fresh.context, int_sum);
  CHECK(mpi::reduce(comm, total, to_device(fresh.queue, Ints{1, 2})).value.item<int>() == 3 * ranks);
  CHECK(builds() == (rank == 0 ? 1 : 0));
  CHECK(fresh.runtime.statistics().shared_hits == 1);

  if (target.device.has(detail::Quirk::cuts_long_loops)) return;  // It has only one strategy.
  // Another strategy makes the last rank another kind.
  if (rank == last)
    fresh.runtime.set_strategy(target.strategy == Strategy::cpu ? Strategy::gpu_portable : Strategy::cpu);
  const std::uint64_t before = builds();
  const auto number = mpi::build<ElementwiseKernel>(
      comm, fresh.context, {.arguments = "long* x", .operation = "x[i] = global_N - global_i"});
  CHECK(builds() - before == (rank == 0 || rank == last ? 1 : 0));
  const Array x = empty<cl_long>(fresh.queue, 2);
  mpi::map(comm, number, x);
  CHECK_SAME(x, std::vector<cl_long>{2L * (ranks - rank), 2L * (ranks - rank) - 1});
  number(x);
  CHECK_SAME(x, std::vector<cl_long>{2, 1});
}

TEST_CASE_FIXTURE(RanksFixture, "one rank's build error reaches all, with its snippet") {
  ReductionSpec spec = int_sum;
  if (rank == last) spec.reduce_expr = "a + typo";
  try {
    mpi::build<ReductionKernel>(comm, context, spec);
    FAIL_CHECK("nothing was thrown");
  } catch (const BuildError& error) {
    CHECK(contains(error.what(), on_last));
    CHECK(error.snippet() == "reduce_expr");
    CHECK(contains(error.log(), "typo"));
  }
  if (rank == last) spec.reduce_expr = "b + a";
  if (ranks > 1)
    CHECK_REFUSED(on_last + "it calls mpi::build of a spec", mpi::build<ReductionKernel>(comm, context, spec));
}

TEST_CASE_FIXTURE(RanksFixture, "the ranks of a node take turns over its devices") {
  const std::vector<cl::Device> devices = find_devices(detail::environment("CLSPLICE_DEVICE"));
  CHECK(mpi::device_for_rank(comm)() == devices[static_cast<std::size_t>(rank) % devices.size()]());
  CHECK_REFUSED(on_last + "no OpenCL device matches", mpi::device_for_rank(comm, rank == last ? "no such thing" : ""));
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(FreshRanksFixture, "a recorded manifest warms all ranks, and only the first reads it" *
                                         doctest::test_suite("mpi-once")) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path / "kernels.toml";
  const auto run = [&](const cl::CommandQueue& on) {
    const Array x = to_device(on, Ints{1, 1});
    mpi::scan(comm, InclusiveScanKernel(context_of(on), {.dtype = "int", .scan_expr = "a + b", .neutral = "0"}), x);
    CHECK_SAME(x, Ints{2 * rank + 1, 2 * rank + 2});
    const Array same = to_device(on, Ints{1});
    CHECK_SAME(mpi::cumsum(comm, same).value, Ints{rank + 1});
    CHECK_SAME(mpi::sum(comm, same).value, Ints{ranks});
    CHECK_SAME(mpi::sum(comm, to_device(on, std::vector{0.5F}), {.exact = true}).value, std::vector{1.0F});
    CHECK_SAME(mpi::argmin(comm, same).index, Ints{0});
    CHECK_SAME(mpi::bincount(comm, same, 2).value, std::vector<cl_uint>{0, static_cast<cl_uint>(ranks)});
    CHECK_SAME(mpi::sort(comm, to_device(on, Ints{-rank, ranks}), {.descending = true}).sorted,
               rank == 0 ? Ints{2, 2} : Ints{0, -1});
    CHECK_SAME(mpi::reduce_by_key(comm, same, same, "a + b", "0").values, rank == 0 ? Ints{ranks} : Ints{});
  };
  if (rank == 0) runtime.set_record_path(path);
  run(queue);
  runtime.set_record_path({});

  mpi::warm(comm, fresh.context, path);
  const std::uint64_t warmed = builds();
  CHECK((warmed > 0) == (rank == 0));
  run(fresh.queue);
  CHECK(builds() == warmed);
  CHECK_REFUSED("rank 0: cannot read", mpi::warm(comm, fresh.context, folder.path / "absent.toml"));
}

TEST_CASE_FIXTURE(FreshRanksFixture,
                  "after mpi::build, no call across ranks compiles" * doctest::test_suite("mpi-once")) {
  const auto scan = mpi::build<GenericDebugScanKernel>(comm, fresh.context,
                                                       {.arguments = "int* x",
                                                        .dtype = "int",
                                                        .input_expr = "x[i]",
                                                        .scan_expr = "a + b",
                                                        .neutral = "0",
                                                        .output_statement = "x[i] = item"});
  const auto sort = mpi::build<RadixSort>(
      comm, fresh.context,
      {.arguments = "const int* x", .key_expr = "-x[i]", .sort_arg_names = {"x"}, .key_dtype = "int"});
  const auto best = mpi::build<BatchedTopK>(comm, fresh.context, {.key_dtype = "int", .segment_size = 1, .k = 1});
  const std::uint64_t built = builds();
  CHECK((built > 0) == (rank == 0));
  const Array x = to_device(fresh.queue, Ints{1});
  mpi::scan(comm, scan, x);
  CHECK_SAME(mpi::sort(comm, sort, x).sorted[0], Ints{ranks - rank});
  CHECK_SAME(mpi::top_k(comm, best, x, {.num_segments = 1}).indices, Ints{last});
  CHECK(builds() == built);
}

TEST_CASE("with two devices, neighbouring ranks get different default queues" * doctest::test_suite("mpi-devices")) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  CHECK(device_of(mpi::queue_for_rank(MPI_COMM_WORLD))() ==
        find_devices("Portable Computing").at(rank % 2 == 0 ? 0 : 1)());
}

}  // namespace clsplice::test
