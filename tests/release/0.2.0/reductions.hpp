// FROZEN: see ../README.md. Sums by default, extremes, exact sums, the helpers of snippets, and histograms.
#pragma once

#include <clsplice/histogram.hpp>
#include <span>

#include "fixture.hpp"

namespace frozen {

struct Sums : Fixture {
  void run() const {
    const ReductionKernel plain(context, {.dtype = "int"});
    EXPECT(plain(x).value.item<int>() == 23 && plain(x.first(0)).value.item<int>() == 0);
  }
};

struct Reductions : Fixture {
  void run() const {
    extremes();
    exact();
    helpers();
  }

  void extremes() const {
    const auto [value, index, event] = argmin(x);
    const Extreme least{.value = value, .index = index, .event = event};
    EXPECT(ends(least.event) && least.value.item<int>() == 1 && least.index.item<int>() == 1);
    const Extreme most = argmax(x, ExtremeCall{.queue = queue,
                                               .wait_for = event,
                                               .allocator = allocator,
                                               .segments = groups,
                                               .axis = {},
                                               .index_dtype = "long"});
    EXPECT(longs(most.index) == Longs{0, -1, 3} && ints(most.value).at(2) == 9);
    EXPECT(ints(argmin(-grid, {.axis = -1}).index) == Ints{2, 2});
  }

  void exact() const {
    const Array terms = of_floats({1e30f, 1, -1e30f});
    const Array out = empty<float>(queue, 1);
    sum(terms, ShortcutCall{.queue = queue,
                            .wait_for = {},
                            .allocator = allocator,
                            .out = out,
                            .dtype = "float",
                            .segments = {},
                            .axis = {},
                            .exact = true});
    EXPECT(out.item<float>() == 1);
    EXPECT(dot(terms, of_floats({1e30f, 3, 1e30f}), {.exact = true}).value.item<float>() == 3);
  }

  void helpers() const {
    const ElementwiseKernel note(context, {.arguments = "const int* x, const int* table, int* seen", .operation = R"(
        cls_atomic_add(seen, cls_lower_bound(table, 3, x[i]));
        cls_atomic_add(seen + 1, cls_upper_bound(table, 3, x[i]));
        cls_atomic_min(seen + 2, x[i]);
        cls_atomic_max(seen + 3, x[i]);)"});
    const Array seen = of({0, 0, 100, 0});
    note(x, of({1, 4, 9}), seen);
    EXPECT(ints(seen) == Ints{6, 10, 1, 9});
  }
};

struct Histograms : Fixture {
  void run() const {
    functions();
    kernel();
  }

  void functions() const {
    const auto [value, event] = bincount(x, 5);
    const Binned binned{.value = value, .event = event};
    EXPECT(ends(binned.event) && counts(binned.value) == Counts{0, 2, 0, 1, 1});
    const Array out = to_device(queue, Longs{100, 100});
    bincount(x % 2, 2,
             BinningCall{.queue = queue,
                         .wait_for = event,
                         .allocator = allocator,
                         .weights = x,
                         .out = out,
                         .accumulate = true,
                         .dtype = "long"});
    EXPECT(longs(out) == Longs{104, 119});
    EXPECT(counts(histogram(x, 3, 0, 9).value) == Counts{2, 3, 0});
    EXPECT(counts(histogram(-x, 2, -9.5, 0.5, {.queue = queue}).value) == Counts{2, 4});
    EXPECT(counts(histogram(x, of({1, 4, 9})).value) == Counts{3, 2});
    EXPECT(floats(histogram(x, of({1, 4, 9}), {.weights = of_floats({1, 2, 4, 8, 16, 32})}).value) == Floats{11, 20});
  }

  void kernel() const {
    const HistogramKernel by_parity(context, HistogramSpec{.arguments = "const T* x, int scale",
                                                           .dtype = "int",
                                                           .bin_expr = "parity(x[i])",
                                                           .weight_expr = "scale * x[i]",
                                                           .devices = {device},
                                                           .preamble = "int parity(int v) { return v % BASE; }",
                                                           .options = "-DBASE=2",
                                                           .name = "by_parity",
                                                           .type_aliases = {{"T", "int"}}});
    const Array out = by_parity({.bins = 2}, x, 10).value;
    EXPECT(ints(out) == Ints{40, 190});
    const std::vector<Argument> args{x, 1};
    const HistogramCall settings{.queue = queue,
                                 .wait_for = {},
                                 .allocator = allocator,
                                 .bins = 2,
                                 .out = out,
                                 .accumulate = true,
                                 .range = Range(1, 3)};
    EXPECT(ends(by_parity.enqueue(settings, args).event) && ints(out) == Ints{44, 191});
    const HistogramKernel counter(context, {.arguments = "const int* x", .bin_expr = "x[i]"});
    EXPECT(counts(counter({.bins = 2}, x).value) == Counts{0, 2});
  }
};

}  // namespace frozen
