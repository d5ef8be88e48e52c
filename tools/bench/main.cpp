// Measures each algorithm beside its peers, on the device that CLSPLICE_DEVICE names.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <functional>
#include <iostream>

#include "opencl_trials.hpp"
#include "report.hpp"
#include "startup.hpp"

namespace bench {
namespace {

using clsplice::Strategy;

constexpr std::size_t small_size = 1024;
constexpr const char* raw_name = "raw OpenCL";

struct Row {
  std::string work;
  Operation operation;
  Data data;
  std::optional<Strategy> strategy{};
  bool is_small = false;
  bool only_fastest_peers = false;  ///< The others take seconds for each sort on a CPU.
  std::size_t segments = 0;         ///< This and the next two make a top-k, whose size is then fixed.
  std::size_t length = 0;
  std::size_t k = 0;
};

std::vector<Row> top_k_rows(bool is_on_cpu) {
  using Shapes = std::vector<std::array<std::size_t, 3>>;
  const Shapes shapes =
      is_on_cpu
          ? Shapes{{1024, 16384, 64}, {1, 1 << 24, 100}}
          : Shapes{{65536, 1024, 16}, {4096, 16384, 64}, {256, 131072, 50}, {64, 1 << 20, 1024}, {1, 1 << 26, 100}};
  std::vector<Row> rows;
  for (const auto& [segments, length, k] : shapes) {
    for (const auto& [name, data] : {std::pair{"", Data::random_floats},
                                     {", rising", Data::rising_floats},
                                     {", falling", Data::falling_floats},
                                     {", constant", Data::constant}}) {
      rows.push_back({.work = fmt::format("top-k {} x {}, {}{}", segments, length, k, name),
                      .operation = Operation::top_k,
                      .data = data,
                      .only_fastest_peers = data != Data::random_floats,
                      .segments = segments,
                      .length = length,
                      .k = k});
    }
  }
  return rows;
}

std::vector<Row> usual_rows() {
  using enum Operation;
  using enum Data;
  const auto variation = [](const char* work, Data data) { return Row{work, sort, data, {}, false, true}; };
  const auto small = [](const char* work, Operation operation) { return Row{work, operation, small_floats, {}, true}; };
  return {{"copy, the limit", copy, small_floats},
          {"axpy, float", axpy, small_floats},
          {"sum, int", sum, small_ints},
          {"sum, float", sum, small_floats},
          {"scan, int", scan, small_ints},
          {"scan, float", scan, small_floats},
          {"scan in place, int", scan_in_place, small_ints},
          {"scan in place, float", scan_in_place, small_floats},
          {"segmented scan, int", segmented_scan, small_ints},
          {"segmented scan, float", segmented_scan, small_floats},
          {"staged scan, int", scan_shifted, small_ints},
          {"select: copy_if", copy_if, random_bits},
          {"select: partition", partition, random_bits},
          {"select: unique", unique, short_runs},
          {"sort u32", sort, random_bits},
          {"sort float", sort, random_floats},
          {"sort u32 pairs", sort_pairs, random_bits},
          {"sort u64", sort_wide, random_bits},
          variation("sort u32, skewed", skewed),
          variation("sort u32, in order", indices),
          variation("sort u32, constant", constant),
          {"bitonic sort, float", bitonic_sort, random_floats},
          {"list builder", lists, indices},
          {"fill: stores alone, the limit", stores, constant},
          {"fill: u32", random_words, constant},
          {"fill: uniform f32", uniform, constant},
          {"fill: normal f32", normal, constant},
          {"fill: normal f64", normal_wide, constant},
          {"scan, int, gpu-portable", scan, small_ints, Strategy::gpu_portable},
          {"segmented scan, int, gpu-portable", segmented_scan, small_ints, Strategy::gpu_portable},
          {"select: copy_if, gpu-portable", copy_if, random_bits, Strategy::gpu_portable},
          {"sort u32, gpu-portable", sort, random_bits, Strategy::gpu_portable, false, true},
          {"sort u32, skewed, gpu-portable", sort, skewed, Strategy::gpu_portable, false, true},
          small("small axpy", axpy),
          small("small sum", sum),
          small("small scan", scan)};
}

std::size_t size_of(const Row& row, std::size_t usual, bool is_on_cpu) {
  if (row.operation == Operation::normal_wide && !is_on_cpu) return usual / 2;
  if (row.is_small) return small_size;
  if (row.segments != 0) return row.segments * row.length;
  return usual / (row.operation == Operation::bitonic_sort ? 16 : row.operation == Operation::lists ? 4 : 1);
}

struct Peer {
  std::string name;
  std::function<std::unique_ptr<Trial>(const Problem&)> prepare;
  bool sorts_fastest = false;
};

/// The peers that can run on the queue's device. The report is told of the others.
std::vector<Peer> find_peers(const cl::CommandQueue& queue, Report& report) {
  std::vector<Peer> peers;
  if (is_cpu(queue)) {
#ifdef CLSPLICE_BENCH_TBB
    peers.push_back({"native C++", native_trial});
#else
    report.skipped.emplace_back("native C++", "built without oneTBB");
#endif
#ifdef CLSPLICE_BENCH_HIGHWAY
    peers.push_back({"vqsort", vqsort_trial, /*sorts_fastest=*/true});
#else
    report.skipped.emplace_back("vqsort", "built without Highway");
#endif
  } else {
#ifdef CLSPLICE_BENCH_CUB
    if (cub_device_name() == report.device) {
      peers.push_back({"CUB", cub_trial, /*sorts_fastest=*/true});
      peers.push_back({"cuRAND", curand_trial});
      if (const std::string python = find_python_with("torch"); !python.empty()) {
        peers.push_back({"PyTorch", [python](const Problem& problem) { return torch_trial(problem, python); }});
      } else {
        report.skipped.emplace_back("PyTorch", "python3 does not have it");
      }
    } else {
      report.skipped.emplace_back("CUB", "this is not CUDA's first device");
    }
#else
    report.skipped.emplace_back("CUB", "built without the CUDA toolkit");
#endif
  }
#ifdef CLSPLICE_BENCH_BOOST
  peers.push_back({"Boost.Compute", [queue](const Problem& problem) { return boost_compute_trial(problem, queue); }});
#else
  report.skipped.emplace_back("Boost.Compute", "built without Boost");
#endif
  if (const std::string python = find_python_with("pyopencl"); !python.empty()) {
    peers.push_back({"PyOpenCL", [python, device = report.device](const Problem& problem) {
                       return pyopencl_trial(problem, python, device);
                     }});
  } else {
    report.skipped.emplace_back("PyOpenCL", "python3 does not have it");
  }
  for (const Peer& peer : peers) report.peers.push_back(peer.name);
  report.peers.emplace_back(raw_name);
  return peers;
}

RowResult run_row(const Row& row, Inputs& inputs, std::size_t size, const std::vector<Peer>& peers, int rounds) {
  const cl::CommandQueue queue = clsplice::default_queue();
  Problem problem = inputs.problem(row.operation, row.data, size);
  problem.segments = row.segments;
  problem.k = row.k;
  std::vector<Contender> contenders;
  contenders.push_back({"clsplice", clsplice_trial(problem, queue)});
  // No peer promises a scan onto its own shifted input, so they scan into another array.
  if (problem.operation == Operation::scan_shifted) problem.operation = Operation::scan;
  for (const Peer& peer : peers) {
    if (row.only_fastest_peers && !peer.sorts_fastest) continue;
    if (std::unique_ptr<Trial> trial = peer.prepare(problem)) contenders.push_back({peer.name, std::move(trial)});
  }
  if (row.is_small) contenders.push_back({raw_name, raw_trial(problem, queue)});
  return {row.work, size, measure(contenders, solve(problem), rounds, row.is_small ? 200 : 3)};
}

struct Options {
  int log2_size = 0;
  int rounds = 7;
  std::vector<std::string> only{};
  std::string json_path{};
};

bool run(const Options& options) {
  const cl::CommandQueue queue = clsplice::default_queue();
  std::vector<Row> rows = usual_rows();
  std::ranges::move(top_k_rows(is_cpu(queue)), std::back_inserter(rows));
  const auto is_wanted = [&](std::string_view work) {
    return options.only.empty() || std::ranges::any_of(options.only, [&](const std::string& part) {
             return work.find(part) != std::string_view::npos;
           });
  };
  std::erase_if(rows, [&](const Row& row) { return !is_wanted(row.work); });
  const bool measures_startup = is_wanted("start-up");
  if (rows.empty() && !measures_startup)
    throw std::runtime_error("no row's name contains '" + options.only.front() + "'");
  if (!options.json_path.empty() && !std::ofstream(options.json_path, std::ios::app))
    throw std::runtime_error("cannot write " + options.json_path);

  const clsplice::Runtime runtime(clsplice::context_of(queue));
  Report report{clsplice::name_of(clsplice::device_of(queue)), std::string(to_string(runtime.strategy())), {}, {}, {}};
  const std::vector<Peer> peers = find_peers(queue, report);
  const int usual_log2_size = is_cpu(queue) ? 24 : 28;
  const std::size_t size = std::size_t{1} << (options.log2_size != 0 ? options.log2_size : usual_log2_size);
  const Strategy usual = runtime.strategy();
  Inputs inputs;

  std::cout << table_head(report) << std::flush;
  bool is_correct = true;
  for (const Row& row : rows) {
    runtime.set_strategy(row.strategy.value_or(usual));
    report.rows.push_back(run_row(row, inputs, size_of(row, size, is_cpu(queue)), peers, options.rounds));
    std::cout << table_row(report, report.rows.back()) << std::flush;
    is_correct &= std::ranges::all_of(report.rows.back().timings, &Timing::is_correct);
  }
  if (measures_startup) {
    report.startup = measure_startup(report.device, is_cpu(queue) ? find_python_with("pyopencl") : "", options.rounds);
    std::cout << startup_table(report) << std::flush;
  }
  if (!options.json_path.empty() && !(std::ofstream(options.json_path) << to_json(report) << std::flush)) {
    throw std::runtime_error("cannot write " + options.json_path);
  }
  return is_correct;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  bench::Options options;
  CLI::App app("Measures each algorithm beside its peers, and checks every result.");
  app.add_option("--log2-size", options.log2_size, "Elements, as a power of two (default: 24 on a CPU, 28 on a GPU)")
      ->check(CLI::Range(10, 30));
  app.add_option("--rounds", options.rounds, "Turns that each contender gets")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_option("--only", options.only, "Run the rows whose names contain one of these");
  app.add_option("--json", options.json_path, "Also write the results to this file");
  CLI11_PARSE(app, argc, argv);
  if (!bench::run(options)) throw std::runtime_error("a result was wrong");
} catch (const std::exception& error) {
  std::cerr << "clsplice-bench: " << error.what() << '\n';
  return 1;
}
