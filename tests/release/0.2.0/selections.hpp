// FROZEN: see ../README.md. Masks, counted results, runs, and lists with a capacity.
#pragma once

#include <clsplice/runs.hpp>
#include <span>

#include "fixture.hpp"

namespace frozen {

struct Selections : Fixture {
  void run() const {
    masks();
    columns();
    runs();
    runs_folded();
    lists();
  }

  void masks() const {
    const Array kept = copy_if(x, x > 3).kept();
    EXPECT(kept.capacity() == 6 && ints(kept) == Ints{4, 5, 9} && sum(kept).value.item<int>() == 18);
    EXPECT(ints(remove_if(x, of({1, 0, 0, 7, 0, 1})).kept()) == Ints{1, 4, 5});
    const Partitioned parts = partition(x, x > 3, {.queue = queue});
    EXPECT(ints(parts.kept()) == Ints{4, 5, 9} && ints(parts.dropped()) == Ints{3, 1, 1});
    EXPECT(ints(unique(of({2, 2, 1}), {}).kept()) == Ints{2, 1});
  }

  void columns() const {
    const auto [out, count, event] = compress({x, of_floats({0, 1, 2, 3, 4, 5})}, x > 3);
    const Compressed rows{.out = out, .count = count, .event = event};
    EXPECT(ends(rows.event) && rows.count.item<int>() == 3 && rows.out.at(1).size() == 6);
    EXPECT(ints(rows.kept().at(0)) == Ints{4, 5, 9} && floats(rows.kept().at(1)) == Floats{2, 4, 5});
    const CompressCall settings{.queue = queue, .wait_for = event, .allocator = allocator, .index_dtype = "long"};
    EXPECT(longs(compress({x}, x, settings).count) == Longs{6});
  }

  void runs() const {
    const Array labels = of({7, 7, 2, 7, 7, 7});
    const auto [keys, found, event] = find_runs(labels);
    const Runs named{.keys = keys, .groups = found, .event = event};
    EXPECT(ends(named.event) && ints(named.keys) == Ints{7, 2, 7} && ints(named.groups.starts()) == Ints{0, 2, 3, 6});
    EXPECT(ints(find_runs(labels, {}).keys) == ints(keys));
    EXPECT(ints(find_runs(labels, {.queue = queue}).keys) == ints(keys));
    EXPECT(ints(find_runs(x, "a % m == b % m", {.extra_args = {{"m", 2}}}).keys) == Ints{3, 4, 1});
  }

  void runs_folded() const {
    const auto [keys, values, event] = reduce_by_key(of({7, 7, 2, 7, 7, 7}), x, "a + b", "0");
    const ReducedByKey named{.keys = keys, .values = values, .event = event};
    EXPECT(ends(named.event) && ints(named.keys) == Ints{7, 2, 7} && ints(named.values) == Ints{4, 4, 15});
    const ReducedByKey last = reduce_by_key(x, x, "LATER(a, b)", "0",
                                            ReduceByKeyCall{.queue = queue,
                                                            .wait_for = event,
                                                            .allocator = allocator,
                                                            .extra_args = {{"m", 2}},
                                                            .index_dtype = "long",
                                                            .preamble = "#define LATER(a, b) (b)",
                                                            .options = "-DEQUALS===",
                                                            .is_equal_expr = "a % m EQUALS b % m"});
    EXPECT(ints(last.values) == Ints{1, 4, 9} && longs(last.keys.count()) == Longs{3});
  }

  void lists() const {
    const ListCapacity by_name{{"copies", 3}, {"other", 1}};
    EXPECT(!ListCapacity() && by_name && !by_name.of_each && by_name.by_name.at("copies") == 3);
    EXPECT(*ListCapacity(4).of_each == 4 && ListCapacity(Size(4)).by_name.empty());
    const ListOfListsBuilder builder(context,
                                     {.arguments = "const int* x", .lists = {{"copies", "int"}}, .generate = R"(
        void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
          for (int k = 0; k < x[i]; ++k) APPEND_copies(x[i]);
        })"});
    const ListBuilderCall roomy{
        .queue = queue, .wait_for = {}, .allocator = allocator, .omit_lists = {}, .capacity = 9};
    const BuiltList whole = builder(roomy, 2, x).lists.at("copies");
    EXPECT(whole.count == 9 && ints(whole.lists) == Ints{3, 3, 3, 1} && ints(whole.starts) == Ints{0, 3, 4});
    const Array objects = x.first(of({2}));
    const BuiltList cut = builder({.capacity = {{"copies", 3}}}, objects, x).lists.at("copies");
    EXPECT(ints(cut.lists) == Ints{3, 3, 3} && cut.lists.count().item<int>() == 4);
    EXPECT(builder(objects, x).lists.at("copies").count == 4);
    const std::vector<Argument> args{x};
    EXPECT(ints(builder(roomy, objects, std::span<const Argument>(args)).lists.at("copies").starts) == Ints{0, 3, 4});
  }
};

}  // namespace frozen
