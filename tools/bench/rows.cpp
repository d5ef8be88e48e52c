#include "rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace bench {
namespace {

using Rows = std::vector<Row>;

/// The seven that are varied. `number` is the element of those that compute, and `bits` of those that rearrange.
Rows main_rows(std::size_t size, Element number = Element::f32, Element bits = Element::u32) {
  using enum Operation;
  const Data numbers = number == Element::f32 ? Data::small_floats : Data::random_bits;
  Rows rows{{"axpy", axpy, number, numbers, size},
            {"sum", sum, number, numbers, size},
            {"scan", scan, number, numbers, size},
            {"segmented scan", segmented_scan, number, numbers, size},
            {"copy_if", copy_if, bits, Data::random_bits, size},
            {"sort", sort, bits, Data::random_bits, size},
            {"sort pairs", sort_pairs, bits, Data::random_bits, size}};
  std::erase_if(rows, [](const Row& row) { return row.operation == sort && row.element == Element::u32x4; });
  return rows;
}

Rows other_rows(std::size_t size) {
  using enum Operation;
  using enum Element;
  return {{"copy, the limit", copy, f32, Data::small_floats, size},
          {"sum, uint", sum, u32, Data::random_bits, size},
          {"scan, uint", scan, u32, Data::random_bits, size},
          {"scan in place", scan_in_place, f32, Data::small_floats, size},
          {"scan, shifted in place", scan_shifted, u32, Data::random_bits, size},
          {"staged scan", scan_reversed, u32, Data::random_bits, size},
          {"scan that stores", scan_storing, u32, Data::random_bits, size},
          {"partition", partition, u32, Data::random_bits, size},
          {"unique", unique, u32, Data::short_runs, size},
          {"bitonic sort", bitonic_sort, f32, Data::random_floats, size / 16},
          {"list builder", lists, u32, Data::indices, size / 4}};
}

Rows sort_rows(std::size_t size) {
  using enum Element;
  const auto row = [&](const char* work, Element element, Data data) {
    return Row{work, Operation::sort, element, data, size};
  };
  return {row("float", f32, Data::random_floats),
          row("20 bits of 32 vary", u32, Data::low_bits),
          row("20 bits of 64 vary", u64, Data::wide_low_bits),
          row("skewed", u32, Data::skewed),
          row("in order", u32, Data::indices),
          row("constant", u32, Data::constant)};
}

Rows fill_rows(std::size_t size, bool is_on_cpu) {
  using enum Operation;
  using enum Element;
  return {{"stores alone, the limit", stores, u32, Data::constant, size},
          {"u32", random_words, u32, Data::constant, size},
          {"uniform f32", uniform, f32, Data::constant, size},
          {"normal f32", normal, f32, Data::constant, size},
          {"normal f64", normal, f64, Data::constant, is_on_cpu ? size : size / 2}};
}

Rows small_rows() {
  Rows rows = main_rows(1024);
  rows.resize(3);
  return rows;
}

Rows top_k_rows(bool is_on_cpu) {
  using Shapes = std::vector<std::array<std::size_t, 3>>;
  const Shapes shapes =
      is_on_cpu
          ? Shapes{{1024, 16384, 64}, {1, 1 << 24, 100}}
          : Shapes{{65536, 1024, 16}, {4096, 16384, 64}, {256, 131072, 50}, {64, 1 << 20, 1024}, {1, 1 << 26, 100}};
  Rows rows;
  for (const auto& [segments, length, k] : shapes) {
    for (const auto& [name, data] : {std::pair{"", Data::random_floats},
                                     {", rising", Data::rising_floats},
                                     {", falling", Data::falling_floats},
                                     {", constant", Data::constant}}) {
      rows.push_back({.work = fmt::format("{} x {}, {}{}", segments, length, k, name),
                      .operation = Operation::top_k,
                      .element = Element::f32,
                      .data = data,
                      .size = segments * length,
                      .only_fastest_peers = data != Data::random_floats,
                      .segments = segments,
                      .k = k});
    }
  }
  return rows;
}

}  // namespace

std::vector<Row> all_rows(std::size_t size, bool is_on_cpu) {
  Rows all;
  const auto add = [&](std::string_view group, Rows rows, auto... changes) {
    for (Row& row : rows) {
      row.work.insert(0, group);
      (changes(row), ...);
      all.push_back(std::move(row));
    }
  };
  const auto with_fastest_peers = [](Row& row) { row.only_fastest_peers = true; };
  add(main_group, main_rows(size));
  for (const int log2_size : {12, 16, 20, 24}) {
    const std::size_t smaller = std::size_t{1} << log2_size;
    if (smaller < size) add(fmt::format("2^{}: ", log2_size), main_rows(smaller), with_fastest_peers);
  }
  if (constexpr std::size_t million = 1'000'003; million < size) {
    add("10^6 + 3: ", main_rows(million), with_fastest_peers,
        [](Row& row) { row.has_raw_peer = row.operation == Operation::axpy; });
  }
  for (const Element element : {Element::u8, Element::u64, Element::u32x4}) {
    const std::size_t bytes = size_of(element);
    add(fmt::format("{}-byte: ", bytes), main_rows(std::min(size, size * 4 / bytes), element, element));
  }
  add("odd offset: ", main_rows(size), [](Row& row) { row.offset = 1; });
  add("gpu-portable: ", main_rows(size), [&](Row& row) {
    row.strategy = clsplice::Strategy::gpu_portable;
    row.only_fastest_peers = is_on_cpu;
  });
  for (const auto& [group, count] : {std::pair{"counted, all: ", size}, {"counted, 1/1000: ", size / 1000}})
    add(group, main_rows(count), [&](Row& row) { row.capacity = size; });
  add("keys: ", sort_rows(size), with_fastest_peers);
  add("other: ", other_rows(size));
  add("fill: ", fill_rows(size, is_on_cpu));
  add("small: ", small_rows(), [](Row& row) { row.has_raw_peer = true; });
  add("top-k: ", top_k_rows(is_on_cpu));
  return all;
}

}  // namespace bench
