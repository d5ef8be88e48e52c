#include "mpi/duplicates.hpp"
#include "mpi/mpi_support.hpp"
#include "mpi/pipeline.hpp"

namespace clsplice::test {

TEST_SUITE_BEGIN("mpi");

TEST_CASE_FIXTURE(RanksFixture, "host scalars, arrays and rows of every kind are broadcast from any root") {
  for (const int root : {0, last}) {
    const auto check = [&](const auto& sent, auto received) {
      if (rank == root) received = sent;
      mpi::broadcast(comm, received, {.root = root});
      CHECK((received == sent));
    };
    check(7L, 0L);
    check(true, false);
    check('x', ' ');
    check(std::complex<double>(1, -2), std::complex<double>());
    check(Affine{3, 4}, Affine{});
    check(Rng(5), Rng());
    check(std::string("text"), std::string("    "));
    check(std::string("any length"), std::string());
    check(std::vector<float>{1, 2, 3}, std::vector<float>());
    check(std::vector<bool>{true, false, true}, std::vector<bool>());
    check(Ints(), Ints());
    check(std::array<Ints, 2>{{{1, 2, 3}, {4, 5, 6}}}, std::array<Ints, 2>{Ints(3), Ints(3)});
  }
  double grid[2][2] = {{0, 0}, {0, rank == 0 ? 4.0 : 0}};  // NOLINT(modernize-avoid-c-arrays)
  mpi::broadcast(comm, grid);
  CHECK(grid[1][1] == 4);
  Ints middle(3, rank);
  mpi::broadcast(comm, std::span(middle).subspan(1, 1), {.root = last});
  CHECK(middle == Ints{rank, last, rank});
}

TEST_CASE_FIXTURE(RanksFixture, "a device array arrives whole, and nothing beside its view changes") {
  constexpr std::size_t piece = detail::Pipeline::piece_bytes / sizeof(int);
  for (const std::size_t size : {0UL, 1UL, piece, piece + 1, 5 * piece - 1}) {
    Ints expected = counting(size + 2);
    const Array whole = ints(rank == last ? expected : Ints(size + 2, -1));
    mpi::broadcast(comm, whole.slice(1, size + 1).reshape({1, size}), {.root = last});
    if (rank != last) expected.front() = expected.back() = -1;
    CHECK_SAME(whole, expected);
  }
}

TEST_CASE_FIXTURE(RanksFixture, "a split broadcast follows the array's events, and refuses its use until the wait") {
  const Array both = ints(Ints(6, rank));
  const Array x = both.slice(0, 3);
  const Array y = both.slice(3, 6);
  const Array source = ints({5, 6, 7});
  const cl::CommandQueue other(context, device_of(queue));
  cl::UserEvent gate(context);
  cl::Event copied;
  const WaitList after = gate;
  other.enqueueCopyBuffer(source.buffer(), both.buffer(), 0, 0, rank == 0 ? source.size_bytes() : sizeof(int), &after,
                          &copied);
  x.record(copied, Access::write);

  mpi::Request first = mpi::start_broadcast(comm, x);
  CHECK_REFUSED("is being broadcast", both.to_vector<int>());
  CHECK_REFUSED("rank 0: the array is being broadcast", mpi::start_broadcast(comm, x));
  mpi::Request second = mpi::start_broadcast(comm, y, {.root = last});
  CHECK(!first.test());
  gate.setStatus(CL_COMPLETE);
  (rank % 2 == 0 ? first : second).wait();  // In different orders.
  (rank % 2 == 0 ? second : first).wait();
  CHECK(first.test());
  CHECK_SAME(both, Ints{5, 6, 7, last, last, last});
}

TEST_CASE_FIXTURE(RanksFixture, "one rank may wait for a broadcast while the others have gone on to the next call") {
  const Array x = ints(Ints(2 * detail::Pipeline::piece_bytes, rank));
  mpi::Request request = mpi::start_broadcast(comm, x);
  if (rank == last) request.wait();
  int number = rank;
  mpi::broadcast(comm, number, {.root = last});
  request.wait();
  CHECK(number == last);
  CHECK_SAME(x, Ints(x.size(), 0));
}

TEST_CASE_FIXTURE(RanksFixture, "a whole array is broadcast, and the rest of a sliced one stays usable meanwhile") {
  const std::size_t size = detail::Pipeline::piece_bytes / sizeof(int) + 1;
  const Array whole = ints(Ints(size, rank));
  mpi::broadcast(comm, whole, {.root = last});
  CHECK_SAME(whole, Ints(size, last));

  const Array both = ints(Ints(2 * size, rank));
  mpi::Request request = mpi::start_broadcast(comm, both.slice(0, size), {.root = last});
  request.test();
  CHECK(both.buffer().getInfo<CL_MEM_MAP_COUNT>() == 0);
  CHECK(maximum(both.slice(size, 2 * size)).value.item<int>() == rank);
  request.wait();
  CHECK_SAME(both.slice(0, size), Ints(size, last));
}

TEST_CASE_FIXTURE(RanksFixture, "a communicator's duplicates are reused once all ranks are done, and freed with it") {
  MPI_Comm own = MPI_COMM_NULL;
  MPI_Comm_dup(comm, &own);
  auto first = detail::borrow_duplicate(own);
  const std::weak_ptr<const detail::Communicator> watched = first;
  if (rank != last) first.reset();
  auto second = detail::borrow_duplicate(own);
  CHECK(second.get() != watched.lock().get());
  first.reset();
  first = detail::borrow_duplicate(own);
  CHECK(first.get() == watched.lock().get());
  first = second = nullptr;
  CHECK(!watched.expired());
  MPI_Comm_free(&own);
  CHECK(watched.expired());
}

TEST_CASE_FIXTURE(RanksFixture, "dropping a request completes it") {
  const Array x = ints(Ints(100'000, rank));
  int number = rank;
  {
    mpi::Request replaced = mpi::start_broadcast(comm, x, {.root = last});
    replaced = mpi::start_broadcast(comm, number, {.root = last});
    CHECK_SAME(x, Ints(x.size(), last));
  }
  CHECK(number == last);
}

TEST_CASE_FIXTURE(RanksFixture, "one rank's wrong broadcast is an error on all, and changes nothing") {
  const bool errs = rank == last;
  const Array x = ints({rank, rank});
  CHECK_REFUSED(on_last + "the root is 99", mpi::broadcast(comm, x, {.root = errs ? 99 : 0}));
  CHECK_REFUSED(on_last + "the array is null", mpi::broadcast(comm, errs ? Array() : x));
  std::vector<Ints> rows{{1}, Ints(errs ? 2 : 1)};
  CHECK_REFUSED(on_last + "the rows differ in length", mpi::broadcast(comm, rows));
  CHECK_REFUSED("the communicator is null", mpi::broadcast(MPI_COMM_NULL, x));

  cl::UserEvent failing(context);
  mpi::Request request = mpi::start_broadcast(comm, ints({1}), {.wait_for = failing});
  failing.setStatus(errs ? -5 : CL_COMPLETE);
  CHECK_FAILS(DeviceError, on_last, request.wait());

  if (ranks == 1) return;
  CHECK_REFUSED(on_last + "its root is 1, but that of rank 0 is 0", mpi::broadcast(comm, x, {.root = errs ? 1 : 0}));
  CHECK_REFUSED(on_last + "it calls mpi::broadcast of a device array of int in the shape {1}, but rank 0",
                mpi::broadcast(comm, errs ? x.slice(0, 1) : x));
  CHECK_REFUSED("a device array of float", mpi::broadcast(comm, errs ? zeros<float>(queue, 2) : x));
  Ints host(errs ? 3 : 2);
  CHECK_REFUSED(on_last + "it has 3 elements, but the root has 2", mpi::broadcast(comm, host));
  CHECK_REFUSED(on_last + "it calls mpi::device_for_rank",
                errs ? void(mpi::device_for_rank(comm)) : mpi::broadcast(comm, x));
  CHECK_SAME(x, Ints{rank, rank});
}

TEST_SUITE_END();

TEST_CASE_FIXTURE(RanksFixture, "a broadcast may pass 2 GiB" * doctest::test_suite("mpi-once")) {
  constexpr std::size_t size = (1UL << 29) + 3;
  if (target.device.max_allocation < size * sizeof(int)) return;
  const Array x = empty<int>(queue, size);
  ElementwiseKernel(context, {.arguments = "int* x, int rank", .operation = "x[i] = rank == 0 ? i : -1"})(x, rank);
  mpi::broadcast(comm, x);
  const ReductionKernel wrong(
      context,
      {.arguments = "const int* x", .dtype = "long", .map_expr = "x[i] != i", .reduce_expr = "a + b", .neutral = "0"});
  CHECK(wrong(x).value.item<cl_long>() == 0);
}

}  // namespace clsplice::test
