#include "host/inputs.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "host/parallel.hpp"

namespace programs {
namespace {

/// Random bits, by SplitMix64's function of a place in one of several streams.
std::uint64_t bits_at(std::uint64_t stream, std::uint64_t place) {
  std::uint64_t bits = ((stream << 40) + place + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

/// In [-1, 1).
float uniform_at(std::uint64_t stream, std::uint64_t place) {
  return static_cast<float>(bits_at(stream, place) >> 40) * 0x1p-23F - 1;
}

/// Bell-shaped, with a deviation of 1.
float bell_at(std::uint64_t place) { return uniform_at(1, place) + uniform_at(2, place) + uniform_at(3, place); }

/// Another number of that many bits for each.
std::uint32_t shuffled(std::uint64_t number, int width) {
  const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
  for (int round = 0; round < 2; ++round) {
    number = (number * 0x9e3779b1 + 1) & mask;
    number ^= number >> (width / 2 + 1);
  }
  return static_cast<std::uint32_t>(number);
}

/// Each cell of a box has its neighbours, and with `has_entries` Poisson's stencil.
SparseMatrix box_matrix(const std::array<std::size_t, 3>& sides, bool has_entries) {
  SparseMatrix matrix;
  const auto add = [&](std::size_t column, float entry) {
    matrix.columns.push_back(static_cast<int>(column));
    if (has_entries) matrix.entries.push_back(entry);
  };
  const std::array<std::size_t, 3> strides{1, sides[0], sides[0] * sides[1]};
  for (std::size_t cell = 0; cell < strides[2] * sides[2]; ++cell) {
    for (std::size_t axis = 3; axis-- > 0;) {
      if (cell / strides[axis] % sides[axis] > 0) add(cell - strides[axis], -1);
    }
    if (has_entries) add(cell, 6);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (cell / strides[axis] % sides[axis] + 1 < sides[axis]) add(cell + strides[axis], -1);
    }
    matrix.starts.push_back(static_cast<int>(matrix.columns.size()));
  }
  return matrix;
}

}  // namespace

Search rmat_search(int scale) {
  const std::size_t vertices = std::size_t{1} << scale;
  const auto edges = tabulate(16 * vertices, [&](std::size_t edge) {
    std::uint64_t from = 0, to = 0, bits = 0;
    for (int level = 0; level < scale; ++level, bits >>= 16) {
      if (level % 4 == 0) bits = bits_at(static_cast<std::uint64_t>(level), edge);
      const std::uint64_t percent = (bits & 0xffff) * 100 >> 16;  // The quadrants have 57, 19, 19 and 5.
      from = from << 1 | (percent >= 76 ? 1 : 0);
      to = to << 1 | ((percent >= 57 && percent < 76) || percent >= 95 ? 1 : 0);
    }
    return std::array{shuffled(from, scale), shuffled(to, scale)};
  });
  Search search{{std::vector<int>(vertices + 1), std::vector<int>(2 * edges.size())}, static_cast<int>(edges[0][0])};
  std::vector<int>& starts = search.graph.starts;
  for (const auto [from, to] : edges) ++starts[from], ++starts[to];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const auto [from, to] : edges) {
    search.graph.columns[static_cast<std::size_t>(--starts[from])] = static_cast<int>(to);
    search.graph.columns[static_cast<std::size_t>(--starts[to])] = static_cast<int>(from);
  }
  return search;
}

Search grid_search(std::size_t side) { return {box_matrix({side, side, 1}, /*has_entries=*/false)}; }

LinearSystem poisson_system(std::size_t scale) {
  LinearSystem system{box_matrix({5 * scale, 4 * scale, 4 * scale}, /*has_entries=*/true), {}};
  system.b = tabulate(system.a.rows(), [](std::size_t row) { return uniform_at(0, row); });
  return system;
}

Sales made_up_sales(std::size_t count) {
  const std::size_t customers = count / 100 + 1, cities = customers / 100 + 12;
  const auto below = [](std::uint64_t stream, std::size_t bound) {
    return [=](std::size_t i) { return static_cast<int>(bits_at(stream, i) % bound); };
  };
  const auto id_of = [](std::size_t customer) { return static_cast<int>(shuffled(customer, 31)); };
  return {tabulate(count, [&](std::size_t i) { return id_of(bits_at(0, i) % (customers * 20 / 19 + 1)); }),
          tabulate(count, below(1, 3650)),
          tabulate(count, below(2, 100'000)),
          tabulate(customers, id_of),
          tabulate(customers, below(3, cities)),
          static_cast<int>(cities),
          1000,
          2825};
}

Clustering made_up_clustering(std::size_t count) {
  constexpr std::size_t dimensions = Clustering::dimensions;
  return {tabulate(count * dimensions,
                   [](std::size_t at) {
                     const std::size_t place = bits_at(4, at / dimensions) % 100;
                     return 10 * uniform_at(5, place * dimensions + at % dimensions) + bell_at(at);
                   }),
          std::min<std::size_t>(count, Clustering().k)};
}

Cloud made_up_cloud(std::size_t count) {
  return {tabulate(count * Cloud::lanes, [](std::size_t at) {
    const std::size_t point = at / Cloud::lanes, axis = at % Cloud::lanes, cluster = bits_at(4, point) % 100;
    const float width = std::exp2(2 * uniform_at(5, cluster) + 2 * uniform_at(6, point) - 7);
    return axis == 3 ? 0 : uniform_at(7, cluster * 3 + axis) + width * bell_at(at);
  })};
}

}  // namespace programs
