#include <memory>

#include "cuda/breadth_first.cuh"
#include "cuda/breadth_first_by_hand.cuh"
#include "cuda/conjugate_gradients.cuh"
#include "cuda/k_means.cuh"
#include "cuda/octree.cuh"
#include "cuda/query.cuh"
#include "with_cuda.hpp"

namespace programs {
using namespace with_cuda;

namespace {

/// These two copy bytes, so the types on either side may differ.
template <class To, class From>
device_vector<To> uploaded(const std::vector<From>& values) {
  device_vector<To> result(values.size() * sizeof(From) / sizeof(To));
  check(cudaMemcpy(raw(result), values.data(), values.size() * sizeof(From), cudaMemcpyHostToDevice));
  return result;
}

template <class To, class From>
std::vector<To> downloaded(device_vector<From>& values, std::size_t most = SIZE_MAX) {
  std::vector<To> result(std::min(values.size(), most) * sizeof(From) / sizeof(To));
  check(cudaMemcpy(result.data(), raw(values), result.size() * sizeof(To), cudaMemcpyDeviceToHost));
  return result;
}

template <class Problem, class Program, class Run, class Read>
Solver<Problem> solver_of(Program* made, Run run, Read read) {
  const std::shared_ptr<Program> program(made);
  check(cudaDeviceSynchronize());
  return {[=] {
            run(*program);
            check(cudaStreamSynchronize(cudaStreamPerThread));
            check(cudaGetLastError());
          },
          [=] { return read(*program); }};
}

template <class Program>
Solver<Search> search_solver(const Search& problem) {
  return solver_of<Search>(
      new Program{uploaded<int>(problem.graph.starts), uploaded<int>(problem.graph.columns)},
      [source = problem.source](Program& search) { search(source); },
      [](Program& search) { return Search::Answer{downloaded<int>(search.depth)}; });
}

}  // namespace

Solver<Search> cuda_solver(const Search& problem, bool uses_graph) {
  return uses_graph ? search_solver<BreadthFirstByHand>(problem) : search_solver<BreadthFirst>(problem);
}

Solver<LinearSystem> cuda_solver(const LinearSystem& problem, bool uses_graph) {
  const auto iterations = std::make_shared<int>();
  return solver_of<LinearSystem>(
      new ConjugateGradients{uploaded<int>(problem.a.starts),
                             uploaded<int>(problem.a.columns),
                             uploaded<float>(problem.a.entries),
                             uploaded<float>(problem.b),
                             {uses_graph}},
      [=, tolerance = problem.tolerance, most = problem.most_iterations](ConjugateGradients& solve) {
        *iterations = solve(tolerance, most);
      },
      [=](ConjugateGradients& solve) {
        return LinearSystem::Answer{downloaded<float>(solve.x), *iterations};
      });
}

Solver<Sales> cuda_solver(const Sales& problem) {
  return solver_of<Sales>(
      new Query{uploaded<int>(problem.buyer), uploaded<int>(problem.day), uploaded<int>(problem.cents),
                uploaded<int>(problem.id), uploaded<int>(problem.city), problem.cities},
      [first = problem.first_day, last = problem.last_day](Query& query) { query(first, last); },
      [](Query& query) {
        return Sales::Answer{downloaded<int>(query.top_city, 10), downloaded<std::int64_t>(query.top_total, 10)};
      });
}

Solver<Clustering> cuda_solver(const Clustering& problem) {
  return solver_of<Clustering>(
      new KMeans{uploaded<Point>(problem.points), static_cast<int>(problem.k)},
      [iterations = problem.iterations](KMeans& cluster) { cluster(iterations); },
      [](KMeans& cluster) { return Clustering::Answer{downloaded<float>(cluster.centre)}; });
}

Solver<Cloud> cuda_solver(const Cloud& problem) {
  return solver_of<Cloud>(
      new Octree{uploaded<float4>(problem.points)}, [](Octree& build) { build(); },
      [](Octree& tree) {
        return Cloud::Answer{downloaded<int>(tree.order), downloaded<Cloud::Box>(tree.box),
                             downloaded<int>(tree.near_starts), downloaded<int>(tree.near)};
      });
}

}  // namespace programs
