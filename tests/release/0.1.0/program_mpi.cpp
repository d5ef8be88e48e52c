// FROZEN: see ../README.md. A user's program for two ranks, written against release 0.1.0, that uses every public name
// of the MPI layer.
#include <clsplice/mpi.hpp>
#include <clsplice/mpi/algorithms.hpp>
#include <clsplice/mpi/broadcast.hpp>
#include <clsplice/mpi/setup.hpp>
#include <fstream>
#include <span>
#include <utility>

#include "checks.hpp"

using namespace clsplice;

static_assert(mpi::Broadcastable<int&> && mpi::Broadcastable<std::span<float>> && !mpi::Broadcastable<const int&>);

namespace frozen {

struct Ranks {
  MPI_Comm comm;
  int rank;
  cl::CommandQueue queue = mpi::queue_for_rank(comm);
  cl::Context context = context_of(queue);
  Runtime runtime{context};
  Array x = to_device(queue, part({3, 1, 4, 1}, {5, 9}));

  Ints part(const Ints& first, const Ints& second) const { return rank == 0 ? first : second; }

  void broadcasts() const {
    EXPECT(mpi::device_for_rank(comm)() == device_of(queue)() && mpi::queue_for_rank(comm, "")() == queue());
    int number = rank;
    mpi::broadcast(comm, number, {.root = 1});
    std::string text = rank == 0 ? "text" : "";
    mpi::broadcast(comm, text);
    std::vector<Ints> rows{{rank, 2}, {3, rank}};
    mpi::start_broadcast(comm, rows).wait();
    std::vector<bool> flags{rank == 0, rank == 1};
    mpi::broadcast(comm, flags);
    EXPECT(number == 1 && text == "text" && rows == std::vector<Ints>{{0, 2}, {3, 0}} &&
           flags == std::vector{true, false});

    const Array array = to_device(queue, Ints{rank, 7});
    mpi::broadcast(comm, array, mpi::BroadcastCall{.queue = queue, .wait_for = {}, .allocator = {}, .root = 1});
    EXPECT(ints(array) == Ints{1, 7});
    array.assign(Ints{rank, 8});
    mpi::Request request;
    request = mpi::start_broadcast(comm, array);
    mpi::Request moved = std::move(request);
    moved.wait();
    EXPECT(moved.test() && ints(array) == Ints{0, 8});
    EXPECT_REFUSED(mpi::broadcast(comm, number, {.root = rank}));
  }

  void building() const {
    // A wrong spec shows that each class can be named, and builds nothing.
    EXPECT_REFUSED(mpi::build<ElementwiseKernel>(comm, context, {.arguments = "?"}));
    EXPECT_REFUSED(mpi::build<GenericScanKernel>(comm, context, {.arguments = "?"}));
    EXPECT_REFUSED(mpi::build<GenericDebugScanKernel>(comm, context, {.arguments = "?"}));
    EXPECT_REFUSED(mpi::build<InclusiveScanKernel>(comm, context, {}));
    EXPECT_REFUSED(mpi::build<ExclusiveScanKernel>(comm, context, {}));
    EXPECT_REFUSED(mpi::build<RadixSort>(comm, context, {.arguments = "?"}));
    EXPECT_REFUSED(mpi::build<ListOfListsBuilder>(comm, context, {.arguments = "?"}));
    EXPECT_REFUSED(mpi::build<BatchedTopK>(comm, context, {.arguments = "?"}));

    const Scratch scratch;
    const std::filesystem::path manifest = scratch.path / "kernels.toml";
    std::ofstream(manifest) << "[[kernel]]\nkind = \"arange\"\ndtype = \"int\"\n";
    const Runtime kept = mpi::warm(comm, context, manifest);
    EXPECT(ints(arange<int>(queue, 2)) == Ints{0, 1} && kept.statistics().shared_hits > 0);
    EXPECT(mpi::warm(comm, context, Manifest::load(manifest)).statistics().shared_hits > 0);
  }

  void maps_and_folds() const {
    const Array out = x.copy();
    const std::vector<Argument> list{x, out};
    const ElementwiseKernel number(
        context, {.arguments = "const int* x, int* y", .operation = "y[i] = global_N * global_i + x[i]"});
    EXPECT(ends(mpi::map(comm, number, x, out)) && ends(mpi::map(comm, number, {.queue = queue}, x, out)));
    EXPECT(ends(mpi::map(comm, number, {}, list)) && ints(out) == part({3, 7, 16, 19}, {29, 39}));

    const auto total =
        mpi::build<ReductionKernel>(comm, context, {.dtype = "int", .reduce_expr = "a + b", .neutral = "0"});
    const auto [value, event] = mpi::reduce(comm, total, x);
    EXPECT(value.item<int>() == 23 && mpi::reduce(comm, total, {.wait_for = event}, x).value.item<int>() == 23);
    EXPECT(mpi::reduce(comm, total, {}, std::vector<Argument>{out}).value.item<int>() == 113);

    const GenericScanKernel rest(context, {.arguments = "const int* x, int* y",
                                           .dtype = "int",
                                           .input_expr = "x[i]",
                                           .scan_expr = "a + b",
                                           .neutral = "0",
                                           .output_statement = "y[i] = last_item - item"});
    EXPECT(ends(mpi::scan(comm, rest, x, out)) && ends(mpi::scan(comm, rest, {.queue = queue}, x, out)));
    EXPECT(ends(mpi::scan(comm, rest, {}, list)) && ints(out) == part({20, 19, 15, 14}, {9, 0}));
    const InclusiveScanKernel running(context, {.dtype = "int", .scan_expr = "a + b", .neutral = "0"});
    EXPECT(ends(mpi::scan(comm, running, x, out, {.queue = queue})) && ints(out) == part({3, 4, 8, 9}, {14, 23}));
    EXPECT(ends(mpi::scan(comm, running, out)) && ints(out) == part({3, 7, 15, 24}, {38, 61}));
  }

  void orders() const {
    const std::vector<Argument> list{x};
    const RadixSort ascending(context, {.arguments = "const int* x", .key_expr = "x[i]", .sort_arg_names = {"x"}});
    const auto [sorted, event] = mpi::sort(comm, ascending, x);
    EXPECT(ints(sorted.at(0)) == part({1, 1, 3}, {4, 5, 9}));
    EXPECT(ints(mpi::sort(comm, ascending, {.wait_for = event}, x).sorted.at(0)) == ints(sorted.at(0)));
    EXPECT(ints(mpi::sort(comm, ascending, {}, list).sorted.at(0)) == ints(sorted.at(0)));

    const auto [keys, indices, values, counts, found] = mpi::top_k(comm, x, 3, {.queue = queue});
    EXPECT(ints(keys) == Ints{9, 5, 4} && ints(indices) == Ints{5, 4, 2} && !values && ints(counts) == Ints{3});
    const BatchedTopK best(context, {.key_dtype = "int"});
    const BatchedTopKCall call{.wait_for = found, .num_segments = 1, .segment_sizes = x.size(), .k = 3};
    EXPECT(ints(mpi::top_k(comm, best, x, call).keys) == ints(keys) &&
           ints(mpi::top_k(comm, best, call, x).keys) == ints(keys));
    EXPECT(ints(mpi::top_k(comm, best, call, list).keys) == ints(keys));
  }

  /// Each rank has two of four draws.
  template <class T, class Draw>
  bool is_part(const Array& array, Draw draw) const {
    const std::vector<T> whole = drawn(4, draw);
    const auto begin = whole.begin() + (rank == 0 ? 0 : 2);
    return array.to_vector<T>() == std::vector<T>(begin, begin + 2);
  }

  void fills() const {
    Rng rng(42);
    Rng host = rng;
    const Array words = empty<cl_uint>(queue, 2);
    EXPECT(ends(mpi::fill(comm, words, rng, {.queue = queue})) &&
           is_part<cl_uint>(words, [&] { return host.urand(); }));
    EXPECT(ends(mpi::fill_below(comm, words, rng, 16)) && is_part<cl_uint>(words, [&] { return host.urand(16); }));
    const ChoiceTable table{1, 2, 3};
    EXPECT(ends(mpi::fill_choice(comm, words, rng, table)) &&
           is_part<cl_uint>(words, [&] { return host.choice(table); }));
    const Array halves = empty<cl_ushort>(queue, 2);
    EXPECT(ends(mpi::fill_f16_bits(comm, halves, rng)) && is_part<cl_ushort>(halves, [&] { return host.f16_bits(); }));
    if (!divides_exactly(device_of(queue))) return;
    const Array pair = empty<float>(queue, 2);
    EXPECT(ends(mpi::fill_exponential(comm, pair, rng)) && is_part<float>(pair, [&] { return host.exponentialf(); }));
    const std::array<float, 2> normals = drawn(2, [&] { return host.normalf2(); }).at(rank == 0 ? 0 : 1);
    EXPECT(ends(mpi::fill_normal(comm, pair, rng)) &&
           pair.to_vector<float>() == Floats(normals.begin(), normals.end()));
    EXPECT(rng == host);
  }
};

}  // namespace frozen

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  try {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const frozen::Ranks ranks{MPI_COMM_WORLD, rank};
    ranks.broadcasts();
    ranks.building();
    ranks.maps_and_folds();
    ranks.orders();
    ranks.fills();
  } catch (const std::exception& error) {
    std::cerr << "FAILED: " << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  std::cout << frozen::checks << " checks, " << frozen::failures << " failed\n";
  return frozen::failures == 0 ? 0 : 1;
}
