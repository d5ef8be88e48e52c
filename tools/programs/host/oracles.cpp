#include "host/oracles.hpp"

#include <array>
#include <cmath>
#include <mutex>
#include <numeric>
#include <span>
#include <unordered_map>

#include "host/parallel.hpp"

namespace programs {
namespace {

std::size_t as_index(int number) { return static_cast<std::size_t>(number); }

bool are_close(const std::vector<float>& one, const std::vector<float>& other) {
  float largest = 0;
  for (const float value : one) largest = std::max(largest, std::abs(value));
  return std::ranges::equal(one, other, [&](float a, float b) { return std::abs(a - b) <= 1e-3F * largest; });
}

template <class T>
double row_product(const SparseMatrix& a, std::size_t row, const std::vector<T>& x) {
  double total = 0;
  for (std::size_t k = as_index(a.starts[row]); k < as_index(a.starts[row + 1]); ++k)
    total += double{a.entries[k]} * x[as_index(a.columns[k])];
  return total;
}

template <class Term>
double sum_of(std::size_t count, const Term& term) {
  std::mutex mutex;
  double total = 0;
  in_parts(count, [&](std::size_t begin, std::size_t end) {
    double part = 0;
    for (std::size_t i = begin; i < end; ++i) part += term(i);
    const std::lock_guard lock(mutex);
    total += part;
  });
  return total;
}

std::size_t nearest_centre(const float* point, const std::vector<float>& centres) {
  constexpr std::size_t dimensions = Clustering::dimensions;
  std::pair<float, std::size_t> best{INFINITY, 0};
  for (std::size_t c = 0; c < centres.size() / dimensions; ++c) {
    float distance = 0;
    for (std::size_t d = 0; d < dimensions; ++d)
      distance += (point[d] - centres[c * dimensions + d]) * (point[d] - centres[c * dimensions + d]);
    if (distance < best.first) best = {distance, c};
  }
  return best.second;
}

/// From the top down, with no codes: a box's points are dealt to its children.
class HostOctree {
 public:
  explicit HostOctree(const Cloud& cloud) : cells_(cloud.points.size() / Cloud::lanes) {
    std::array<float, 3> low{INFINITY, INFINITY, INFINITY};
    float size = 1e-30F;
    const auto for_each_coordinate = [&](const auto& visit) {
      for (std::size_t i = 0; i < cells_.size(); ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) visit(i, axis, cloud.points[i * Cloud::lanes + axis]);
      }
    };
    for_each_coordinate([&](std::size_t, std::size_t axis, float at) { low[axis] = std::min(low[axis], at); });
    for_each_coordinate([&](std::size_t, std::size_t axis, float at) { size = std::max(size, at - low[axis]); });
    for_each_coordinate([&](std::size_t i, std::size_t axis, float at) {
      cells_[i].at[axis] = static_cast<int>(std::ldexp(at - low[axis], 20 - std::ilogb(size)));
      cells_[i].id = static_cast<int>(i);
    });
    if (!cells_.empty()) add(cells_, 1 << 21, /*is_box=*/true);
  }

  Cloud::Answer answer() const {
    Cloud::Answer answer{tabulate(cells_.size(), [&](std::size_t i) { return cells_[i].id; }), boxes_, {0}, {}};
    for (const std::vector<int>& near : tabulate(boxes_.size(), [&](std::size_t box) {
           std::vector<int> found;
           if (children_[box].empty()) find_neighbours(box, 0, found);
           return found;
         })) {
      answer.near.insert(answer.near.end(), near.begin(), near.end());
      answer.near_starts.push_back(static_cast<int>(answer.near.size()));
    }
    return answer;
  }

 private:
  struct Cell {
    std::array<int, 3> at;
    int id;
  };

  /// Below a leaf it only goes on to order the points.
  void add(std::span<Cell> cells, int side, bool is_box) {
    const std::size_t box = boxes_.size();
    if (is_box) {
      const auto [x, y, z] = cells[0].at;
      const auto begin = static_cast<int>(cells.data() - cells_.data());
      boxes_.push_back({x & -side, y & -side, z & -side, side, begin, begin + static_cast<int>(cells.size()), 0});
      children_.emplace_back();
    }
    if (side == 1 || cells.size() == 1) return;
    const auto child_of = [half = side / 2](const Cell& cell) {
      return (cell.at[2] & half) * 4 + (cell.at[1] & half) * 2 + (cell.at[0] & half);
    };
    std::ranges::stable_sort(cells, {}, child_of);
    const bool is_split = cells.size() > 32;
    for (auto begin = cells.begin(); begin != cells.end();) {
      const auto end = std::ranges::upper_bound(cells, child_of(*begin), {}, child_of);
      if (is_split) children_[box].push_back(boxes_.size());
      add({begin, end}, side / 2, is_split);
      begin = end;
    }
  }

  void find_neighbours(std::size_t leaf, std::size_t box, std::vector<int>& found) const {
    const Cloud::Box &a = boxes_[leaf], &b = boxes_[box];
    for (const auto axis : {&Cloud::Box::x, &Cloud::Box::y, &Cloud::Box::z}) {
      if (a.*axis > b.*axis + b.side || b.*axis > a.*axis + a.side) return;
    }
    if (children_[box].empty() && box != leaf) found.push_back(static_cast<int>(box));
    for (const std::size_t child : children_[box]) find_neighbours(leaf, child, found);
  }

  std::vector<Cell> cells_;
  std::vector<Cloud::Box> boxes_;
  std::vector<std::vector<std::size_t>> children_;
};

}  // namespace

Search::Answer solve_on_host(const Search& problem) {
  const SparseMatrix& graph = problem.graph;
  std::vector<int> depths(graph.rows(), -1);
  std::vector<std::size_t> reached{as_index(problem.source)};
  depths[reached[0]] = 0;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const std::size_t from = reached[next];
    for (std::size_t k = as_index(graph.starts[from]); k < as_index(graph.starts[from + 1]); ++k) {
      const std::size_t to = as_index(graph.columns[k]);
      if (depths[to] >= 0) continue;
      depths[to] = depths[from] + 1;
      reached.push_back(to);
    }
  }
  return {depths};
}

LinearSystem::Answer solve_on_host(const LinearSystem& problem) {
  const std::size_t n = problem.b.size();
  std::vector<double> x(n), r(problem.b.begin(), problem.b.end()), p = r, q(n);
  double rr = sum_of(n, [&](std::size_t i) { return r[i] * r[i]; });
  const double goal = rr * problem.tolerance * problem.tolerance;
  int iterations = 0;
  for (; iterations % 10 != 0 || (iterations < problem.most_iterations && rr > goal); ++iterations) {
    const double pq = sum_of(n, [&](std::size_t i) { return p[i] * (q[i] = row_product(problem.a, i, p)); });
    const double alpha = pq != 0 ? rr / pq : 0;
    const double next_rr = sum_of(n, [&](std::size_t i) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      return r[i] * r[i];
    });
    in_parts(n, [&, beta = rr > 0 ? next_rr / rr : 0](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) p[i] = r[i] + beta * p[i];
    });
    rr = next_rr;
  }
  return {{x.begin(), x.end()}, iterations};
}

Sales::Answer solve_on_host(const Sales& problem) {
  std::unordered_map<int, std::size_t> city_of;
  for (std::size_t i = 0; i < problem.id.size(); ++i) city_of[problem.id[i]] = as_index(problem.city[i]);
  std::vector<std::int64_t> totals(as_index(problem.cities));
  for (std::size_t i = 0; i < problem.buyer.size(); ++i) {
    if (problem.day[i] < problem.first_day || problem.day[i] >= problem.last_day) continue;
    if (const auto found = city_of.find(problem.buyer[i]); found != city_of.end())
      totals[found->second] += problem.cents[i];
  }
  Sales::Answer answer{std::vector<int>(totals.size()), {}};
  std::iota(answer.cities.begin(), answer.cities.end(), 0);
  std::ranges::stable_sort(answer.cities, std::greater(), [&](int city) { return totals[as_index(city)]; });
  answer.cities.resize(std::min<std::size_t>(totals.size(), 10));
  for (const int city : answer.cities) answer.totals.push_back(totals[as_index(city)]);
  return answer;
}

Clustering::Answer solve_on_host(const Clustering& problem) {
  constexpr std::size_t dimensions = Clustering::dimensions;
  const std::vector<float>& points = problem.points;
  std::vector<float> centres(points.data(), points.data() + problem.k * dimensions);
  for (int iteration = 0; iteration < problem.iterations; ++iteration) {
    const auto labels = tabulate(points.size() / dimensions,
                                 [&](std::size_t i) { return nearest_centre(&points[i * dimensions], centres); });
    std::vector<double> totals(centres.size()), sizes(problem.k);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      ++sizes[labels[i]];
      for (std::size_t d = 0; d < dimensions; ++d) totals[labels[i] * dimensions + d] += points[i * dimensions + d];
    }
    for (std::size_t at = 0; at < centres.size(); ++at) {
      if (sizes[at / dimensions] > 0) centres[at] = static_cast<float>(totals[at] / sizes[at / dimensions]);
    }
  }
  return {centres};
}

Cloud::Answer solve_on_host(const Cloud& problem) { return HostOctree(problem).answer(); }

bool agree(const Search::Answer& one, const Search::Answer& other) { return one.depths == other.depths; }

bool agree(const LinearSystem::Answer& one, const LinearSystem::Answer& other) {
  return std::abs(one.iterations - other.iterations) <= 10 && are_close(one.x, other.x);
}

bool agree(const Sales::Answer& one, const Sales::Answer& other) {
  return one.cities == other.cities && one.totals == other.totals;
}

bool agree(const Clustering::Answer& one, const Clustering::Answer& other) {
  return are_close(one.centres, other.centres);
}

bool agree(const Cloud::Answer& one, const Cloud::Answer& other) {
  return one.order == other.order && one.boxes == other.boxes && one.near_starts == other.near_starts &&
         one.near == other.near;
}

double relative_residual(const LinearSystem& problem, const std::vector<float>& x) {
  const double left =
      sum_of(x.size(), [&](std::size_t i) { return std::pow(problem.b[i] - row_product(problem.a, i, x), 2); });
  return std::sqrt(left / sum_of(x.size(), [&](std::size_t i) { return std::pow(problem.b[i], 2); }));
}

}  // namespace programs
