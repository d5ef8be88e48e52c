// In each case one rank differs or fails, and every rank checks that it is told.
#include <stdexcept>

#include "mpi/mpi_support.hpp"

namespace clsplice::test {

TEST_SUITE_BEGIN("mpi");

TEST_CASE_FIXTURE(RanksFixture, "what a function cannot do across ranks is refused on all, before any out is written") {
  const bool is_odd = rank == last;
  const Array x = ints({1, 2});
  const Array out = ints({7});
  const Array counted = is_odd ? x.first(out) : x;
  const std::optional<int> axis = is_odd ? std::optional(0) : std::nullopt;
  const std::string divided = ": a call across ranks cannot have segments or an axis";
  CHECK_REFUSED(on_last + "sum" + divided, mpi::sum(comm, x, {.out = out, .axis = axis}));
  CHECK_REFUSED(on_last + "argmin" + divided, mpi::argmin(comm, x, {.axis = axis}));
  CHECK_REFUSED(on_last + "sort" + divided, mpi::sort(comm, x, {.axis = axis}));
  CHECK_REFUSED("cumsum" + divided, mpi::cumsum(comm, x, {.segments = Segments::uniform(1, 2)}));
  CHECK_REFUSED(on_last + "argument 'y' of a call across ranks cannot be a counted view", mpi::dot(comm, x, counted));
  CHECK_REFUSED(on_last + "argument 'x' of a call across ranks", mpi::bincount(comm, counted, 1));
  CHECK_REFUSED("argument 'values' of a call across ranks", mpi::reduce_by_key(comm, x, x.first(out), "a + b", "0"));
  CHECK_REFUSED(on_last + "dot: x has 2 elements and y has 1", mpi::dot(comm, x, is_odd ? out : x, {.out = out}));
  CHECK_REFUSED(on_last + "sum: out has 2 elements", mpi::sum(comm, x, {.out = is_odd ? x : out}));
  CHECK_REFUSED(on_last + "a size cannot be negative", mpi::bincount(comm, x, is_odd ? -1 : 1));
  CHECK_REFUSED(on_last + "bincount: accumulate needs an out", mpi::bincount(comm, x, 1, {.accumulate = is_odd}));
  CHECK_REFUSED(on_last + "bincount: out: expected an array of uint",
                mpi::bincount(comm, x, 1, {.out = is_odd ? out : Array()}));
  CHECK_REFUSED(on_last, mpi::sum(comm, is_odd ? Array() : x, {.out = out}));
  CHECK_REFUSED("across ranks, is_equal_expr cannot use 'i'",
                mpi::reduce_by_key(comm, x, x, "a + b", "0", {.is_equal_expr = "i % 2"}));
  CHECK_REFUSED("cannot be told: it has preprocessor lines",
                mpi::reduce_by_key(comm, x, x, "a + b", "0", {.is_equal_expr = "#if 1\ni % 2\n#endif"}));
  CHECK_SAME(out, Ints{7});
}

TEST_CASE_FIXTURE(RanksFixture, "ranks that differ in a function, a type or a setting are all told") {
  if (ranks == 1) return;
  const bool is_odd = rank == last;
  const Array x = ints({1, 2});
  const Array mixed = is_odd ? zeros<float>(queue, 2) : x;
  const std::string it_calls = on_last + "it calls mpi::";
  CHECK_REFUSED(it_calls + "dot of int and int as int, but rank 0 calls mpi::sum of int as int",
                is_odd ? mpi::dot(comm, x, x) : mpi::sum(comm, x));
  CHECK_REFUSED(it_calls + "argmax of int", (is_odd ? mpi::argmax : mpi::argmin)(comm, x, {}));
  CHECK_REFUSED(it_calls + "argmin of float", mpi::argmin(comm, mixed));
  CHECK_REFUSED(it_calls + "argmin of int, with an index of long",
                mpi::argmin(comm, x, {.index_dtype = is_odd ? "long" : "int"}));
  CHECK_REFUSED(it_calls + "sort of float", mpi::sort(comm, mixed));
  CHECK_REFUSED(it_calls + "sort of int, descending", mpi::sort(comm, x, {.descending = is_odd}));
  CHECK_REFUSED(it_calls + "sort of int, ascending by 5 bits", mpi::sort(comm, x, {.key_bits = is_odd ? 5 : 6}));
  CHECK_REFUSED(it_calls + "bincount of int in 5 bins", mpi::bincount(comm, x, is_odd ? 5 : 6));
  const Array values = zeros<Affine>(queue, 2);
  CHECK_REFUSED("with gap = -1, but rank 0", mpi::reduce_by_key(comm, x, values, "then(a, b)", "{1, 0}",
                                                                {.extra_args = {{"gap", is_odd ? -1 : 1}},
                                                                 .preamble = affine_preamble,
                                                                 .is_equal_expr = "b == a + gap"}));
}

TEST_CASE_FIXTURE(RanksFixture, "the numbers that an operator reads must agree, and no others") {
  // It names `x` only as a member, and `modulus` only through a macro.
  const ReductionKernel total(context, {.arguments = "int x, int modulus",
                                        .dtype = "int2",
                                        .map_expr = "(int2)(x, 1)",
                                        .reduce_expr = "(int2)(WRAP(a.x + b.x), a.y + b.y)",
                                        .neutral = "0",
                                        .preamble = "#define WRAP(sum) ((sum) % modulus)"});
  const ReductionCall one{.queue = queue, .range = Range{0, 1}};
  const Argument five = rank == last ? Argument(5.0) : Argument(5);
  CHECK_SAME(mpi::reduce(comm, total, one, rank, five).value, std::vector{cl_int2{{ranks * last / 2 % 5, ranks}}});
  if (ranks == 1) return;
  CHECK_REFUSED("with modulus = 7, but rank 0", mpi::reduce(comm, total, one, 0, rank == last ? 7 : 5));
  CHECK_REFUSED("with modulus = 7, but rank 0", mpi::reduce(comm, total, one, 0, ints({rank == last ? 7 : 5})));
}

TEST_CASE_FIXTURE(RanksFixture,
                  "so must those of a scan's operator and of a reduction by key" * doctest::test_suite("mpi-types")) {
  if (ranks == 1) return;
  const Array x = ints({1, 2});
  const int modulus = rank == last ? 7 : 5;
  const GenericScanKernel scan(context, {.arguments = "int* x, int modulus",
                                         .dtype = "int",
                                         .input_expr = "x[i]",
                                         .scan_expr = "(a + b) % modulus",
                                         .neutral = "0",
                                         .output_statement = "x[i] = item"});
  CHECK_REFUSED("with modulus = 7, but rank 0", mpi::scan(comm, scan, x, modulus));
  CHECK_REFUSED("with modulus = 7, but rank 0",
                mpi::reduce_by_key(comm, x, x, "(a + b) % modulus", "0", {.extra_args = {{"modulus", modulus}}}));
}

TEST_CASE_FIXTURE(RanksFixture, "within together, what one rank throws between calls reaches all") {
  const Array x = ints({1});
  const auto total = [&] { return mpi::sum(comm, x).value.item<int>(); };
  const auto fail_on_last = [&] {
    if (rank == last) throw std::runtime_error("no such file");
  };
  CHECK(mpi::together(comm, total) == ranks);
  CHECK_FAILS(Error, "mpi::together: " + on_last + "no such file", mpi::together(comm, fail_on_last));
  CHECK_REFUSED("mpi::together: " + on_last + "a size cannot be negative", mpi::together(comm, [&] {
                  total();
                  mpi::sort(comm, x, {.key_bits = rank == last ? -1 : 1});
                }));
  const auto carry_on = [&] {
    fail_on_last();
    CHECK_FAILS(Error, "mpi::sum: " + on_last + "no such file", total());
    CHECK_FAILS(Error, on_last + "no such file", mpi::together(comm, total));
  };
  CHECK_FAILS(Error, "mpi::together: " + on_last + "no such file", mpi::together(comm, carry_on));
  if (ranks > 1) {
    CHECK_REFUSED(on_last + "it calls mpi::together of work that has ended", mpi::together(comm, [&] {
                    if (rank != last) total();
                  }));
  }
  CHECK(total() == ranks);
}

TEST_CASE_FIXTURE(RanksFixture, "an allocation that fails at any step of a sort fails on all ranks") {
  const std::vector<float> keys = random_values<float>(999, 1, 0, 1);
  const Array own = to_device(queue, part_of(keys, even_cuts(keys.size())));
  std::vector<float> expected = keys;
  std::ranges::sort(expected);
  for (int allowed = 0;; ++allowed) {
    int asked = 0;
    const Allocator allocator = [&](std::size_t bytes) {
      if (rank == last && asked++ == allowed) throw std::runtime_error("no room");
      return cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
    };
    Array sorted;
    const std::string thrown =
        message_of<Error>([&] { sorted = mpi::sort(comm, own, {.allocator = allocator}).sorted; });
    if (sum_over_ranks(asked > allowed ? 1 : 0) == 0) {
      CHECK_SAME(sorted, part_of(expected, even_cuts(keys.size())));
      break;
    }
    CHECK(thrown == "mpi::sort: " + on_last + "no room");
  }
}

TEST_CASE_FIXTURE(RanksFixture, "a copy that fails within a sort's exchange fails on all ranks") {
  if (ranks == 1) return;
  constexpr std::size_t part = 20'000;
  const Array own = to_device(queue, random_values<float>(part, static_cast<unsigned>(rank), 0, 1));
  const Allocator allocator = [&](std::size_t bytes) {
    const bool is_closed = rank == last && bytes >= own.size_bytes();
    return cl::Buffer(context, is_closed ? CL_MEM_HOST_NO_ACCESS : CL_MEM_READ_WRITE, bytes);
  };
  CHECK_FAILS(DeviceError, "mpi::sort: " + on_last, mpi::sort(comm, own, {.allocator = allocator}));
  CHECK(mpi::sort(comm, own).sorted.size() == part);
}

TEST_SUITE_END();

}  // namespace clsplice::test
