// FROZEN: see ../README.md. Expressions: their types and shapes, their operators, and the calls that fuse them.
#pragma once

#include <clsplice/expr.hpp>
#include <sstream>

#include "cases.hpp"

namespace frozen {

/// Builds no kernel.
struct Promotion : Fixture {
  void run() const {
    const Array bytes = empty<cl_uchar>(queue, 6);
    const Array reals = empty<float>(queue, 6);
    EXPECT((bytes + 1).dtype() == DType("uchar") && (bytes + x).dtype() == DType("int"));
    EXPECT((bytes * 0.5f).dtype() == DType("float") && (reals * 0.5).dtype() == DType("float"));
    EXPECT((x / 2).dtype() == DType("int") && (x + reals).dtype() == DType("double"));
    EXPECT((x > 1).dtype() == dtype_of<bool>() && where(x > 1, 1.0f, 0).dtype() == DType("float"));
    EXPECT(sqrt(bytes).dtype() == DType("half") && cast(x, "short").dtype() == DType("short"));
    EXPECT(Expr(grid).shape() == Shape{2, 3} && (x.reshape({6, 1}) + x).shape() == Shape{6, 6});
    EXPECT(empty_like(grid).shape() == Shape{2, 3} && empty_like(x > 1, call).dtype() == dtype_of<bool>());
    EXPECT_REFUSED(bytes + 256);
    EXPECT_REFUSED(grid + x);
    static_assert(std::same_as<decltype(!x), bool> && std::same_as<decltype(x && x), bool>);
  }
};

struct Expressions : Fixture {
  void run() const {
    operators();
    assignments();
    making();
    fused();
  }

  void operators() const {
    const Array a = of({-7});
    const Array b = of({2});
    const Array zero = of({0});
    Expr grown;
    grown = b;
    grown += 5;
    grown -= 1;
    grown *= b;
    grown /= 2;
    grown %= 4;
    grown <<= 3;
    grown >>= 1;
    grown |= 3;
    grown &= 14;
    grown ^= 6;
    const std::vector<Case> cases{
        CASE(a + b, -5),
        CASE(1 - a, 8),
        CASE(a * b, -14),
        CASE(a / b, -3),
        CASE(a % b, -1),
        CASE(a / zero, 0),
        CASE(a & 3, 1),
        CASE(a | b, -5),
        CASE(b ^ 3, 1),
        CASE(b << b, 8),
        CASE(a >> 1, -4),
        CASE(b << 32, 0),
        CASE(a == b, 0),
        CASE(a != b, 1),
        CASE(a < b, 1),
        CASE(b <= 2, 1),
        CASE(a > b, 0),
        CASE(b >= 2, 1),
        CASE(+a, -7),
        CASE(-a, 7),
        CASE(~a, 6),
        CASE(!(a < b), 0),
        CASE(a < b && zero, 0),
        CASE(zero || a < b, 1),
        CASE(where(zero, a, b), 2),
        CASE(cast<cl_uchar>(cast(a, "float") * -100), 255),
        CASE(grown, 12),
    };
    expect_cases(queue, cases);
  }

  void assignments() const {
    const Array y = empty<int>(queue, 6);
    const Expr doubled = 2 * y;  // It reads the array when it is used.
    EXPECT(ends(y.assign(7)) && doubled.to_vector<int>() == Ints(6, 14));
    EXPECT(ends(y.assign(2 * x, call)) && ints(y) == Ints{6, 2, 8, 2, 10, 18});
    const Array converted = doubled;
    EXPECT(ints(converted) == Ints{12, 4, 16, 4, 20, 36} && ints(evaluate(doubled, call)) == ints(converted));
    const Array one = of({2});
    EXPECT((2 * one).item<int>() == 4 && ints(evaluate(2 * one)) == Ints{4});
    std::ostringstream text;
    text << doubled;
    EXPECT(text.str() == to_string(doubled) && text.str() == to_string(converted));

    EXPECT(&(one += 5) == &one);
    one -= 1;
    one *= 2;
    one /= 2;
    one %= 4;
    one <<= 3;
    one >>= 1;
    one |= 3;
    one &= 14;
    one ^= 6;
    EXPECT(one.item<int>() == 12);
  }

  void making() const {
    EXPECT(ints(full(queue, 2, 7)) == Ints{7, 7} && ints(full<int>(queue, 1, 8, allocator)) == Ints{8});
    EXPECT(floats(linspace<float>(queue, 0, 1, 3)) == Floats{0, 0.5f, 1});
    EXPECT(floats(linspace(queue, "float", 2, -2, 2)) == Floats{2, -2});
    EXPECT(ints(zeros_like(x)) == Ints(6) && zeros_like(grid + 1, call).shape() == Shape{2, 3});
  }

  void fused() const {
    EXPECT(sum(x * x).value.item<int>() == 133 && expressions::sum(x * x, {.queue = queue}).value.item<int>() == 133);
    EXPECT(minimum(-x).value.item<int>() == -9 && maximum(-x).value.item<int>() == -1);
    EXPECT(dot(-x, x).value.item<int>() == -133 && dot(x, -x, {.queue = queue}).value.item<int>() == -133);
    EXPECT(ints(cumsum(-x).value) == Ints{-3, -4, -8, -9, -14, -23});
    EXPECT(mean(of_floats({1, 2})).value.item<float>() == 1.5f);
    EXPECT(mean(x.first(2), {.dtype = "float"}).value.item<float>() == 2);
    EXPECT(any(x > 8).value.item<bool>() && !any(x > 9, {.queue = queue}).value.item<bool>());
    EXPECT(all(x > 0).value.item<bool>() && !all(x > 1, {.queue = queue}).value.item<bool>());
    EXPECT(ints(sort(-x).sorted) == Ints{-9, -5, -4, -3, -1, -1});
    EXPECT(ints(argsort(-x, {.descending = true}).indices) == Ints{1, 3, 0, 2, 4, 5});
    EXPECT(ints(top_k(-x, 2).indices) == Ints{1, 3});
  }
};

}  // namespace frozen
