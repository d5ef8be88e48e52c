// FROZEN: see ../README.md. A user's program for two ranks, written against release 0.2.0, that uses every name that is
// new in its MPI layer.
#include <clsplice/mpi.hpp>
#include <clsplice/mpi/functions.hpp>
#include <clsplice/mpi/together.hpp>
#include <stdexcept>

#include "fixture.hpp"

namespace frozen {

struct Ranks {
  MPI_Comm comm;
  int rank;
  cl::CommandQueue queue = mpi::queue_for_rank(comm);
  cl::Context context = context_of(queue);
  Runtime runtime{context};
  Array x = to_device(queue, part({3, 1, 4, 1}, {5, 9}));

  Ints part(const Ints& first, const Ints& second) const { return rank == 0 ? first : second; }

  void own_code() const {
    EXPECT(mpi::together(comm, [&] { return rank; }) == rank);
    bool ran = false;
    mpi::together(comm, [&] { ran = true; });
    EXPECT(ran);
    EXPECT(throws<Error>([&] {
      mpi::together(comm, [&] {
        if (rank == 1) throw std::runtime_error("on one rank");
        return mpi::sum(comm, x);
      });
    }));
    EXPECT_REFUSED(mpi::arange<int>(comm, queue, -rank));
  }

  void folds() const {
    const auto [total, summed] = mpi::sum(comm, x);
    EXPECT(ends(summed) && total.item<int>() == 23 && mpi::dot(comm, x, x).value.item<int>() == 133);
    EXPECT(mpi::minimum(comm, x).value.item<int>() == 1);
    EXPECT(mpi::maximum(comm, x, {.queue = queue}).value.item<int>() == 9);
    const Array terms = to_device(queue, rank == 0 ? Floats{1e30f, 1} : Floats{-1e30f});
    EXPECT(mpi::sum(comm, terms, {.exact = true}).value.item<float>() == 1);
    const auto [least, index, found] = mpi::argmin(comm, x);
    EXPECT(ends(found) && least.item<int>() == 1 && index.item<int>() == 1);
    EXPECT(longs(mpi::argmax(comm, x, {.index_dtype = "long"}).index) == Longs{5});
  }

  void histograms() const {
    const auto [value, event] = mpi::bincount(comm, x, 6);
    EXPECT(ends(event) && counts(value) == Counts{0, 2, 0, 1, 1, 1});
    mpi::bincount(comm, x, Size(6), {.out = value, .accumulate = true});
    EXPECT(counts(value) == Counts{0, 4, 0, 2, 2, 2});
    EXPECT(counts(mpi::histogram(comm, x, 3, 0, 9).value) == Counts{2, 3, 0});
    EXPECT(counts(mpi::histogram(comm, x, to_device(queue, Ints{1, 4, 9}), {.queue = queue}).value) == Counts{3, 2});

    const auto by_parity =
        mpi::build<HistogramKernel>(comm, context, {.arguments = "const int* x", .bin_expr = "x[i] % 2"});
    EXPECT(counts(mpi::histogram(comm, by_parity, {.bins = 2}, x).value) == Counts{1, 5});
    EXPECT_REFUSED(mpi::histogram(comm, by_parity, x));  // It has no bins.
    const std::vector<Argument> args{x};
    EXPECT(counts(mpi::histogram(comm, by_parity, HistogramCall{.bins = 1}, args).value) == Counts{1});
  }

  void parts() const {
    const auto [sums, scanned] = mpi::cumsum(comm, x);
    EXPECT(ends(scanned) && ints(sums) == part({3, 4, 8, 9}, {14, 23}));
    EXPECT(ints(mpi::arange<int>(comm, queue, x.size())) == part({0, 1, 2, 3}, {4, 5}));
    EXPECT(ints(mpi::arange(comm, queue, "int", 1, Allocator())) == Ints{rank});
    const auto [sorted, ordered] = mpi::sort(comm, x);
    EXPECT(ends(ordered) && ints(sorted) == part({1, 1, 3}, {4, 5, 9}));
    EXPECT(ints(mpi::sort(comm, x, {.descending = true}).sorted) == part({9, 5, 4}, {3, 1, 1}));
    const Array labels = to_device(queue, part({7, 7, 2, 2}, {2, 8}));
    const auto [keys, values, folded] = mpi::reduce_by_key(comm, labels, x, "a + b", "0", {.queue = queue});
    EXPECT(ends(folded) && !keys.count() && ints(keys) == part({7, 2}, {8}) && ints(values) == part({4, 10}, {9}));
  }
};

}  // namespace frozen

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const frozen::Ranks ranks{MPI_COMM_WORLD, rank};
    ranks.own_code();
    ranks.folds();
    ranks.histograms();
    ranks.parts();
  } catch (const std::exception& error) {
    std::cerr << "FAILED: " << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  std::cout << frozen::checks << " checks, " << frozen::failures << " failed\n";
  return frozen::failures == 0 ? 0 : 1;
}
