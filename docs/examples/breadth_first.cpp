// Breadth-first search of a grid. Each level is a map over the edges of the frontier, whatever its vertices' degrees.
#include <clsplice/clsplice.hpp>
#include <iostream>

int main() try {
  using namespace clsplice;
  constexpr int side = 20;
  constexpr int vertices = side * side;
  std::vector<int> edge_starts{0};
  std::vector<int> edges;
  for (int vertex = 0; vertex < vertices; ++vertex) {
    if (vertex % side + 1 < side) edges.push_back(vertex + 1);
    if (vertex + side < vertices) edges.push_back(vertex + side);
    edge_starts.push_back(static_cast<int>(edges.size()));
  }

  const cl::CommandQueue queue = default_queue();
  const Array starts = to_device(queue, edge_starts);
  const Array targets = to_device(queue, edges);
  const Array depth = zeros<int>(queue, vertices);  // 0 until a vertex is reached; the source's is 1.
  depth.first(1).assign(std::vector{1});
  const ElementwiseKernel visit(
      context_of(queue),
      {.arguments = "const int* target, int* depth, int level, int* next, int* found", .operation = R"(
      if (atomic_cmpxchg(depth + target[i], 0, level) == 0) next[atomic_inc(found)] = target[i])"});

  Array frontier = zeros<int>(queue, 1);
  for (int level = 2; frontier.size() > 0; ++level) {
    const Segments outgoing =
        Segments::from_bounds(take(starts, frontier), take(starts.slice(1, vertices + 1), frontier));
    const Array next = empty<int>(queue, vertices);
    const Array found = zeros<int>(queue, 1);
    visit({.segments = outgoing}, targets, depth, level, next, found);
    frontier = next.first(found).resolve();
  }

  const auto [deepest, where, event] = argmax(depth);
  std::cout << "vertex " << where.item<int>() << " is " << deepest.item<int>() - 1 << " steps away\n";
  return where.item<int>() == vertices - 1 && deepest.item<int>() == 2 * side - 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
