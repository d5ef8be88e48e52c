// Arrays as text.
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <ostream>

#include "algorithms/expression/node.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {
namespace detail {
namespace {

template <class T>
T load(std::string_view bytes, std::size_t size = sizeof(T)) {
  T value{};
  std::memcpy(&value, bytes.data(), size);
  return value;
}

float value_of_half(unsigned bits) {
  const auto field = static_cast<int>(bits >> 10U & 31U);
  const auto fraction = static_cast<float>(bits & 1023U);
  const float magnitude = field == 31 ? (fraction == 0 ? INFINITY : NAN)
                                      : std::ldexp(field == 0 ? fraction : fraction + 1024, std::max(field, 1) - 25);
  return bits >> 15U != 0 ? -magnitude : magnitude;
}

std::string number_text(Numeric type, std::string_view bytes) {
  if (type.kind == Kind::complex) {
    const std::string imag = number_text(type.real(), bytes.substr(type.real().size));
    return fmt::format("{}{}{}i", number_text(type.real(), bytes), imag.starts_with('-') ? "" : "+", imag);
  }
  if (type == numeric::float64) return fmt::to_string(load<double>(bytes));
  if (type == numeric::float32) return fmt::to_string(load<float>(bytes));
  if (type == numeric::float16) return fmt::format("{:.5}", value_of_half(load<cl_ushort>(bytes)));
  const auto bits = load<std::uint64_t>(bytes, type.size);
  if (type == numeric::boolean) return bits != 0 ? "true" : "false";
  const int unused = 64 - 8 * type.size;
  return type.kind == Kind::signed_integer ? fmt::to_string(static_cast<std::int64_t>(bits << unused) >> unused)
                                           : fmt::to_string(bits);
}

std::string rows_text(const DType& dtype, std::span<const std::size_t> shape, std::string_view bytes);

std::string element_text(const DType& dtype, std::string_view bytes) {
  if (const Numeric type = Numeric::of(dtype); type.kind != Kind::none) return number_text(type, bytes);
  std::vector<std::string> parts;
  for (const StructMember& member : dtype.members())
    parts.push_back(member.name + ": " + rows_text(member.dtype, member.extents, bytes.substr(member.offset)));
  const auto lane_size = static_cast<std::uint8_t>(dtype.size() / std::bit_ceil(dtype.lanes()));
  for (std::size_t lane = 0; dtype.lanes() > 1 && lane < dtype.lanes(); ++lane)
    parts.push_back(number_text({dtype.kind(), lane_size}, bytes.substr(lane * lane_size)));
  return parts.empty() ? dtype.name() : fmt::format("({})", fmt::join(parts, ", "));
}

/// `row(k)` gives each. With `is_cut`, only the first and the last few are shown.
template <class Row>
std::string bracketed(std::size_t rows, std::string_view separator, bool is_cut, Row row) {
  constexpr std::size_t at_each_end = 3;
  std::vector<std::string> shown;
  for (std::size_t k = 0; k < rows; ++k) {
    if (is_cut && k == at_each_end && rows > 2 * at_each_end) {
      shown.emplace_back("...");
      k = rows - at_each_end;
    }
    shown.push_back(row(k));
  }
  return fmt::format("[{}]", fmt::join(shown, separator));
}

std::string rows_text(const DType& dtype, std::span<const std::size_t> shape, std::string_view bytes) {
  if (shape.empty()) return element_text(dtype, bytes);
  const std::size_t row_bytes = std::reduce(shape.begin() + 1, shape.end(), dtype.size(), std::multiplies());
  return bracketed(shape[0], ", ", /*is_cut=*/false,
                   [&](std::size_t k) { return rows_text(dtype, shape.subspan(1), bytes.substr(k * row_bytes)); });
}

/// Only what is shown of a long array comes to the host.
std::string array_text(const Array& flat, std::span<const std::size_t> shape, std::size_t indent, bool is_cut) {
  const std::size_t step = shape[0] == 0 ? 0 : flat.size() / shape[0];
  if (shape.size() > 1) {
    return bracketed(shape[0], ",\n" + std::string(indent, ' '), is_cut, [&](std::size_t k) {
      return array_text(flat.slice(k * step, (k + 1) * step), shape.subspan(1), indent + 1, is_cut);
    });
  }
  if (!is_cut) return rows_text(flat.dtype(), shape, read_bytes(flat));
  return bracketed(shape[0], ", ", is_cut,
                   [&](std::size_t k) { return element_text(flat.dtype(), read_bytes(flat.slice(k, k + 1))); });
}

}  // namespace

}  // namespace detail

std::ostream& expressions::operator<<(std::ostream& out, const detail::Printed& value) {
  return out << (value.array ? to_string(value.array) : "null");
}

std::string to_string(const Expr& value) {
  constexpr std::size_t most_shown = 1000;
  const Array array = Array(value).resolve();
  return detail::array_text(array.reshape({array.size()}), array.shape(), 1, array.size() > most_shown);
}

}  // namespace clsplice
