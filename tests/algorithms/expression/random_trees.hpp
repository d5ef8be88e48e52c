// Random expressions, each made together with its values by plain loops. They have the operations that every device
// rounds correctly, so the bits must agree.
#pragma once

#include <bit>
#include <cmath>
#include <complex>
#include <map>

#include "algorithms/expression/numpy_types.hpp"

namespace clsplice::test {

/// An integer has all its 64 bits, with the sign extended.
struct Element64 {
  std::uint64_t bits = 0;
  std::complex<double> number{};
};

struct Tree {
  Expr expr;
  char type;
  std::vector<std::size_t> shape;
  std::vector<Element64> values;
  std::string text;
};

class RandomTrees {
 public:
  /// Arrays and casts have types of those `letters`.
  RandomTrees(const DeviceFixture& device, unsigned seed, std::string_view letters)
      : device_(device), letters_(letters), random_(seed) {
    for (std::size_t axes = 1 + below(4); axes > 0; --axes)
      shape_.push_back(std::array{1U, 2U, 3U, 7U, 37U}.at(below(5)));
  }

  Tree grow(int depth) {
    if (depth == 0) return leaf();
    const Tree a = grow(depth - 1);
    const std::size_t choice = below(8);
    if (choice == 0) return converted(a, any_type());
    if (choice == 1) return unary(a);
    if (choice == 2) return with_scalar(a);
    const Tree b = choice == 3 ? a : grow(static_cast<int>(below(static_cast<std::size_t>(depth))));
    return choice == 4 ? selection(grow(depth / 2), a, b) : binary(a, b);
  }

  /// Whether the array has the tree's type, shape and values. All NaNs count as one.
  static bool holds(const Array& array, const Tree& tree) {
    if (array.dtype() != dtype_called(tree.type) || array.shape() != tree.shape) return false;
    const auto bytes = array.reshape({array.size()}).view<cl_uchar>().to_vector<cl_uchar>();
    const auto agree = [](double x, double y) { return std::isnan(x) ? std::isnan(y) : x == y; };
    for (std::size_t i = 0; i < tree.values.size(); ++i) {
      const Element64 found = loaded(&bytes[i * array.dtype().size()], tree.type);
      const Element64& wanted = tree.values[i];
      if (found.bits != wanted.bits || !agree(found.number.real(), wanted.number.real()) ||
          !agree(found.number.imag(), wanted.number.imag()))
        return false;
    }
    return true;
  }

 private:
  static bool is_in(char type, std::string_view letters) { return letters.find(type) != std::string_view::npos; }
  static bool is_whole(char type) { return !is_in(type, "efdFD"); }
  static bool is_signed(char type) { return is_in(type, "bhil"); }
  static bool is_complex(char type) { return is_in(type, "FD"); }
  static std::size_t bits_of(char type) { return 8 * dtype_called(type).size(); }
  static std::int64_t as_signed(const Element64& value) { return static_cast<std::int64_t>(value.bits); }

  std::size_t below(std::size_t limit) { return random_() % limit; }
  char any_type() { return letters_[below(letters_.size())]; }

  static Element64 wrapped(std::uint64_t bits, char type) {
    const std::size_t unused = 64 - bits_of(type);
    if (type == '?') return {bits != 0 ? 1U : 0U};
    return {is_signed(type) ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused)
                            : bits << unused >> unused};
  }

  static double rounded(long double value, char type) {
    if (is_in(type, "dD")) return static_cast<double>(value);
    if (type != 'e' || !std::isfinite(value) || value == 0) return static_cast<float>(value);
    const long double unit = std::ldexp(1.0L, std::max(std::ilogb(value), -14) - 10);
    const auto near = static_cast<double>(std::nearbyint(value / unit) * unit);
    return std::abs(near) > 65504 ? near * INFINITY : near;
  }
  static Element64 number(long double real, long double imag, char type) {
    return {0, {rounded(real, type), is_complex(type) ? rounded(imag, type) : 0}};
  }
  static long double real_of(const Element64& value, char type) {
    if (!is_whole(type)) return value.number.real();
    return is_signed(type) ? static_cast<long double>(as_signed(value)) : static_cast<long double>(value.bits);
  }

  static Element64 converted(const Element64& value, char from, char to) {
    const long double real = real_of(value, from);
    if (!is_whole(to)) return number(real, value.number.imag(), to);
    if (is_whole(from)) return wrapped(value.bits, to);
    if (to == '?') return {value.number != 0.0 ? 1U : 0U};
    const std::uint64_t most = ~std::uint64_t{0} >> (64 - bits_of(to) + (is_signed(to) ? 1 : 0));
    if (real >= static_cast<long double>(most)) return {most};
    if (real <= -static_cast<long double>(most) - 1 || (!is_signed(to) && real < 0)) return {is_signed(to) ? ~most : 0};
    if (std::isnan(real)) return {};
    return {is_signed(to) ? static_cast<std::uint64_t>(static_cast<std::int64_t>(real))
                          : static_cast<std::uint64_t>(real)};
  }

  static Element64 loaded(const cl_uchar* bytes, char type) {
    const auto load = [&](auto value, std::size_t size) { return std::memcpy(&value, bytes, size), value; };
    const std::size_t size = bits_of(type) / 8;
    if (type == '?') return {*bytes};
    if (is_whole(type)) return wrapped(load(std::uint64_t{}, size), type);
    if (is_in(type, "fF")) return {0, std::bit_cast<std::complex<float>>(load(std::array<float, 2>{}, size))};
    if (type != 'e') return {0, std::bit_cast<std::complex<double>>(load(std::array<double, 2>{}, size))};
    const int half = load(0, size);
    const int field = half >> 10 & 31;
    const double magnitude = field == 31 ? ((half & 1023) == 0 ? INFINITY : NAN)
                                         : std::ldexp((half & 1023) + (field > 0 ? 1024 : 0), std::max(field, 1) - 25);
    return {0, half >> 15 != 0 ? -magnitude : magnitude};
  }

  /// Small numbers, or any integers, or some of the ends; in a shape that lacks some axes.
  Tree leaf() {
    Tree tree{
        {}, any_type(), {shape_.begin() + static_cast<std::ptrdiff_t>(below(shape_.size())), shape_.end()}, {}, {}};
    std::size_t size = 1;
    for (std::size_t& length : tree.shape) size *= length = below(3) == 0 ? 1 : length;
    std::vector<cl_uchar> bytes((size + 1) * bits_of(tree.type) / 8);
    const std::size_t part_size = bits_of(tree.type) / (is_complex(tree.type) ? 16 : 8);
    for (std::size_t at = 0; at < bytes.size(); at += part_size) {
      const double small = static_cast<double>(below(81)) / 8 - 5;
      const std::array<std::uint64_t, 5> wholes{random_(), below(9) - 3, below(70), 1ULL << (8 * part_size - 1), ~0ULL};
      const std::uint64_t bits = tree.type == '?'      ? below(2)
                                 : is_whole(tree.type) ? wholes.at(below(wholes.size()))
                                 : part_size == 2      ? below(0x10000)
                                 : part_size == 4      ? std::bit_cast<std::uint32_t>(static_cast<float>(small))
                                                       : std::bit_cast<std::uint64_t>(small / 3);
      std::memcpy(&bytes[at], &bits, part_size);
    }
    for (std::size_t i = 1; i <= size; ++i)
      tree.values.push_back(loaded(&bytes[i * bits_of(tree.type) / 8], tree.type));
    tree.expr = to_device(device_.queue, bytes).view(dtype_called(tree.type)).slice(1, size + 1).reshape(tree.shape);
    tree.text = tree.type;
    return tree;
  }

  /// `value_of` gets an element of each operand.
  template <class ValueOf>
  static Tree joined(const Expr& expr, char type, const std::string& name, const std::vector<Tree>& operands,
                     ValueOf value_of) {
    Tree tree{expr, type, {}, {}, name + '('};
    for (const Tree& operand : operands) {
      tree.shape.insert(tree.shape.begin(), std::max(operand.shape.size(), tree.shape.size()) - tree.shape.size(), 1);
      std::transform(operand.shape.rbegin(), operand.shape.rend(), tree.shape.rbegin(), tree.shape.rbegin(),
                     [](std::size_t x, std::size_t y) { return std::max(x, y); });
      tree.text += operand.text + (&operand == &operands.back() ? ")" : ", ");
    }
    const std::size_t size = std::reduce(tree.shape.begin(), tree.shape.end(), std::size_t{1}, std::multiplies());
    for (std::size_t i = 0; i < size; ++i) {
      std::vector<Element64> elements;
      for (const Tree& operand : operands) {
        std::size_t index = 0;
        std::size_t stride = 1;
        std::size_t rest = i;
        for (auto own = operand.shape.rbegin(), all = tree.shape.crbegin(); own != operand.shape.rend(); ++own, ++all) {
          index += rest % *all % *own * stride;
          stride *= *own;
          rest /= *all;
        }
        elements.push_back(operand.values[index]);
      }
      tree.values.push_back(value_of(elements));
    }
    return tree;
  }

  static Tree converted(const Tree& a, char type) {
    return joined(cast(a.expr, dtype_called(type)), type, std::string("cast_") + type, {a},
                  [&](const auto& x) { return converted(x[0], a.type, type); });
  }

  Tree unary(const Tree& a) {
    const char type = a.type;
    if (is_whole(type) && (type == '?' || below(2) == 0))
      return joined(~a.expr, type, "~", {a},
                    [&](const auto& x) { return wrapped(type == '?' ? x[0].bits ^ 1 : ~x[0].bits, type); });
    const bool is_magnitude = !is_complex(type) && below(2) == 0;
    return joined(is_magnitude ? abs(a.expr) : -a.expr, type, is_magnitude ? "abs" : "-", {a}, [&](const auto& x) {
      if (is_magnitude && !(real_of(x[0], type) < 0)) return x[0];
      return is_whole(type) ? wrapped(-x[0].bits, type) : Element64{0, -x[0].number};
    });
  }

  Tree with_scalar(const Tree& a) {
    if (a.type == '?') return a;
    const int scalar = static_cast<int>(below(100));
    return joined(scalar - a.expr, a.type, "scalar-", {a}, [&](const auto& x) {
      return arithmetic('-', converted({static_cast<std::uint64_t>(scalar)}, 'i', a.type), x[0], a.type);
    });
  }

  static Tree selection(const Tree& condition, const Tree& a, const Tree& b) {
    const char type = numpy_promoted(a.type, b.type);
    return joined(where(condition.expr, a.expr, b.expr), type, "where", {condition, a, b}, [&](const auto& x) {
      return converted(x[0], condition.type, '?').bits != 0 ? converted(x[1], a.type, type)
                                                            : converted(x[2], b.type, type);
    });
  }

  static Element64 arithmetic(char op, const Element64& x, const Element64& y, char type) {
    if (!is_whole(type)) {
      const std::complex<double> z = op == '+'   ? x.number + y.number
                                     : op == '-' ? x.number - y.number
                                                 : x.number.real() * y.number.real();
      return number(z.real(), z.imag(), type);
    }
    const std::size_t width = bits_of(type);
    const bool is_negative = is_signed(type) && as_signed(x) < 0;
    const bool turns = is_signed(type) && as_signed(y) < 0;
    const std::uint64_t quotient = y.bits == 0 ? 0 : (is_negative ? -x.bits : x.bits) / (turns ? -y.bits : y.bits);
    const std::uint64_t signed_quotient = is_negative != turns ? -quotient : quotient;
    const std::uint64_t fill = is_negative ? ~0ULL : 0;
    const std::map<char, std::uint64_t> results{{'+', x.bits + y.bits},
                                                {'-', x.bits - y.bits},
                                                {'*', x.bits * y.bits},
                                                {'/', signed_quotient},
                                                {'%', y.bits == 0 ? 0 : x.bits - signed_quotient * y.bits},
                                                {'&', x.bits & y.bits},
                                                {'|', x.bits | y.bits},
                                                {'^', x.bits ^ y.bits},
                                                {'l', y.bits < width ? x.bits << y.bits : 0},
                                                {'r', y.bits < width ? ((x.bits ^ fill) >> y.bits) ^ fill : fill}};
    return wrapped(results.at(op), type);
  }

  static Expr applied(char op, const Expr& a, const Expr& b) {
    const std::map<char, Expr (*)(detail::Operand, detail::Operand)> operators{
        {'+', expressions::operator+ },
         {'-', expressions::operator- },
          {'*', expressions::operator* },
           {'/', expressions::operator/ },
            {'%', expressions::operator% },
             {'&', expressions::operator& },
              {'|', expressions::operator| },
               {'^', expressions::operator^ },
                {'l', expressions::operator<< },
                 {'r', expressions::operator>> },
                  {'<', expressions::operator<}, {'=', expressions::operator== }, {'m', expressions::min}};
    return operators.at(op)(a, b);
  }

  Tree binary(const Tree& a, const Tree& b) {
    const char type = numpy_promoted(a.type, b.type);
    const std::string_view fitting = type == '?'        ? "+*&|^<=m"
                                     : is_whole(type)   ? "+-*/%&|^lr<=m"
                                     : is_complex(type) ? "+-="
                                                        : "+-*<=m";
    const char op = fitting[below(fitting.size())];
    return joined(applied(op, a.expr, b.expr), is_in(op, "<=") ? '?' : type, {op}, {a, b}, [&](const auto& given) {
      const Element64 x = converted(given[0], a.type, type);
      const Element64 y = converted(given[1], b.type, type);
      const bool by_value = op != 'm' && is_whole(a.type) && is_whole(b.type);
      const long double left = by_value ? real_of(given[0], a.type) : real_of(x, type);
      const long double right = by_value ? real_of(given[1], b.type) : real_of(y, type);
      if (op == 'm') return left < right || std::isnan(left) ? x : y;
      if (!is_in(op, "<=")) return arithmetic(op, x, y, type);
      return Element64{(op == '<' ? left < right : left == right && x.number.imag() == y.number.imag()) ? 1U : 0U};
    });
  }

  const DeviceFixture& device_;
  std::string_view letters_;
  std::mt19937_64 random_;
  std::vector<std::size_t> shape_;
};

}  // namespace clsplice::test
