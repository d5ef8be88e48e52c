#include "host/commands.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <clsplice/device.hpp>
#include <cmath>

#include "host/inputs.hpp"
#include "host/lloyd_step.hpp"
#include "host/matrix_market.hpp"
#include "host/matrix_problems.hpp"
#include "host/oracles.hpp"
#include "host/sales_csv.hpp"
#include "host/text_files.hpp"
#include "with_clsplice.hpp"

namespace programs {
namespace {

template <class Problem>
typename Problem::Answer solve_and_time(const Problem& problem) {
  const cl::CommandQueue queue = clsplice::default_queue();
  fmt::print("device {}\n", clsplice::name_of(clsplice::device_of(queue)));
  std::fflush(stdout);  // Building the kernels takes a while.
  const Solver<Problem> solver = clsplice_solver(problem, queue);
  solver.run();
  const auto start = std::chrono::steady_clock::now();
  solver.run();
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  fmt::print("time {:.3f} ms, for a run after the first\n", took.count());
  return solver.answer();
}

template <class Problem>
void check_against_host(const Problem& problem, const typename Problem::Answer& answer) {
  if (!agree(solve_on_host(problem), answer)) throw std::runtime_error("the answer is wrong: the host's is another");
  fmt::print("checked: the host has the same answer\n");
}

void check_convergence(LinearSystem system, const LinearSystem::Answer& answer, double residual) {
  // The program stops by a residual that it updates, from which the true one drifts.
  if (residual <= 2 * system.tolerance) return fmt::print("converged: that is at most twice the tolerance\n");
  const bool was_cut_short = answer.iterations >= system.most_iterations;
  system.most_iterations = answer.iterations;
  throw std::runtime_error(
      fmt::format("it has not converged to {}. With no more iterations, the host's doubles reach {:.3g}. {}",
                  system.tolerance, relative_residual(system, solve_on_host(system).x),
                  was_cut_short ? "It needs more iterations, or the matrix is not positive definite."
                                : "Floats need a larger --tolerance here, or the matrix is not positive definite."));
}

void check_last_step(Clustering problem, const Clustering::Answer& answer) {
  --problem.iterations;
  const Solver<Clustering> shorter = clsplice_solver(problem, clsplice::default_queue());
  shorter.run();
  if (!is_lloyd_step(problem.points, shorter.answer().centres, answer.centres))
    throw std::runtime_error("the answer is wrong: a centre is not the mean of its points");
  fmt::print("checked: each centre is the mean of the points that were nearest to it\n");
}

NamedSales made_up_named_sales(std::size_t count) {
  NamedSales named{made_up_sales(count), {}};
  for (int city = 0; city < named.sales.cities; ++city) named.city_names.push_back(fmt::format("city {}", city + 1));
  return named;
}

}  // namespace

void run_search(const Options& options) {
  Search search = options.files.empty() ? rmat_search(std::countr_zero(std::bit_ceil(options.size)))
                                        : Search{read_graph(options.files[0])};
  const std::size_t vertices = search.graph.rows();
  if (options.source) search.source = *options.source - 1;
  if (std::cmp_greater_equal(search.source, vertices))
    refuse("--source", "there is no vertex {} among {}", search.source + 1, vertices);

  const Search::Answer answer = solve_and_time(search);
  const std::vector<int>& depths = answer.depths;
  fmt::print("vertices {}\nedges {}\nreached {} from vertex {}\ndepth {}\n", vertices, search.graph.columns.size(),
             std::ranges::count_if(depths, [](int depth) { return depth >= 0; }), search.source + 1,
             std::ranges::max(depths));
  check_against_host(search, answer);
  if (!options.out.empty()) save_dense(options.out, {vertices, 1, {depths.begin(), depths.end()}});
}

void run_gradients(const Options& options) {
  const std::vector<std::string>& files = options.files;
  const auto scale = static_cast<std::size_t>(std::round(std::cbrt(static_cast<double>(options.size) / 80)));
  LinearSystem system = files.empty()
                            ? poisson_system(std::max<std::size_t>(scale, 1))
                            : read_system(files[0], files.size() > 1 ? std::optional(files[1]) : std::nullopt);
  system.tolerance = options.tolerance;
  system.most_iterations = options.most_iterations;

  const LinearSystem::Answer answer = solve_and_time(system);
  const double residual = relative_residual(system, answer.x);
  fmt::print("unknowns {}\nentries {}\niterations {}\ntrue residual {:.3g} of the right-hand side\n", system.a.rows(),
             system.a.entries.size(), answer.iterations, residual);
  check_convergence(system, answer, residual);
  if (files.empty()) check_against_host(system, answer);  // On a harder matrix, floats take other steps than doubles.
  if (!options.out.empty()) save_dense(options.out, {answer.x.size(), 1, {answer.x.begin(), answer.x.end()}});
}

void run_query(const Options& options) {
  auto [sales, city_names] =
      options.files.empty() ? made_up_named_sales(options.size) : read_sales(options.files[0], options.files[1]);
  if (options.first_day) sales.first_day = *options.first_day;
  if (options.last_day) sales.last_day = *options.last_day + 1;
  if (sales.first_day >= sales.last_day)
    refuse("--first-day", "day {} is after the last, {}", sales.first_day, sales.last_day - 1);

  const Sales::Answer top = solve_and_time(sales);
  fmt::print("sales {}\ncustomers {}\ncities {}\n{:>14} city\n", sales.buyer.size(), sales.id.size(), sales.cities,
             "cents");
  for (std::size_t rank = 0; rank < top.cities.size(); ++rank)
    fmt::print("{:14} {}\n", top.totals[rank], city_names.at(static_cast<std::size_t>(top.cities[rank])));
  check_against_host(sales, top);
  if (!options.out.empty()) save_top_cities(options.out, top, city_names);
}

void run_k_means(const Options& options) {
  constexpr std::size_t dimensions = Clustering::dimensions;
  Points points = options.files.empty() ? Points{made_up_clustering(options.size).points, dimensions}
                                        : read_points(options.files[0], dimensions, dimensions);
  const std::size_t count = points.padded.size() / dimensions;
  const std::size_t k = options.k ? static_cast<std::size_t>(*options.k) : std::min(count, Clustering().k);
  if (k > count) refuse("-k", "{} centres are too many for {} points", k, count);
  const Clustering problem{std::move(points.padded), k, options.iterations};

  const Clustering::Answer answer = solve_and_time(problem);
  fmt::print("points {}\ncentres {}\niterations {}\nmean squared distance {:.6g}\n", count, k, problem.iterations,
             mean_squared_distance(problem.points, answer.centres));
  check_last_step(problem, answer);
  if (agree(solve_on_host(problem), answer)) {
    fmt::print("the host ends at the same centres\n");
  } else {
    fmt::print("the host ends at other centres, as it may once a point between two has gone the other way\n");
  }
  if (!options.out.empty()) save_centres(options.out, answer, points.columns);
}

void run_octree(const Options& options) {
  const Cloud cloud = options.files.empty() ? made_up_cloud(options.size)
                                            : Cloud{read_points(options.files[0], 3, Cloud::lanes).padded};

  const Cloud::Answer tree = solve_and_time(cloud);
  std::size_t leaves = 0;
  int depth = 0;
  for (std::size_t box = 0; box < tree.boxes.size(); ++box) {
    if (is_leaf(tree, box)) ++leaves;
    depth = std::max(depth, 21 - std::countr_zero(static_cast<unsigned>(tree.boxes[box].side)));
  }
  fmt::print("points {}\nboxes {}\nleaves {}\ndepth {}\npairs of leaves that touch {}\n", tree.order.size(),
             tree.boxes.size(), leaves, depth, tree.near.size() / 2);
  check_against_host(cloud, tree);
  if (!options.out.empty()) save_octree(options.out, tree);
}

}  // namespace programs
