// The views themselves, and what the binder does with counts and scalars for every algorithm.
#include "algorithms/counted/counted_support.hpp"

namespace clsplice::test {

TEST_SUITE_BEGIN("counted");

TEST_CASE_FIXTURE(CountedFixture, "a counted view tells its bound, and never waits unasked") {
  const Array x = offset_view(Ints{1, 2, 3, 4});
  const Array count = count_of(3);
  const Array view = x.first(count);
  CHECK(view.capacity() == 4);
  CHECK(view.count().item<int>() == 3);
  CHECK(x.capacity() == 4);
  CHECK_FALSE(x.count());
  CHECK_FALSE(view.resolve().count());
  CHECK(view.resolve().shape() == std::vector<std::size_t>{3});
  CHECK_SAME(view.with_queue(queue), Ints{1, 2, 3});
  CHECK_SAME(x.first(2), Ints{1, 2});
  CHECK_SAME(view.first(2), Ints{1, 2});
  CHECK_SAME(view.first(4), Ints{1, 2, 3});
  count.assign(Ints{1});
  CHECK(view.item<int>() == 1);
  view.assign(Ints{9});
  CHECK_SAME(x, Ints{9, 2, 3, 4});

  for (const char* name : {"capacity()", "resolve()"}) {
    CHECK_REFUSED(name, view.size());
    CHECK_REFUSED(name, view.size_bytes());
    CHECK_REFUSED(name, view.shape());
    CHECK_REFUSED(name, view.slice(0, 1));
    CHECK_REFUSED(name, view.reshape({2, 2}));
  }
  CHECK_REFUSED("resolve()", fill(view, Rng(1)));
  CHECK_REFUSED("resolve()", x.first(count.first(count)));
  CHECK_REFUSED("a count is one integer, not 4 of int", x.first(x));
  CHECK_REFUSED("a count is one integer, not 1 of float", x.first(zeros<float>(queue, 1)));
  CHECK_REFUSED("the count is a null array", x.first(Array()));
  CHECK_REFUSED("a counted view has one axis", x.reshape({2, 2}).first(count));
  CHECK_REFUSED("does not lie within", view.first(5));
  CHECK_REFUSED("another context", x.first(zeros<int>(FreshContextFixture().queue, 1)));
}

TEST_CASE_FIXTURE(CountedFixture, "a count of any integer type is clamped alike on the host and the device") {
  const Array ones = ints(Ints(300, 1));
  const auto check = [&]<class T>(T count, int expected) {
    CAPTURE(+count);
    const Array view = ones.first(offset_view(std::vector{count}));
    CHECK(sum(view).value.item<int>() == expected);
    CHECK(std::cmp_equal(view.resolve().size(), expected));
  };
  check(cl_char{-1}, 0);
  check(cl_uchar{255}, 255);
  check(cl_short{-300}, 0);
  check(cl_ushort{65535}, 300);
  check(cl_int{INT32_MIN}, 0);
  check(cl_uint{UINT32_MAX}, 300);
  check(cl_long{INT64_MIN}, 0);
  check(cl_long{(1L << 32) + 1}, 300);
  check(cl_ulong{UINT64_MAX}, 300);
  check(cl_ulong{17}, 17);
}

TEST_CASE_FIXTURE(CountedFixture, "the least count of the arrays that are used at [i] bounds a call") {
  const ElementwiseKernel axpy = make_axpy();
  const Array x = ints({1, 2, 3, 4, 5});
  const auto result = [&](const ElementwiseCall& call, const Array& x_count, const Array& y_count) {
    Array y = zeros<int>(queue, 5);
    axpy(call, 10, x_count ? x.first(x_count) : x, y_count ? y.first(y_count) : y);
    return y;
  };
  const Array two = offset_view(std::vector<cl_uchar>{2});
  const Array three = count_of(3);
  CHECK_SAME(result({}, {}, two), Ints{12, 22, 0, 0, 0});
  CHECK_SAME(result({}, three, two), Ints{12, 22, 0, 0, 0});
  CHECK_SAME(result({}, two, three), Ints{12, 22, 0, 0, 0});
  CHECK_SAME(result({.range = Range{1, 5}}, three, three), Ints{0, 22, 32, 0, 0});
  CHECK_SAME(result({.range = Range{4, 5}}, three, {}), Ints(5));
  CHECK_SAME(result({.range = Range{0, 1}}, three, {}), Ints{11, 0, 0, 0, 0});
  CHECK_REFUSED("resolve()", result({.range = Range{0, 5, 2}}, three, {}));
  CHECK_REFUSED("'y' has 4 elements, but the call may use its index 4", axpy(1, x.first(two), zeros<int>(queue, 4)));

  std::string arguments = "int* x0";
  std::string operation = "x0[i] = 1";
  std::vector<Argument> views{zeros<int>(queue, 20).first(count_of(20))};
  for (int index = 1; index <= 10; ++index) {
    arguments += fmt::format(", const int* x{}", index);
    operation += fmt::format(" + x{}[i]", index);
    views.emplace_back(zeros<int>(queue, 20).first(count_of(index == 9 ? 4 : 10 + index)));
  }
  const ElementwiseKernel many(context, {.arguments = arguments, .operation = operation});
  CHECK_REFUSED("11 different counts, and the limit is 10", many(views));
  views.back() = views[1];
  many(views);
  CHECK_SAME(std::get<Array>(views[0].value()), laid_over(Ints(4, 1), Ints(20)));
}

TEST_CASE_FIXTURE(CountedFixture, "a call that writes its own count or scalar goes by the value before") {
  const Ints ones(capacity, 1);
  const int most = static_cast<int>(capacity);
  const Array x = ints(ones);
  const Array count = x.first(1);  // Index 0 overwrites it, before most groups start.
  count.assign(Ints{most - 1});
  make_axpy()(-2, x.first(count), x);
  CHECK_SAME(x, laid_over(laid_over(Ints{0}, Ints(capacity - 1, most - 2)), ones));

  x.assign(ones);
  make_axpy()(count, x, x);
  CHECK_SAME(x, Ints(capacity, most + 2));

  x.assign(laid_over(Ints{most - 1}, ones));
  GenericScanKernel(context, int_sum("int* x", "1", "x[i] = prev_item"))(x.first(count));
  CHECK_SAME(x, laid_over(counting(capacity - 1), ones));

  const Array total = count_of(most - 1);
  sum(ints(Ints(capacity, -1)).first(total), {.out = total});
  CHECK(total.item<int>() == 1 - most);
}

TEST_CASE_FIXTURE(CountedFixture, "a scalar of any type may be on the device, beside others on the host") {
  const ElementwiseKernel gather(
      context, {.arguments = "char c, float* out, float2 v, Hit hit, cfloat_t z",
                .operation = "out[i] = i == 0 ? c : i == 1 ? v.y : i == 2 ? hit.at.x + hit.id : z.imag + n"});
  const Hit hit{20, {{3, 0}}};
  const cl_float2 pair{{1, 2}};
  const std::complex<float> z(0, 100);
  const Array c = offset_view(std::vector<cl_char>{-7});
  const Array out = empty<float>(queue, 4);
  gather(c, out, offset_view(std::vector{pair}), offset_view(std::vector{hit}), offset_view(std::vector{z}));
  CHECK_SAME(out, std::vector<float>{-7, 2, 23, 104});
  gather(5, out, pair, offset_view(std::vector{hit}), z);
  CHECK_SAME(out, std::vector<float>{5, 2, 23, 104});
  gather(c, out.first(count_of(1)), pair, hit, z);
  CHECK_SAME(out, std::vector<float>{-7, 2, 23, 104});

  CHECK_REFUSED("'c': expected a value that fits char, got an array of int", gather(count_of(1), out, pair, hit, z));
  CHECK_REFUSED("with 2 elements; an array must have one", gather(zeros<cl_char>(queue, 2), out, pair, hit, z));
  CHECK_REFUSED("resolve()", gather(c.first(count_of(1)), out, pair, hit, z));

  if (!target.device.has_half) return;
  const Array half = empty(queue, "half", 1);
  half.assign(std::vector<cl_ushort>{0x3e00});
  ElementwiseKernel(context, {.arguments = "half h, float* out", .operation = "out[i] = h"})(half, out);
  CHECK_SAME(out, std::vector<float>(4, 1.5F));
}

TEST_CASE_FIXTURE(CountedFixture, "copies of counted views touch only the counted elements") {
  const Ints values = counting(capacity);
  const Array x = offset_view(values);
  for (const int count : counts_around({detail::map_policy(target).tile_size()})) {
    CAPTURE(count);
    const Array view = x.first(count_of(count));
    CHECK_SAME(view.copy(), head(values, count));
    const Array wider = ints(Ints(capacity + 3, -1));
    wider.assign(view);
    CHECK_SAME(wider, laid_over(head(values, count), Ints(capacity + 3, -1)));
    Ints host(capacity, -1);
    CHECK(view.copy_to(host) == clamped(count));
    CHECK_SAME(host, laid_over(head(values, count), Ints(capacity, -1)));
  }
  const Array y = ints({1, 2, 3, 4, 5});
  y.slice(1, 5).assign(y.first(4).first(count_of(3)));
  CHECK_SAME(y, Ints{1, 1, 2, 3, 5});
  y.first(4).first(count_of(2)).assign(y.slice(1, 5));
  CHECK_SAME(y, Ints{1, 2, 2, 3, 5});
  const std::vector<Hit> hits{{1, {{2, 3}}}, {4, {{5, 6}}}};
  CHECK(offset_view(hits).first(count_of(1)).copy().item<Hit>().at.s[1] == 3);

  Ints two(2);
  CHECK_REFUSED("the array has 3 elements, not 2", y.first(count_of(3)).copy_to(two));
  CHECK_REFUSED("resolve()", y.first(count_of(2)).start_copy_to(two));
  CHECK_REFUSED("room for 4 elements, but the source may have 5", y.first(4).assign(y.first(count_of(1))));
}

TEST_CASE_FIXTURE(CountedFixture, "select, sort, scan and reduce go by each other's counts while the queue is held") {
  // A GPU needs this many before a group takes a second tile.
  const std::size_t n = target.device.is_cpu ? capacity : 70 * target.device.compute_units * tile;
  const Ints values = random_values(n, 3, -9, 9);
  const Array x = ints(values);
  const Array y = zeros<int>(queue, n);
  const ElementwiseKernel axpy = make_axpy();
  queue.finish();

  cl::UserEvent gate(context);
  const Partitioned parts = partition(x, "ary[i] > -7", {.wait_for = gate});
  const Array sorted = sort(parts.kept()).sorted;
  const Array sums = cumsum(sorted).value;
  const Reduced total = sum(parts.dropped());
  const cl::Event done = axpy(total.value, unique(sorted).kept(), y);
  queue.flush();
  CHECK_FALSE(is_complete(parts.event));
  CHECK_FALSE(is_complete(done));
  gate.setStatus(CL_COMPLETE);

  Ints kept;
  int dropped = 0;
  for (int value = -9; value <= 9; ++value) {
    const auto times = std::ranges::count(values, value);
    if (value > -7) kept.insert(kept.end(), static_cast<std::size_t>(times), value);
    if (value <= -7) dropped += value * static_cast<int>(times);
  }
  Ints expected(n);
  for (int place = 0; place < 16; ++place) expected[static_cast<std::size_t>(place)] = dropped * (place - 6) + 16;
  CHECK_SAME(sums, running_sums(kept));
  CHECK_SAME(y, expected);
}

}  // namespace clsplice::test
