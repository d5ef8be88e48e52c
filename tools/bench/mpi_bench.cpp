// Measures what the ranks add: broadcast beside MPI_Bcast, and each algorithm beside the same call on each part alone.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <clsplice/mpi.hpp>
#include <numeric>

#include "raw_exchange.hpp"

namespace {

using namespace clsplice;

class Bench {
 public:
  Bench(std::size_t part, int rounds, std::vector<std::string> only)
      : part_(part), rounds_(rounds), only_(std::move(only)) {
    MPI_Comm_rank(comm_, &rank_);
    MPI_Comm_size(comm_, &ranks_);
    print("device: {}\nranks: {}\nMedian milliseconds of the slowest rank.\n\n{:<48}{:>10}{:>10}{:>8}\n",
          name_of(device_of(queue_)), ranks_, "work", "clsplice", "peer", "ratio");
  }

  bool run() {
    using Family = std::pair<const char*, void (Bench::*)()>;
    for (const auto& [name, measure] :
         {Family{"broadcast", &Bench::broadcast}, Family{"reduce", &Bench::reduce}, Family{"scan", &Bench::scan},
          Family{"shortcuts", &Bench::shortcuts}, Family{"histogram", &Bench::histograms}, Family{"runs", &Bench::runs},
          Family{"sort", &Bench::sort}}) {
      if (only_.empty() || std::ranges::count(only_, name) != 0) (this->*measure)();
    }
    return is_right_;
  }

 private:
  template <class... Args>
  void print(fmt::format_string<Args...> text, Args&&... args) const {
    if (rank_ == 0) fmt::print(text, std::forward<Args>(args)...);
  }

  double largest_of(double own) const {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, comm_);
    return own;
  }

  /// The two take turns, and ours runs last before its check.
  void compare(const std::string& work, const std::function<void()>& ours, const std::function<void()>& peer,
               const std::function<bool()>& check) {
    std::array<std::vector<double>, 2> times;
    for (int turn = -2; turn < 2 * rounds_; ++turn) {
      MPI_Barrier(comm_);
      const double start = MPI_Wtime();
      turn % 2 != 0 ? ours() : peer();
      queue_.finish();
      const double took = largest_of(1000 * (MPI_Wtime() - start));
      if (turn >= 0) times.at(turn % 2 != 0 ? 0 : 1).push_back(took);
    }
    for (std::vector<double>& each : times) std::ranges::sort(each);
    const std::size_t middle = times[0].size() / 2;
    const bool is_right = largest_of(check() ? 0 : 1) == 0;
    is_right_ &= is_right;
    print("{:<48}{:>#10.4g}{:>#10.4g}{:>8.2f}{}\n", work, times[0][middle], times[1][middle],
          times[0][middle] / times[1][middle], is_right ? "" : " WRONG");
  }

  /// Numbers that every rank can compute for any index.
  static cl_uint element(std::size_t index) { return static_cast<cl_uint>(index) * 2654435761U; }

  std::vector<cl_uint> elements(std::size_t first, std::size_t count) const {
    std::vector<cl_uint> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = element(first + i);
    return values;
  }

  std::size_t first() const { return part_ * static_cast<std::size_t>(rank_); }
  std::size_t whole() const { return part_ * static_cast<std::size_t>(ranks_); }
  static cl_uint sum_before(std::size_t end) { return element(end * (end - 1) / 2); }

  void broadcast() {
    const std::size_t count = std::min<std::size_t>(4 * part_, 1 << 26);
    std::vector<cl_uint> host = elements(first(), count);
    const Array x = to_device(queue_, host);
    compare(
        fmt::format("broadcast of {} MiB, MPI_Bcast", x.size_bytes() >> 20), [&] { mpi::broadcast(comm_, x); },
        [&] { MPI_Bcast(host.data(), static_cast<int>(count), MPI_UNSIGNED, 0, comm_); },
        [&] { return x.to_vector<cl_uint>() == elements(0, count); });
  }

  void reduce() {
    const Array x = to_device(queue_, elements(first(), part_));
    const auto add =
        mpi::build<ReductionKernel>(comm_, context_, {.dtype = "uint", .reduce_expr = "a + b", .neutral = "0"});
    const Array total = empty<cl_uint>(queue_, 1);
    compare(
        "reduce, the parts alone", [&] { mpi::reduce(comm_, add, {.out = total}, x); }, [&] { add({.out = total}, x); },
        [&] { return total.item<cl_uint>() == sum_before(whole()); });
  }

  void scan() {
    const Array x = to_device(queue_, elements(first(), part_));
    const auto running =
        mpi::build<InclusiveScanKernel>(comm_, context_, {.dtype = "uint", .scan_expr = "a + b", .neutral = "0"});
    const Array sums = empty<cl_uint>(queue_, part_);
    compare(
        "scan, the parts alone", [&] { mpi::scan(comm_, running, x, sums); }, [&] { running(x, sums); },
        [&] {
          std::size_t end = first();
          return std::ranges::all_of(sums.to_vector<cl_uint>(), [&](cl_uint sum) { return sum == sum_before(++end); });
        });
  }

  void shortcuts() {
    const Array x = to_device(queue_, elements(first(), part_));
    const Array total = empty<cl_uint>(queue_, 1);
    compare(
        "sum, the parts alone", [&] { mpi::sum(comm_, x, {.out = total}); }, [&] { sum(x, {.out = total}); },
        [&] { return total.item<cl_uint>() == sum_before(whole()); });

    // Whole numbers, so that the host can add them exactly too.
    const auto term = [](std::size_t index) { return element(index) >> 8; };
    std::vector<float> terms(part_);
    for (std::size_t i = 0; i < part_; ++i) terms[i] = static_cast<float>(term(first() + i));
    const Array floats = to_device(queue_, terms);
    const ShortcutCall exactly{.out = empty<float>(queue_, 1), .exact = true};
    compare(
        "exact sum of floats, the parts alone", [&] { mpi::sum(comm_, floats, exactly); },
        [&] { sum(floats, exactly); },
        [&] {
          std::uint64_t expected = 0;
          for (std::size_t i = 0; i < whole(); ++i) expected += term(i);
          return exactly.out.item<float>() == static_cast<float>(expected);
        });

    Extreme largest;
    compare(
        "argmax, the parts alone", [&] { largest = mpi::argmax(comm_, x, {.index_dtype = "long"}); },
        [&] { argmax(x, {.index_dtype = "long"}); },
        [&] {
          std::size_t best = 0;
          for (std::size_t i = 1; i < whole(); ++i) best = element(i) > element(best) ? i : best;
          return largest.value.item<cl_uint>() == element(best) && std::cmp_equal(largest.index.item<cl_long>(), best);
        });
  }

  void histograms() {
    const Array x = to_device(queue_, elements(first(), part_));
    for (const int bits : {8, 16}) {
      const std::size_t bins = std::size_t{1} << bits;
      const Array counts = empty<cl_uint>(queue_, bins);
      compare(
          fmt::format("histogram of {} bins, the parts alone", bins),
          [&] { mpi::histogram(comm_, x, bins, 0, 0x1p32, {.out = counts}); },
          [&] { histogram(x, bins, 0, 0x1p32, {.out = counts}); },
          [&] {
            std::vector<cl_uint> expected(bins);
            for (std::size_t i = 0; i < whole(); ++i) ++expected[element(i) >> (32 - bits)];
            return counts.to_vector<cl_uint>() == expected;
          });
    }
  }

  void runs() {
    constexpr std::size_t length = 100;
    std::vector<cl_uint> host(part_);
    for (std::size_t i = 0; i < part_; ++i) host[i] = static_cast<cl_uint>((first() + i) / length);
    const Array keys = to_device(queue_, host);
    const Array values = to_device(queue_, elements(first(), part_));
    ReducedByKey found;
    compare(
        "reduce_by_key, runs of 100, the parts alone",
        [&] { found = {}, found = mpi::reduce_by_key(comm_, keys, values, "a + b", "0"); },
        [&] { found = {}, reduce_by_key(keys, values, "a + b", "0"); },
        [&] {
          std::array<std::vector<cl_uint>, 2> expected;
          for (std::size_t run = (first() + length - 1) / length; run * length < first() + part_; ++run) {
            expected[0].push_back(static_cast<cl_uint>(run));
            expected[1].push_back(sum_before(std::min((run + 1) * length, whole())) - sum_before(run * length));
          }
          return found.keys.to_vector<cl_uint>() == expected[0] && found.values.to_vector<cl_uint>() == expected[1];
        });
  }

  void sort() {
    const auto by_key = mpi::build<RadixSort>(
        comm_, context_,
        {.arguments = "const uint* key, const uint* id", .key_expr = "key[i]", .sort_arg_names = {"key", "id"}});
    std::vector<cl_uint> ids(part_);
    std::iota(ids.begin(), ids.end(), static_cast<cl_uint>(first()));
    const std::array input{to_device(queue_, elements(first(), part_)), to_device(queue_, ids)};
    const Runtime runtime(context_);
    runtime.trim();
    const std::uint64_t before = runtime.statistics().bytes_created;
    std::vector<Array> sorted = mpi::sort(comm_, by_key, input[0], input[1]).sorted;
    const double parts = static_cast<double>(runtime.statistics().bytes_created - before) /
                         static_cast<double>(2 * input[0].size_bytes());
    const auto sort_pairs = [&] { sorted = {}, sorted = mpi::sort(comm_, by_key, input[0], input[1]).sorted; };
    const auto are_pairs_sorted = [&] {
      return is_sorted(sorted[0].to_vector<cl_uint>(), sorted[1].to_vector<cl_uint>());
    };
    compare(
        "sort of pairs, the parts alone", sort_pairs, [&] { sorted = {}, by_key(input[0], input[1]); },
        are_pairs_sorted);

    RawExchange raw(comm_, queue_, part_);
    std::vector<Array> alone;
    compare(
        "sort of pairs, that and a raw exchange", sort_pairs,
        [&] { sorted = alone = {}, raw.run(alone = by_key(input[0], input[1]).sorted); },
        [&] { return raw.has_delivered(alone) && are_pairs_sorted(); });
    const std::vector<cl_uint> sorted_keys = sorted[0].to_vector<cl_uint>();
    compare(
        "sort of keys, likewise", [&] { sorted = {}, sorted = {mpi::sort(comm_, input[0]).sorted}; },
        [&] { sorted = alone = {}, raw.run(alone = {clsplice::sort(input[0]).sorted}); },
        [&] { return raw.has_delivered(alone) && sorted[0].to_vector<cl_uint>() == sorted_keys; });
    print("\nThe sort's device memory besides its input and its result: {:.2f} times a part.\n", largest_of(parts) - 1);
  }

  /// The keys are all different, so ascending ones that belong to their ids are the right ones.
  bool is_sorted(const std::vector<cl_uint>& keys, const std::vector<cl_uint>& ids) const {
    std::vector<cl_uint> last_keys(static_cast<std::size_t>(ranks_));
    MPI_Allgather(&keys.back(), 1, MPI_UNSIGNED, last_keys.data(), 1, MPI_UNSIGNED, comm_);
    return keys.size() == part_ && (rank_ == 0 || last_keys[static_cast<std::size_t>(rank_) - 1] < keys.front()) &&
           std::ranges::adjacent_find(keys, std::greater_equal<>()) == keys.end() &&
           std::ranges::equal(keys, ids, [&](cl_uint key, cl_uint id) { return id < whole() && key == element(id); });
  }

  MPI_Comm comm_ = MPI_COMM_WORLD;
  cl::CommandQueue queue_ = default_queue();
  cl::Context context_ = context_of(queue_);
  std::size_t part_;
  int rounds_;
  std::vector<std::string> only_;
  int rank_ = 0;
  int ranks_ = 0;
  bool is_right_ = true;
};

}  // namespace

int main(int argc, char** argv) try {
  int log2_size = 0;
  int rounds = 15;
  std::vector<std::string> only;
  CLI::App app("Measures the algorithms across ranks, and checks every result.");
  app.add_option("--log2-size", log2_size,
                 "Elements of each rank, as a power of two (default: 24 on a CPU, 28 on a GPU)")
      ->check(CLI::Range(10, 28));
  app.add_option("--rounds", rounds, "Turns that each contender gets")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_option("--only", only, "The families of rows to measure (default: all)")
      ->check(CLI::IsMember({"broadcast", "reduce", "scan", "shortcuts", "histogram", "runs", "sort"}));
  CLI11_PARSE(app, argc, argv);
  int thread_level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_level);
  const bool is_cpu =
      (device_of(mpi::queue_for_rank(MPI_COMM_WORLD)).getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
  const bool is_right = Bench(std::size_t{1} << (log2_size != 0 ? log2_size : is_cpu ? 24 : 28), rounds, only).run();
  MPI_Finalize();
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "clsplice-bench-mpi: " << error.what() << '\n';
  return 1;
}
