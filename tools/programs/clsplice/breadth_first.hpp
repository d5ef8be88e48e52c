// Breadth-first search. A level is one map over the frontier's edges, whatever its vertices' degrees. The
// frontier's size stays on the device, so 32 levels are a graph, after which the host looks at it.
#pragma once

#include <clsplice/clsplice.hpp>

namespace programs::with_clsplice {
using namespace clsplice;

struct BreadthFirst {
  Segments edges;  // A segment for each vertex.
  Array target, depth = empty<int>(target.queue(), edges.capacity());
  Array frontier = depth.copy(), next = depth.copy(), size = empty<int>(target.queue(), 1);
  ElementwiseKernel visit{
      context_of(target.queue()),
      {.arguments = "const int* target, const int* frontier, int* depth, int* next, int* found", .operation = R"(
      const int v = target[i];
      if (depth[v] < 0 && atomic_cmpxchg(depth + v, -1, depth[frontier[segment]] + 1) < 0) next[atomic_inc(found)] = v)"}};
  Graph levels = capture(target.queue(), [&] {
    const Array found = zeros<int>(target.queue(), 32);
    for (int k = 0; k < 32; ++k, std::swap(frontier, next)) {
      const Array now = frontier.first(k == 0 ? size : found.slice(k - 1, k));
      visit({.segments = edges.take(now)}, target, now, depth, next, found.slice(k, k + 1));
    }
    size.assign(found.slice(31, 32));
  });

  /// Each vertex's distance from the source, or -1.
  Array operator()(int source) const {
    depth.assign(-1), depth.slice(source, source + 1).assign(0), frontier.first(1).assign(source), size.assign(1);
    while (size.item<int>() > 0) levels();
    return depth;
  }
};

}  // namespace programs::with_clsplice
