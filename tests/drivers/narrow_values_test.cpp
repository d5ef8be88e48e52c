// llvmpipe may miscompile a group's scan of structs that have members of one or two bytes. Narrow values become such
// structs when they are paired with a flag or a count.
#include "algorithms/runs/runs_support.hpp"
#include "drivers/quirks_support.hpp"

namespace clsplice::test {
namespace {

struct ByteAndWord {
  cl_uchar sum;
  cl_uint last;
};
CLSPLICE_STRUCT(ByteAndWord, sum, last);

struct NarrowFixture : QuirksFixture {
  static constexpr Quirk quirk = Quirk::miscompiles_narrow_members;
  static constexpr std::size_t rows = 5;
  static constexpr std::size_t width = 301;
  Ints numbers = random_values(rows * width, 1, 0, 255);

  template <class T>
  static std::vector<T> running_sums(std::vector<T> values, std::size_t length) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i % length != 0) values[i] += values[i - 1];
    }
    return values;
  }

  template <class T>
  void check_rows() const {
    const std::vector<T> values(numbers.begin(), numbers.end());
    const Array x = offset_view(values).reshape({rows, width});
    const Array y = empty<T>(queue, values.size()).reshape({rows, width});
    const std::string type = dtype_of<T>().name();
    check_unless(quirk, [&] {
      GenericScanKernel(context, {.arguments = fmt::format("const {0}* x, {0}* y", type),
                                  .dtype = type,
                                  .input_expr = "x[i]",
                                  .scan_expr = "a + b",
                                  .neutral = "0",
                                  .output_statement = "y[i] = item"})({.axis = 1}, x, y);
      CHECK_SAME(y, running_sums(values, width));
    });

    Ints places;
    for (auto row = values.begin(); row != values.end(); row += width)
      places.push_back(static_cast<int>(std::min_element(row, row + width) - row));
    CHECK_SAME(argmin(x, {.axis = 1}).index, places);  // It packs each value and its index into one number.

    const Ints keys = keys_in_runs(values.size(), 200, 2);
    check_unless(quirk, [&] {
      CHECK_SAME(reduce_by_key(ints(keys), offset_view(values), "a + b", "0").values,
                 folded_runs(run_starts(keys), values, [](T a, T b) { return static_cast<T>(a + b); }));
    });
  }
};

}  // namespace

TEST_SUITE_BEGIN("quirks");

TEST_CASE_FIXTURE(NarrowFixture, "narrow values are folded by rows and by keys") {
  check_rows<cl_uchar>();
  check_rows<cl_ushort>();
}

TEST_CASE_FIXTURE(NarrowFixture, "a struct with a narrow member is scanned") {
  const Array sums = empty<cl_uchar>(queue, numbers.size());
  check_unless(quirk, [&] {
    GenericScanKernel(context, {.arguments = "const int* x, uchar* sums",
                                .dtype = dtype_of<ByteAndWord>(),
                                .input_expr = "(ByteAndWord){x[i], i}",
                                .scan_expr = "(ByteAndWord){a.sum + b.sum, b.last}",
                                .neutral = "(ByteAndWord){0, 0}",
                                .output_statement = "sums[item.last] = item.sum"})(ints(numbers), sums);
    CHECK_SAME(sums, running_sums(std::vector<cl_uchar>(numbers.begin(), numbers.end()), numbers.size()));
  });
}

TEST_SUITE_END();

}  // namespace clsplice::test
