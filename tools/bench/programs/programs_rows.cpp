// The whole programs of tools/programs, beside their twins in CUDA.
#include <bit>
#include <cmath>

#include "host/inputs.hpp"
#include "host/oracles.hpp"
#include "host_rows.hpp"
#include "opencl_trials.hpp"
#include "with_clsplice.hpp"
#include "with_cuda.hpp"

namespace bench {
namespace {

using programs::Solver;

/// It is right if it agrees with all answers so far, of which the first is the host's.
template <class Task>
class ProgramTrial : public Trial {
 public:
  using Answers = std::vector<typename Task::Answer>;

  ProgramTrial(Solver<Task> solver, Answers& answers) : solver_(std::move(solver)), answers_(answers) {}

  double time() override { return milliseconds_of(solver_.run); }
  Words result() override { return {}; }
  bool is_right(const Words& /*expected*/) override {
    typename Task::Answer own = solver_.answer();
    if (!std::ranges::all_of(answers_, [&](const auto& other) { return programs::agree(other, own); })) return false;
    answers_.push_back(std::move(own));
    return true;
  }

 private:
  Solver<Task> solver_;
  Answers& answers_;
};

/// The least that OpenCL could take: a tiny raw launch for each of the program's commands, and its waits.
template <class Task>
Contender launches_alone(const cl::CommandQueue& queue, const Task& task) {
  constexpr std::size_t size = 1024;
  std::vector<bool> waits;
  const clsplice::Profile profile =
      clsplice::profile(programs::clsplice_solver(task, clsplice::profiling_queue(queue)).run);
  for (const clsplice::Profile::Step& step : profile.steps) waits.push_back(step.name == "clEnqueueReadBuffer");
  const clsplice::Array x = clsplice::full(queue, size, 1.0F), y = x.copy();
  const Step run = [=, raw = RawKernel(queue, Operation::axpy, size), from = x.buffer(), to = y.buffer()] {
    float first = 0;
    for (const bool is_wait : waits) {
      if (is_wait) queue.enqueueReadBuffer(to, CL_TRUE, 0, sizeof first, &first);
      if (!is_wait) raw.launch(from, to, /*makes_event=*/false);
    }
  };
  const std::vector expected(size, static_cast<float>(std::ranges::count(waits, false)) * axpy_factor);
  return {raw_name,
          std::make_unique<StepTrial>(
              queue, [x, y] { y.assign(0.0F); }, run, [y] { return download({y}); }),
          reinterpreted<std::uint32_t>(expected.data(), size)};
}

template <class Task>
std::vector<Timing> measure_program(const Setting& setting, const Task& task, bool has_floor, int rounds) {
  std::vector answers{programs::solve_on_host(task)};
  std::vector<Contender> contenders;
  const auto add = [&](const char* name, Solver<Task> solver) {
    contenders.push_back({name, std::make_unique<ProgramTrial<Task>>(std::move(solver), answers)});
  };
  add("clsplice", programs::clsplice_solver(task, setting.queue));
#ifdef CLSPLICE_BENCH_CUB
  if (setting.has_cub) add(cub_name, programs::cuda_solver(task));
  if constexpr (requires { programs::cuda_solver(task, true); }) {
    if (setting.has_cub) add(cuda_graph_name, programs::cuda_solver(task, /*uses_graph=*/true));
  }
#endif
  if (has_floor) contenders.push_back(launches_alone(setting.queue, task));
  return measure(contenders, {}, rounds);
}

}  // namespace

std::vector<HostRow> programs_rows(const Setting& setting) {
  using namespace programs;
  // The sizes are those of the manual where the main rows have 2^28 elements, and shrink with those.
  const auto scaled = [&](std::size_t size) { return std::max<std::size_t>(size * setting.size >> 28, 64); };
  const std::size_t vertices = scaled(1 << 22), points = scaled(10'000'000), sales = scaled(100'000'000);
  const auto side = static_cast<std::size_t>(std::sqrt(vertices));
  const auto cells = static_cast<std::size_t>(std::round(std::cbrt(static_cast<double>(points) / 80)));
  const auto row = [&](const std::string& name, std::size_t size, auto make, bool has_floor = false) {
    return HostRow{"program: " + name, size,
                   [=](int rounds) { return measure_program(setting, make(), has_floor, rounds); }};
  };
  return {row("search, R-MAT", vertices, [=] { return rmat_search(std::countr_zero(vertices)); }),
          row(
              "search, grid", side * side, [=] { return grid_search(side); }, /*has_floor=*/true),
          row(
              "gradients, small", 10'000, [] { return poisson_system(5); }, /*has_floor=*/true),
          row("gradients, large", 80 * cells * cells * cells, [=] { return poisson_system(cells); }),
          row("query", sales, [=] { return made_up_sales(sales); }),
          row("k-means", points, [=] { return made_up_clustering(points); }),
          row("octree", points, [=] { return made_up_cloud(points); })};
}

}  // namespace bench
