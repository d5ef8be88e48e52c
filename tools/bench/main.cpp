// Measures each algorithm beside its peers, on the device that CLSPLICE_DEVICE names.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>

#include "chart.hpp"
#include "host_rows.hpp"
#include "opencl_trials.hpp"
#include "report.hpp"
#include "rows.hpp"
#include "startup.hpp"

namespace bench {
namespace {

using clsplice::Strategy;

struct Peer {
  std::string name;
  std::function<std::unique_ptr<Trial>(const Problem&)> prepare;
  bool is_fastest = false;
};

struct OtherDriver {
  std::string name;
  cl::Context context;
  cl::CommandQueue queue;
};

/// If the queue is a CPU's, every other driver for that gets a column, in which it runs our side again.
std::vector<OtherDriver> find_other_drivers(const cl::CommandQueue& queue, Report& report) {
  std::vector<cl::Platform> platforms;
  if (is_cpu(queue)) cl::Platform::get(&platforms);
  std::vector<OtherDriver> drivers;
  for (const cl::Platform& platform : platforms) {
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
    if (devices.empty() || std::ranges::count(devices, clsplice::device_of(queue)) != 0) continue;
    report.peers.push_back("on " + platform.getInfo<CL_PLATFORM_NAME>());
    const cl::Context context(devices.front());
    drivers.push_back({report.peers.back(), context, cl::CommandQueue(context, devices.front())});
  }
  return drivers;
}

/// The peers that can run on the queue's device. The report is told of the others.
std::vector<Peer> find_peers(const cl::CommandQueue& queue, Report& report) {
  std::vector<Peer> peers;
  if (is_cpu(queue)) {
#ifdef CLSPLICE_BENCH_TBB
    peers.push_back({native_name, native_trial, /*is_fastest=*/true});
#else
    report.skipped.emplace_back(native_name, "built without oneTBB");
#endif
#ifdef CLSPLICE_BENCH_HIGHWAY
    peers.push_back({"vqsort", vqsort_trial, /*is_fastest=*/true});
#else
    report.skipped.emplace_back("vqsort", "built without Highway");
#endif
  } else {
#ifdef CLSPLICE_BENCH_CUB
    if (cub_device_name() == report.device) {
      peers.push_back({cub_name, cub_trial, /*is_fastest=*/true});
      peers.push_back({"cuRAND", curand_trial});
      if (const std::string python = find_python_with("torch"); !python.empty()) {
        peers.push_back({torch_name, [python](const Problem& problem) { return torch_trial(problem, python); }});
      } else {
        report.skipped.emplace_back(torch_name, "python3 does not have it");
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
  if (std::ranges::count(peers, cub_name, &Peer::name) != 0) report.peers.emplace_back(cuda_graph_name);
  report.peers.insert(report.peers.end(), {raw_name, raw_with_event_name, plain_name});
  return peers;
}

RowResult run_row(const Row& row, Inputs& inputs, const std::vector<OtherDriver>& drivers,
                  const std::vector<Peer>& peers, int rounds) {
  const cl::CommandQueue queue = clsplice::default_queue();
  Problem problem = inputs.problem(row.operation, row.element, row.data, row.size);
  problem.offset = row.offset;
  problem.segments = row.segments;
  problem.k = row.k;
  std::future<Words> expected = std::async(std::launch::async, solve, problem);
  std::vector<Contender> contenders;
  problem.capacity = row.capacity;
  contenders.push_back({"clsplice", clsplice_trial(problem, queue)});
  if (std::exchange(problem.capacity, 0) != 0) {
    contenders.push_back({plain_name, clsplice_trial(problem, queue)});
    return {row.work, row.size, measure(contenders, expected.get(), rounds)};
  }
  for (const OtherDriver& driver : drivers) {
    if (!row.strategy) contenders.push_back({driver.name, clsplice_trial(problem, driver.queue)});
  }
  // No peer promises that inputs come before outputs, so for these they do a plain scan into another array.
  if (problem.operation >= Operation::scan_shifted && problem.operation <= Operation::scan_storing)
    problem.operation = Operation::scan;
  for (const Peer& peer : peers) {
    if (row.only_fastest_peers && !peer.is_fastest) continue;
    if (std::unique_ptr<Trial> trial = peer.prepare(problem)) contenders.push_back({peer.name, std::move(trial)});
  }
  if (row.has_raw_peer) {
    contenders.push_back({raw_name, raw_trial(problem, queue, /*makes_event=*/false)});
    contenders.push_back({raw_with_event_name, raw_trial(problem, queue, /*makes_event=*/true)});
  }
  return {row.work, row.size, measure(contenders, expected.get(), rounds)};
}

struct Options {
  int log2_size = 0;
  int rounds = 7;
  std::vector<std::string> only{};
  std::string json_path{};
  std::string svg_path{};
};

/// With `std::ios::app` and no text, this only checks.
void write_file(const std::string& path, const std::string& text, std::ios::openmode mode = std::ios::trunc) {
  if (!path.empty() && !(std::ofstream(path, mode) << text << std::flush))
    throw std::runtime_error("cannot write " + path);
}

bool run(const Options& options) {
  const cl::CommandQueue queue = clsplice::default_queue();
  const int usual_log2_size = is_cpu(queue) ? 24 : 28;
  const std::size_t size = std::size_t{1} << (options.log2_size != 0 ? options.log2_size : usual_log2_size);
  std::vector<Row> rows = all_rows(size, is_cpu(queue));
  const clsplice::Runtime runtime(clsplice::context_of(queue));
  Report report{clsplice::name_of(clsplice::device_of(queue)), std::string(to_string(runtime.strategy())), {}, {}, {}};
  const std::vector<OtherDriver> drivers = find_other_drivers(queue, report);
  const std::vector<Peer> peers = find_peers(queue, report);
  const auto has_peer = [&](const char* name) { return std::ranges::count(peers, name, &Peer::name) != 0; };
  const Setting setting{queue, size, has_peer(cub_name), has_peer(native_name),
                        has_peer(torch_name) ? find_python_with("torch") : ""};
  std::vector<HostRow> more_rows;
  for (const auto family :
       {segments_rows, histogram_rows, merge_rows, sorts_rows, exact_rows, expression_rows, host_rows, programs_rows})
    std::ranges::move(family(setting), std::back_inserter(more_rows));
  const auto is_wanted = [&](std::string_view work) {
    return options.only.empty() || std::ranges::any_of(options.only, [&](const std::string& part) {
             return work.find(part) != std::string_view::npos;
           });
  };
  std::erase_if(rows, [&](const Row& row) { return !is_wanted(row.work); });
  std::erase_if(more_rows, [&](const HostRow& row) { return !is_wanted(row.work); });
  const bool measures_startup = is_wanted("start-up");
  if (rows.empty() && more_rows.empty() && !measures_startup)
    throw std::runtime_error("no row's name contains '" + options.only.front() + "'");
  const bool draws_chart =
      std::ranges::any_of(rows, is_charted, &Row::work) || std::ranges::any_of(more_rows, is_charted, &HostRow::work);
  write_file(options.json_path, "", std::ios::app);
  if (draws_chart) write_file(options.svg_path, "", std::ios::app);

  const Strategy usual = runtime.strategy();
  Inputs inputs;

  std::cout << table_head(report) << std::flush;
  bool is_correct = true;
  const auto note = [&](const RowResult& row) {
    report.rows.push_back(row);
    std::cout << table_row(report, row) << std::flush;
    write_file(options.json_path, to_json(report));  // After each row, so that an interrupted run keeps what it has.
    if (is_charted(row.work)) write_file(options.svg_path, to_svg(report));
    is_correct &= std::ranges::all_of(row.timings, &Timing::is_correct);
  };
  for (const Row& row : rows) {
    runtime.set_strategy(row.strategy.value_or(usual));
    note(run_row(row, inputs, drivers, peers, options.rounds));
  }
  runtime.set_strategy(usual);
  for (const HostRow& row : more_rows) note({row.work, row.size, row.measure(options.rounds)});
  if (measures_startup) {
    report.startup = measure_startup(report.device, is_cpu(queue) ? find_python_with("pyopencl") : "", options.rounds);
    std::cout << startup_table(report) << std::flush;
  }
  write_file(options.json_path, to_json(report));
  if (draws_chart && !options.svg_path.empty()) std::cout << "\nchart: " << options.svg_path << '\n';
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
  app.add_option("--svg", options.svg_path, "Draw the chief rows into this file")->take_last();
  app.add_option("--turns", bench::turns_path, "Take turns at timing with other runs that name this file");
  CLI11_PARSE(app, argc, argv);
  if (!bench::run(options)) throw std::runtime_error("a result was wrong");
} catch (const std::exception& error) {
  std::cerr << "clsplice-bench: " << error.what() << '\n';
  return 1;
}
