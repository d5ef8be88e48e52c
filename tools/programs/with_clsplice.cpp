#include "with_clsplice.hpp"

#include <cstring>

#include "clsplice/breadth_first.hpp"
#include "clsplice/conjugate_gradients.hpp"
#include "clsplice/k_means.hpp"
#include "clsplice/octree.hpp"
#include "clsplice/query.hpp"

namespace programs {
using namespace with_clsplice;

namespace {

/// `read` makes the answer from what `run` has returned.
template <class Problem, class Run, class Read>
Solver<Problem> solver_on(const cl::CommandQueue& queue, Run run, Read read) {
  const auto result = std::make_shared<decltype(run())>();
  return {[=] {
            *result = {};  // Its memory serves the next.
            *result = run();
            queue.finish();
          },
          [=] { return read(*result); }};
}

}  // namespace

Solver<Search> clsplice_solver(const Search& problem, const cl::CommandQueue& queue) {
  const BreadthFirst search{Segments::from_starts(to_device(queue, problem.graph.starts)),
                            to_device(queue, problem.graph.columns)};
  return solver_on<Search>(
      queue, [=, source = problem.source] { return search(source); },
      [](const Array& depths) { return Search::Answer{depths.to_vector<int>()}; });
}

Solver<LinearSystem> clsplice_solver(const LinearSystem& problem, const cl::CommandQueue& queue) {
  const ConjugateGradients solve{to_device(queue, problem.a.starts), to_device(queue, problem.a.columns),
                                 to_device(queue, problem.a.entries), to_device(queue, problem.b)};
  return solver_on<LinearSystem>(
      queue, [=, tolerance = problem.tolerance, most = problem.most_iterations] { return solve(tolerance, most); },
      [x = solve.x](int iterations) {
        return LinearSystem::Answer{x.to_vector<float>(), iterations};
      });
}

Solver<Sales> clsplice_solver(const Sales& problem, const cl::CommandQueue& queue) {
  const Query query{to_device(queue, problem.buyer), to_device(queue, problem.day), to_device(queue, problem.cents),
                    to_device(queue, problem.id), to_device(queue, problem.city)};
  return solver_on<Sales>(
      queue,
      [=, first = problem.first_day, last = problem.last_day, cities = static_cast<std::size_t>(problem.cities)] {
        return query(first, last, cities);
      },
      [](const TopKeys& top) {
        return Sales::Answer{top.indices.to_vector<int>(), top.keys.to_vector<cl_long>()};
      });
}

Solver<Clustering> clsplice_solver(const Clustering& problem, const cl::CommandQueue& queue) {
  const KMeans cluster{to_device(queue, problem.points).view<cl_float16>()};
  return solver_on<Clustering>(
      queue, [=, k = problem.k, iterations = problem.iterations] { return cluster(k, iterations); },
      [](const Array& centres) { return Clustering::Answer{centres.view<float>().to_vector<float>()}; });
}

Solver<Cloud> clsplice_solver(const Cloud& problem, const cl::CommandQueue& queue) {
  const Octree build{to_device(queue, problem.points).view<cl_float4>()};
  return solver_on<Cloud>(queue, build, [](const std::tuple<Array, Array, BuiltList>& tree) {
    const auto& [order, boxes, near] = tree;
    Cloud::Answer answer{order.to_vector<int>(), std::vector<Cloud::Box>(boxes.size()), near.starts.to_vector<int>(),
                         near.lists.to_vector<int>()};
    std::memcpy(answer.boxes.data(), boxes.to_vector<cl_int8>().data(), boxes.size_bytes());
    return answer;
  });
}

}  // namespace programs
