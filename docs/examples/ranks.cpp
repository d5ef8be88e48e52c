// Random waiting times, spread over the ranks: their running sum, their mean and the three longest. Any number of ranks
// gets the same numbers. Run it as: mpiexec -n 4 example-ranks
#include <clsplice/mpi.hpp>
#include <iostream>

using namespace clsplice;

static bool run(MPI_Comm comm) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  const cl::CommandQueue queue = mpi::queue_for_rank(comm);
  const cl::Context context = context_of(queue);

  Rng rng = rank == 0 ? Rng(2026) : Rng();  // Say that only rank 0 has read the settings.
  mpi::broadcast(comm, rng);

  constexpr int count = 1'000'000;
  const Array waits = empty<int>(queue, count / ranks + (rank < count % ranks ? 1 : 0));
  mpi::fill_below(comm, waits, rng, 1000);

  const auto total =
      mpi::build<ReductionKernel>(comm, context, {.dtype = "int", .reduce_expr = "a + b", .neutral = "0"});
  const int sum = mpi::reduce(comm, total, waits).value.item<int>();
  const std::vector<int> longest = mpi::top_k(comm, waits, 3).indices.to_vector<int>();

  const auto running =
      mpi::build<InclusiveScanKernel>(comm, context, {.dtype = "int", .scan_expr = "a + b", .neutral = "0"});
  mpi::scan(comm, running, waits);
  if (rank != ranks - 1) return true;
  std::cout << "the mean wait is " << 1.0 * sum / count << ", and the first of the longest is number " << longest[0]
            << '\n';
  return waits.to_vector<int>().back() == sum;
}

int main(int argc, char** argv) {
  int thread_level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
  const bool is_right = run(MPI_COMM_WORLD);
  MPI_Finalize();
  return is_right ? 0 : 1;
}
