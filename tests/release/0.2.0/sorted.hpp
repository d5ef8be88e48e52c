// FROZEN: see ../README.md. Sorting by a comparison, and work on sorted arrays.
#pragma once

#include <clsplice/merge.hpp>
#include <clsplice/merge_sort.hpp>

#include "fixture.hpp"

namespace frozen {

struct SortedKeys : Fixture {
  Array a = of({1, 2, 2, 5});
  Array b = of({2, 3, 5, 5});
  // The same in falling order, and a comparison for that which needs each setting.
  Array falling_a = of({5, 2, 2, 1});
  Array falling_b = of({5, 5, 3, 2});
  Snippet falls = "BEFORE(by * a, by * b)";
  std::vector<ExtraArgument> extra_args{{"by", -1}};
  Snippet preamble = "#define BEFORE(a, b) ((a) LESS (b))";
  Options options = "-DLESS=<";

  void run() const {
    sorts();
    merges();
    searches();
    sets();
    joins();
  }

  void sorts() const {
    const MergeSort rising(context, {.dtype = "int"});
    const auto [sorted, values, event] = rising(x);
    const MergeSorted named{.sorted = sorted, .values = values, .event = event};
    EXPECT(ends(named.event) && ints(named.sorted) == Ints{1, 1, 3, 4, 5, 9} && !named.values);
    const MergeSort scaled(context, MergeSortSpec{.dtype = "T",
                                                  .less_expr = falls,
                                                  .arguments = "T by",
                                                  .index_dtype = "int",
                                                  .devices = {device},
                                                  .preamble = preamble,
                                                  .options = options,
                                                  .name = "scaled",
                                                  .type_aliases = {{"T", "int"}}});
    const MergeSortCall settings{.queue = queue,
                                 .wait_for = event,
                                 .allocator = allocator,
                                 .values = of({0, 1, 2, 3, 4, 5}),
                                 .segments = groups};
    const MergeSorted apart = scaled(settings, x, -1);
    EXPECT(ints(apart.sorted) == Ints{3, 1, 9, 5, 4, 1} && ints(apart.values) == Ints{0, 1, 5, 4, 2, 3});
    const std::vector<Argument> args{x, 0};
    EXPECT(ints(scaled.enqueue(settings, args).sorted) == ints(x));
  }

  void merges() const {
    const auto [merged, values, event] = merge(a, b);
    const Merged named{.merged = merged, .values = values, .event = event};
    EXPECT(ends(named.event) && ints(named.merged) == Ints{1, 2, 2, 2, 3, 5, 5, 5} && !named.values);
    const MergeCall settings{.queue = queue,
                             .wait_for = event,
                             .allocator = allocator,
                             .a_values = of({0, 1, 2, 3}),
                             .b_values = of({4, 5, 6, 7}),
                             .less_expr = falls,
                             .extra_args = extra_args,
                             .preamble = preamble,
                             .options = options};
    EXPECT(ints(merge(falling_a, falling_b, settings).values) == Ints{0, 4, 5, 6, 1, 2, 7, 3});
  }

  void searches() const {
    const auto [indices, event] = lower_bound(a, b);
    const Searched named{.indices = indices, .event = event};
    EXPECT(ends(named.event) && ints(named.indices) == Ints{1, 3, 3, 3});
    EXPECT(ints(upper_bound(a, b).indices) == Ints{3, 3, 4, 4});
    const SearchCall settings{.queue = queue,
                              .wait_for = event,
                              .allocator = allocator,
                              .needles_sorted = true,
                              .less_expr = falls,
                              .index_dtype = "long",
                              .extra_args = extra_args,
                              .preamble = preamble,
                              .options = options};
    EXPECT(longs(lower_bound(falling_a, falling_b, settings).indices) == Longs{0, 0, 1, 1});
    EXPECT(longs(upper_bound(falling_a, falling_b, settings).indices) == Longs{1, 1, 1, 3});
  }

  void sets() const {
    EXPECT(ints(set_intersection(a, b).kept()) == Ints{2, 5});
    EXPECT(ints(set_difference(a, b).kept()) == Ints{1, 2});
    EXPECT(ints(set_symmetric_difference(a, b, {.queue = queue}).kept()) == Ints{1, 2, 3, 5});
    const SetCall settings{.queue = queue,
                           .wait_for = {},
                           .allocator = allocator,
                           .less_expr = falls,
                           .index_dtype = "long",
                           .extra_args = extra_args,
                           .preamble = preamble,
                           .options = options};
    const auto [out, count, event] = set_union(falling_a, falling_b, settings);
    EXPECT(ends(event) && out.size() == 8 && longs(count) == Longs{6});
    EXPECT(ints(out.first(count)) == Ints{5, 5, 3, 2, 2, 1});
  }

  void joins() const {
    const auto [left, right, event] = inner_join(a, b);
    const Joined named{.left = left, .right = right, .event = event};
    EXPECT(ends(named.event) && ints(named.left) == Ints{1, 2, 3, 3} && ints(named.right) == Ints{0, 0, 2, 3});
    const JoinCall settings{.queue = queue,
                            .wait_for = event,
                            .allocator = allocator,
                            .capacity = 3,
                            .less_expr = falls,
                            .index_dtype = "long",
                            .extra_args = extra_args,
                            .preamble = preamble,
                            .options = options};
    const Joined cut = inner_join(falling_a, falling_b, settings);
    EXPECT(longs(cut.left) == Longs{0, 0, 1} && longs(cut.right) == Longs{0, 1, 3});
    EXPECT(cut.left.capacity() == 3 && longs(cut.left.count()) == Longs{4});
  }
};

}  // namespace frozen
