// Lloyd's k-means of points with 16 dimensions. The first points are the first centres.
#pragma once

#include <clsplice/clsplice.hpp>

namespace programs::with_clsplice {
using namespace clsplice;

struct KMeans {
  Array point;  // Of float16.
  cl::Context context = context_of(point.queue());
  ElementwiseKernel label_points{
      context, {.arguments = "int* label, const float16* point, const float16* centre, int k", .operation = R"(
      float least = INFINITY;
      int nearest = 0;
      for (int c = 0; c < k; ++c) {
        const float16 d = point[i] - centre[c];
        const float4 part = d.s0123 * d.s0123 + d.s4567 * d.s4567 + d.s89ab * d.s89ab + d.scdef * d.scdef;
        const float distance = part.x + part.y + part.z + part.w;
        if (distance < least) least = distance, nearest = c;
      }
      label[i] = nearest)"}};
  ElementwiseKernel move{
      context,
      {.arguments = "float16* centre, const float16* total, const int* start",
       .operation = "if (start[i + 1] > start[i]) centre[i] = total[i] / (start[i + 1] - start[i])"}};
  ReductionKernel add{
      context,
      {.arguments = "const int* member, const float16* point", .dtype = "float16", .map_expr = "point[member[i]]"}};
  KeyValueSorter group{context};

  Array operator()(std::size_t k, int iterations) const {
    Array centre = point.first(k).copy(), ids = arange<int>(point.queue(), point.size()), label = ids.copy();
    for (int iteration = 0; iteration < iterations; ++iteration) {
      label_points(label, point, centre, k);
      const auto [start, member, event] = group(label, ids, k);
      move(centre, add({.segments = Segments::from_starts(start)}, member, point).value, start);
    }
    return centre;
  }
};

}  // namespace programs::with_clsplice
