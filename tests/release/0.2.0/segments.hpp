// FROZEN: see ../README.md. Segments, and the calls that take them or an axis.
#pragma once

#include <clsplice/segments.hpp>

#include "fixture.hpp"

namespace frozen {

struct BySegments : Fixture {
  void run() const {
    making();
    taking();
    maps();
    folds();
    scans();
  }

  void making() const {
    EXPECT(!Segments() && groups && groups.capacity() == 3);
    EXPECT(ints(groups.sizes()) == Ints{2, 0, 4} && ints(groups.starts()) == Ints{0, 2, 2, 6});
    EXPECT(groups.total().item<int>() == 6);
    const SegmentsCall wide{.queue = queue, .wait_for = {}, .allocator = allocator, .index_dtype = "long"};
    const Segments rows = Segments::uniform(2, 3);
    EXPECT(longs(rows.sizes(wide)) == Longs{3, 3} && longs(rows.starts(wide)) == Longs{0, 3, 6});
    EXPECT(longs(rows.total(wide)) == Longs{6});
    const Segments apart = Segments::from_bounds(of({4, 3}), of({6, 1}));
    EXPECT(ints(apart.sizes()) == Ints{2, 0} && ints(apart.starts()) == Ints{4, 3});
    EXPECT(ints(Segments::from_sizes(of({2, -1, 3})).starts()) == Ints{0, 2, 2, 5});
    EXPECT(longs(Segments::from_sizes(of({1}), wide).starts()) == Longs{0, 1});
  }

  void taking() const {
    const Array indices = of({2, 0, 3, -1});
    const Segments taken = groups.take(indices);
    EXPECT(taken.capacity() == 4 && ints(taken.sizes()) == Ints{4, 2, 0, 0});
    EXPECT(ints(sum(x, {.segments = taken}).value) == Ints{19, 4, 0, 0});
    EXPECT(ints(groups.take(indices.first(of({2}))).starts()) == Ints{2, 0});
    indices.assign(Ints{0, 0, 1, 2});
    EXPECT(ints(taken.sizes()) == Ints{2, 2, 0, 4});
  }

  void maps() const {
    const ElementwiseKernel place(context, {.arguments = "int* y", .operation = "y[i] = 10 * segment + j"});
    const Array y = empty<int>(queue, 6);
    place(
        ElementwiseCall{
            .queue = queue, .wait_for = {}, .allocator = allocator, .range = {}, .segments = groups, .axis = {}},
        y);
    EXPECT(ints(y) == Ints{0, 1, 20, 21, 22, 23});
    place({.axis = 0}, y.reshape({2, 3}));
    EXPECT(ints(y) == Ints{0, 10, 20, 1, 11, 21});
  }

  void folds() const {
    const ReductionKernel squares(context, {.arguments = "const int* x", .dtype = "int", .map_expr = "x[i] * x[i]"});
    const Array out = empty<int>(queue, 3);
    squares(ReductionCall{.queue = queue,
                          .wait_for = {},
                          .allocator = allocator,
                          .range = {},
                          .out = out,
                          .segments = groups,
                          .axis = {}},
            x);
    EXPECT(ints(out) == Ints{10, 0, 123});
    EXPECT(ints(squares({.axis = -1}, grid).value) == Ints{26, 107});
    EXPECT(ints(maximum(grid, {.axis = 0}).value) == Ints{3, 5, 9});
  }

  void scans() const {
    const GenericScanKernel before(context, {.arguments = "const int* x, int* y",
                                             .dtype = "int",
                                             .input_expr = "x[i]",
                                             .scan_expr = "a + b",
                                             .neutral = "0",
                                             .output_statement = "y[i] = prev_item"});
    const Array y = empty<int>(queue, 6);
    before(ScanCall{.queue = queue, .wait_for = {}, .allocator = allocator, .size = {}, .segments = groups, .axis = {}},
           x, y);
    EXPECT(ints(y) == Ints{0, 3, 0, 4, 5, 10});
    const Array sums = cumsum(grid, {.axis = 0}).value;
    EXPECT(sums.shape() == Shape{2, 3} && ints(sums) == Ints{3, 1, 4, 4, 6, 13});
  }
};

struct Orders : Fixture {
  void run() const {
    sorts();
    several_keys();
    best();
  }

  void sorts() const {
    const SortCall settings{.queue = queue,
                            .wait_for = {},
                            .allocator = allocator,
                            .descending = false,
                            .key_bits = {},
                            .index_dtype = "int",
                            .segments = groups,
                            .axis = {}};
    EXPECT(ints(sort(x, settings).sorted) == Ints{1, 3, 1, 4, 5, 9});
    EXPECT(ints(argsort(x, settings).indices) == Ints{1, 0, 3, 2, 4, 5});
    EXPECT(ints(argsort(grid, {.axis = -1}).indices) == Ints{1, 0, 2, 0, 1, 2});
    const RadixSort falling(
        context, {.arguments = "const int* x", .key_expr = "-x[i]", .sort_arg_names = {"x"}, .key_dtype = "int"});
    const RadixSortCall apart{
        .queue = queue, .wait_for = {}, .allocator = allocator, .key_bits = {}, .segments = groups, .axis = {}};
    EXPECT(ints(falling(apart, x).sorted.at(0)) == Ints{3, 1, 9, 5, 4, 1});
  }

  void several_keys() const {
    EXPECT(Directions().flags.empty() && Directions(true).flags == std::vector{true});
    EXPECT(Directions(std::vector{true, false}).flags == Directions{true, false}.flags);
    const Array city = of({1, 0, 1, 0, 1, 0});
    EXPECT(ints(lexsort({city, x}).indices) == Ints{1, 3, 5, 0, 2, 4});
    EXPECT(ints(lexsort({city, x}, {.descending = true}).indices) == Ints{4, 2, 0, 5, 1, 3});
    const auto [indices, event] = lexsort({city, x}, LexsortCall{.queue = queue,
                                                                 .wait_for = {},
                                                                 .allocator = allocator,
                                                                 .descending = {false, true},
                                                                 .index_dtype = "int",
                                                                 .segments = groups});
    EXPECT(ends(event) && ints(indices) == Ints{1, 0, 5, 3, 4, 2});
  }

  void best() const {
    const TopKeys top = top_k(x, 1,
                              TopKCall{.queue = queue,
                                       .wait_for = {},
                                       .allocator = allocator,
                                       .select = Select::largest,
                                       .values = {},
                                       .segments = groups,
                                       .axis = {}});
    EXPECT(ints(top.counts) == Ints{1, 0, 1} && ints(top.keys).at(0) == 3 && ints(top.indices).at(2) == 3);
    EXPECT(ints(top_k(grid, 1, {.axis = 0}).keys) == Ints{3, 5, 9});
    const BatchedTopK largest(context, {.key_dtype = "int"});
    EXPECT(ints(largest(x, {.k = 2, .out_counts = {}, .segments = Segments::uniform(2, 3), .axis = {}}).keys) ==
           Ints{4, 3, 9, 5});
  }
};

}  // namespace frozen
