// An adaptive octree, whose boxes split while they hold more than 32 points, and for each leaf the leaves that touch
// it. The boxes are in depth-first order, so a walk needs no stack: it enters a box, or skips to the first box of its
// end.
#pragma once

#include <clsplice/clsplice.hpp>

namespace programs::with_clsplice {
using namespace clsplice;

struct Octree {
  Array point;  // Of float4, whose last lane is 0.
  cl::Context context = context_of(point.queue());
  ElementwiseKernel locate{context,
                           {.arguments = "const float4* point, float4 low, float4 high, ulong* code", .operation = R"(
      const float4 size = high - low;
      const int4 cell = convert_int4(ldexp(point[i] - low, 20 - ilogb(fmax(fmax(size.x, size.y), fmax(size.z, 1e-30f)))));
      ulong bits = 0;
      for (int k = 20; k >= 0; --k) bits = bits << 3 | (cell.z >> k & 1) << 2 | (cell.y >> k & 1) << 1 | (cell.x >> k & 1);
      code[i] = bits)"}};
  RadixSort by_code{
      context,
      {.arguments = "const ulong* code, const int* id", .key_expr = "code[i]", .sort_arg_names = {"code", "id"}}};
  // A point begins the boxes that it does not share with the one before it. A box is x, y, z, side, begin and end.
  ListOfListsBuilder split{context,
                           {.arguments = "const ulong* code, int n",
                            .lists = {{"box", "int8"}},
                            .generate = R"(
    bool is_split(global const ulong* code, int n, int i, int bits) {
      const int from = max(i - 32, 0), first = from + cls_lower_bound(code + from, i - from, code[i] >> bits << bits);
      return bits > 0 && first + 32 < n && code[first + 32] >> bits == code[i] >> bits;
    }
    void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
      for (int bits = i == 0 ? 63 : (66 - clz(code[i - 1] ^ code[i])) / 3 * 3 - 3; bits == 63 || is_split(code, n, i, bits + 3); bits -= 3) {
        int8 box = {0, 0, 0, 1 << bits / 3, i, i + cls_upper_bound(code + i, n - i, code[i] | ((1UL << bits) - 1)), 0, 0};
        for (int k = bits / 3; k < 21; ++k) box.s012 |= ((int3)(code[i] >> 3 * k) >> (int3)(0, 1, 2) & 1) << k;
        APPEND_box(box);
      }
    })",
                            .complex_kernel = true}};
  ListOfListsBuilder touch{context,
                           {.arguments = "const int8* box, const int* first_box, int boxes",
                            .lists = {{"near", "int"}},
                            .generate = R"(
    void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
      const int8 own = box[i];
      for (int b = first_box[own.s5] == i + 1 ? 0 : boxes; b < boxes;) {
        const int8 other = box[b];
        const int after = first_box[other.s5];
        const bool touches = all(other.s012 <= own.s012 + own.s3 & own.s012 <= other.s012 + other.s3);
        if (touches && after == b + 1 && b != i) APPEND_near(b);
        b = touches ? b + 1 : after;
      }
    })",
                            .complex_kernel = true}};

  /// The points' order, the boxes, and their neighbours.
  std::tuple<Array, Array, BuiltList> operator()() const {
    const Array code = empty<cl_ulong>(point.queue(), point.size());
    locate(point, minimum(point).value, maximum(point).value, code);
    const std::vector<Array> sorted = by_code(code, arange<int>(point.queue(), point.size())).sorted;
    const BuiltList box = split(point.size(), sorted[0], point.size()).lists.at("box");
    return {sorted[1], box.lists, touch(box.count, box.lists, box.starts, box.count).lists.at("near")};
  }
};

}  // namespace programs::with_clsplice
