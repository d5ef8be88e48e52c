// What expressions decide on the host.
#include <sstream>

#include "algorithms/expression/numpy_types.hpp"

// As a program that was written before there were expressions.
namespace earlier {
using namespace clsplice;
using real = int;
int operator+(const Array& a, const Array& b);
int operator*(float a, const Array& b);
int operator+=(Array& a, float b);
int pow(const Array& a, float b);
template <class T>
int square(const T& a);
static_assert(
    std::is_same_v<decltype(2 * Array() + (std::declval<Array&>() += 1) + pow(Array(), 2) + square(Array())), int>);
static_assert(std::is_same_v<decltype(!Array()), bool>);
static_assert(std::is_same_v<decltype(Array() && std::declval<Array&>()), bool>);
static_assert(std::is_same_v<decltype(sqrt(2.0)), double> && std::is_same_v<decltype(abs(-2)), int>);
static_assert(std::is_same_v<decltype(Array() + Array()), real> && !std::equality_comparable<Array>);
static_assert(std::is_same_v<decltype(&sum), Reduced (*)(const Array&, const ShortcutCall&)>);
static_assert(std::is_same_v<decltype(&copy_if), Selected (*)(const Array&, const Snippet&, const SelectCall&)>);
}  // namespace earlier

namespace clsplice::test {
namespace {

struct TypingFixture : DeviceFixture {
  Array of(char letter) const { return empty(queue, dtype_called(letter), 2); }

  template <class Make>
  std::string letters_of(Make make) const {
    std::string letters;
    for (const char given : numpy_letters) {
      const DType result = make(of(given)).dtype();
      letters += *std::ranges::find(numpy_letters, result, dtype_called);
    }
    return letters;
  }
};

}  // namespace

TEST_SUITE_BEGIN("runtime");

TEST_CASE_FIXTURE(TypingFixture, "arrays and host scalars promote as in NumPy") {
  for (std::size_t row = 0; row < numpy_letters.size(); ++row)
    CHECK(letters_of([&](const Array& x) { return of(numpy_letters[row]) * x; }) == numpy_promotions.at(row));
  CHECK(letters_of([](const Array& x) { return x + true; }) == numpy_letters);
  CHECK(letters_of([](const Array& x) { return x + 1L; }) == "lbBhHiIlLefdFD");
  CHECK(letters_of([](const Array& x) { return 1.0 + x; }) == "dddddddddefdFD");
  CHECK(letters_of([](const Array& x) { return x + std::complex(0.0, 1.0); }) == "DDDDDDDDDFFDFD");
  CHECK(letters_of([](const Array& x) { return sqrt(x); }) == "eeeffddddefdFD");
  CHECK(letters_of([](const Array& x) { return abs(x); }) == "?bBhHiIlLefdfd");
  CHECK(letters_of([](const Array& x) { return x != 1; }) == std::string(14, '?'));
  CHECK(where(of('?'), 1.0F, 0).dtype() == DType("float"));
  // As NumPy's float32(1).
  CHECK(letters_of([](const Array& x) { return x * 1.0F; }) == "fffffddddefdFD");
}

TEST_CASE_FIXTURE(TypingFixture, "an error names both shapes or types") {
  const Array grid = zeros<float>(queue, 6).reshape({2, 3});
  const Array counted = of('f').first(ints({1}));
  CHECK_REFUSED("+: the shapes {2, 3} and {2} do not broadcast", grid + of('f'));
  CHECK_REFUSED("&: it does not take float and int", grid & ints({1}));
  CHECK_REFUSED("<: it does not take cfloat_t and int", of('F') < 1);
  CHECK_REFUSED("-: it does not take bool and bool", of('?') - of('?'));
  CHECK_REFUSED("*: it does not take float4 and int", zeros<cl_float4>(queue, 1) * 2);
  CHECK_REFUSED("+: 300 does not fit uchar", of('B') + 300);
  CHECK_REFUSED("assign: -1 does not fit uint", of('I').assign(-1));
  CHECK_REFUSED("the array holds int, but the expression gives float", of('i').assign(of('f') * 2));
  CHECK_REFUSED("the array holds int, but the expression gives double", of('i') *= 1.5);
  CHECK_REFUSED("the array holds int, but the expression gives Hit", of('i').assign(Hit{}));
  CHECK_REFUSED("the shape {2, 3} does not broadcast to the array's, {3}", zeros<float>(queue, 3).assign(grid + 1));
  CHECK_REFUSED("counted view of the capacity 2 cannot be broadcast to the shape {3, 2}",
                counted + grid.reshape({3, 2}));
  CHECK_REFUSED("room for 1 elements, but the expression may have 2", zeros<float>(queue, 1).assign(counted + 1));
  CHECK_REFUSED("a mask of the shape {2, 3} does not fit an array of {2}", copy_if(of('f'), grid > 0));
  CHECK_REFUSED("the columns differ in shape: {2, 3} and {2}", compress({grid, of('f')}, grid > 0));
  CHECK_REFUSED("cannot be a mask", unique(grid, grid > 0));
  CHECK_REFUSED("holds no fractions", mean(grid, {.dtype = "int"}));
  CHECK_REFUSED("has no array", evaluate(Expr(1) + 2));
  CHECK_REFUSED("the array is null", Array() + 1);
  CHECK_REFUSED("the expression is null", sum(Expr()));
  CHECK_REFUSED("cannot be cut into elements of int", of('h').slice(0, 1).view<int>());
  CHECK_REFUSED("from element 1 on", zeros<cl_short>(queue, 3).slice(1, 3).view<int>());
}

TEST_CASE_FIXTURE(TypingFixture, "a chain of a million operations is made and dropped") {
  Expr chain = of('f');
  for (int turn = 0; turn < 500'000; ++turn) chain = chain * chain + 1;
  CHECK(chain.shape() == std::vector<std::size_t>{2});
}

TEST_CASE_FIXTURE(TypingFixture, "an array prints in rows, and a long one by its ends") {
  CHECK(to_string(ints({1, -2, 3, 4}).reshape({2, 2})) == "[[1, -2],\n [3, 4]]");
  CHECK(to_string(ints(counting(1001))) == "[0, 1, 2, ..., 998, 999, 1000]");
  CHECK(to_string(ints({5, 6, 7}).first(ints({2}))) == "[5, 6]");
  CHECK(to_string(ints({})) == "[]");
  CHECK(to_string(to_device(queue, std::vector{true, false})) == "[true, false]");
  CHECK(to_string(to_device(queue, std::vector<cl_ushort>{0xbe00, 0x7c00}).view("half")) == "[-1.5, inf]");
  CHECK(to_string(to_device(queue, std::vector{std::complex(0.1F, -2.0F)})) == "[0.1-2i]");
  std::ostringstream out;
  out << to_device(queue, std::vector{Hit{3, {{0.5F, 1}}}}) << ' ' << Array();
  CHECK(out.str() == "[(id: 3, at: (0.5, 1))] null");
}

TEST_SUITE_END();

}  // namespace clsplice::test
