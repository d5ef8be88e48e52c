// FROZEN: see ../README.md. Views, transfers, counted views, graphs, the pool and indexing.
#pragma once

#include <clsplice/graph.hpp>
#include <clsplice/host_array.hpp>
#include <clsplice/indexing.hpp>
#include <cstdlib>
#include <span>
#include <sstream>

#include "fixture.hpp"

namespace frozen {

static_assert(WritableHostElements<Ints&> && WritableHostElements<std::span<int>> && HostElements<HostArray<int>>);
static_assert(!WritableHostElements<const Ints&> && !WritableHostElements<std::span<const int>>);
static_assert(std::same_as<HostArray<float>::value_type, float>);

struct Arrays : Fixture {
  void run() const {
    views();
    transfers();
    pinned();
    counted();
    graphs();
    pool();
  }

  void views() const {
    EXPECT(x.capacity() == 6 && !x.count() && ints(x.first(2)) == Ints{3, 1} && x.resolve().size() == 6);
    EXPECT(of_floats({1.0f}).view<cl_uint>().item<cl_uint>() == 0x3f800000U);
    EXPECT(grid.view("short").shape() == Shape{2, 6} && x.view(dtype_of<cl_int2>()).size() == 3);
    std::ostringstream text;
    text << x;
    EXPECT(text.str() == to_string(x) && mentions(text.str(), "9"));
  }

  void transfers() const {
    Ints host(6);
    EXPECT(x.copy_to(host) == 6 && host == Ints{3, 1, 4, 1, 5, 9});
    EXPECT(x.slice(4, 6).copy_to(std::span(host).first(2), call) == 2 && host == Ints{5, 9, 4, 1, 5, 9});
    const Array y = empty<int>(queue, 6);
    EXPECT(ends(y.start_assign(host)) && ints(y) == host);
    EXPECT(ends(y.assign(x)) && ends(y.slice(1, 6).assign(y.slice(0, 5), call)));
    EXPECT(ends(y.start_copy_to(host)) && host == Ints{3, 3, 1, 4, 1, 5});
  }

  void pinned() const {
    const HostArray<int> none;
    EXPECT(none.empty() && none.size() == 0 && none.begin() == none.end());
    const HostArray<int> staging(queue, 6);
    const HostArray<int> shared = staging;
    const cl::Event arrived = x.start_copy_to(staging, call);
    EXPECT(ends(arrived) && Ints(shared.begin(), shared.end()) == Ints{3, 1, 4, 1, 5, 9});
    staging[0] = 7;
    EXPECT(!staging.empty() && staging.size() == 6 && *shared.data() == 7);
    const Array y = empty<int>(queue, 6);
    EXPECT(ends(y.start_assign(staging, {.wait_for = arrived})) && ints(y) == Ints{7, 1, 4, 1, 5, 9});
    EXPECT(ints(to_device(queue, staging)) == ints(y));
  }

  void counted() const {
    const Array count = of({4});
    const Array view = x.first(count);
    EXPECT(view.capacity() == 6 && view.count().item<int>() == 4 && ints(view) == Ints{3, 1, 4, 1});
    EXPECT(view.resolve().size() == 4 && view.first(3).capacity() == 3 && ints(view.first(3)) == Ints{3, 1, 4});
    EXPECT_REFUSED(view.size());
    Ints host(8);
    EXPECT(view.copy_to(host) == 4 && host == Ints{3, 1, 4, 1, 0, 0, 0, 0});
    count.assign(Ints{100});
    EXPECT(ints(view) == ints(x));
    count.assign(Ints{-1});
    EXPECT(ints(view).empty());
    count.assign(Ints{2});
    const Array y = of({0, 0, 0, 0, 0, 7});
    EXPECT(ends(y.assign(view)) && ints(y) == Ints{3, 1, 0, 0, 0, 7});
  }

  void graphs() const {
    const ElementwiseKernel add(context, {.arguments = "int* total, int by", .operation = "total[i] += by"});
    const Array total = of({0, 10});
    const Array by = of({1});  // A scalar on the device.
    Graph graph;
    EXPECT(!graph);
    graph = capture(queue, [&] { EXPECT(add(total, by)() == nullptr); });
    EXPECT(graph && ints(total) == Ints{0, 10});
    EXPECT(ends(graph()) && ints(total) == Ints{1, 11});
    by.assign(Ints{5});
    const Graph copied = graph;
    EXPECT(ends(copied({.queue = queue, .wait_for = graph()})) && ints(total) == Ints{11, 21});
    EXPECT_REFUSED(capture(queue, [&] { ints(total); }));
  }

  void pool() const {
    setenv("CLSPLICE_POOL_LIMIT", "123456", 1);
    EXPECT(Runtime(cl::Context(device)).pool_limit() == 123456);
    unsetenv("CLSPLICE_POOL_LIMIT");
  }
};

struct Indexing : Fixture {
  void run() const {
    EXPECT(ints(take(x, of({5, 0, -1, 6}))) == Ints{9, 3, 0, 0});
    EXPECT(take(x, of({0, 1, 2, 3}).reshape({2, 2}), call).shape() == Shape{2, 2});
    const Array y = of({0, 0, 0});
    EXPECT(ends(put(y, of({2, 0, 2, 3}), of({1, 2, 3, 4}))) && ints(y) == Ints{2, 0, 3});
    const PutCall settings{.queue = queue, .wait_for = {}, .allocator = allocator, .indices_unique = true};
    EXPECT(ends(put(y, of({1, 0}), of({8, 9}), settings)) && ints(y) == Ints{9, 8, 3});
  }
};

}  // namespace frozen
