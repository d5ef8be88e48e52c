// What the tests of calls by segments share: layouts, and their places by a plain loop.
#pragma once

#include "algorithms/scan/scan_support.hpp"
#include "algorithms/segments/policy.hpp"

namespace clsplice::test {

using Offsets = std::vector<cl_long>;

/// Segments, with their bounds as the host knows them.
struct Layout {
  std::string name;
  Segments segments;
  Offsets begins, ends;
  bool overlaps = false;

  /// Calls `visit(segment, j, i)` in order, with the segments cut to `length`.
  template <class Visit>
  void for_each_place(std::size_t length, Visit visit) const {
    for (std::size_t segment = 0; segment < begins.size(); ++segment) {
      const cl_long begin = std::max<cl_long>(begins[segment], 0);
      for (cl_long i = begin; i < std::min(ends[segment], static_cast<cl_long>(length)); ++i)
        visit(segment, static_cast<std::size_t>(i - begin), static_cast<std::size_t>(i));
    }
  }
};

inline Offsets starts_of(const Offsets& sizes, cl_long first = 0) {
  Offsets starts{first};
  for (const cl_long size : sizes) starts.push_back(starts.back() + size);
  return starts;
}

/// Mostly short, with some empty and a few long.
inline Offsets skewed_sizes(std::size_t count, unsigned seed, cl_long longest) {
  Offsets sizes;
  for (const double draw : random_values(count, seed, 0.0, 1.0))
    sizes.push_back(std::min(static_cast<cl_long>(0.7 / (draw * std::sqrt(draw) + 1e-9)), longest));
  return sizes;
}

struct SegmentsFixture : ScanFixture {
  detail::Policy policy = walk_policy(target, sizeof(int), sizeof(int));
  cl_long tile = static_cast<cl_long>(policy.tile_size());
  cl_long window = static_cast<cl_long>(policy.window * policy.group_size);
  cl_long shares = static_cast<cl_long>(target.strategy == Strategy::cpu ? 8 : most_groups(policy, target));
  /// On a GPU more than a tile for each share, and where it is quick, more than a window holds.
  std::size_t length = static_cast<std::size_t>(shares * tile * (tile < 1000 ? 11 : 1) + 2 * tile + 3);

  template <class T>
  Array bounds(const Offsets& numbers) const {
    return offset_view(std::vector<T>(numbers.begin(), numbers.end()));
  }

  template <class T = int>
  Layout from_starts(const std::string& name, const Offsets& starts, bool overlaps = false) const {
    return {name, Segments::from_starts(bounds<T>(starts)), Offsets(starts.begin(), starts.end() - 1),
            Offsets(starts.begin() + 1, starts.end()), overlaps};
  }

  static Layout uniform(cl_long count, cl_long size) {
    Layout layout{std::to_string(count) + " of " + std::to_string(size), Segments::uniform(count, size), {}, {}};
    for (cl_long segment = 0; segment < count; ++segment) {
      layout.begins.push_back(segment * size);
      layout.ends.push_back((segment + 1) * size);
    }
    return layout;
  }

  template <class T = int>
  Layout taken(const std::string& name, const Layout& whole, const Offsets& picks, bool overlaps = false) const {
    Layout layout{name, whole.segments.take(bounds<T>(picks)), {}, {}, overlaps};
    for (const cl_long pick : picks) {
      const auto at = static_cast<std::size_t>(pick);
      layout.begins.push_back(at < whole.begins.size() ? whole.begins[at] : 0);
      layout.ends.push_back(at < whole.begins.size() ? whole.ends[at] : 0);
    }
    return layout;
  }

  /// For arrays of `length`.
  std::vector<Layout> layouts() const {
    const auto all = static_cast<cl_long>(length);
    Offsets around;
    for (const cl_long size :
         {cl_long{1}, static_cast<cl_long>(policy.items), window, tile / 2, tile, 2 * tile, 3 * tile})
      around.insert(around.end(), {size - 1, size, size + 1, size});
    Offsets lone(static_cast<std::size_t>(3 * window + 5));
    lone[static_cast<std::size_t>(window)] = all - 7;
    const Offsets skewed = skewed_sizes(length / 40, 1, all / 5);
    std::vector<Layout> made{
        from_starts("no segments", {5}),
        from_starts("one element", {0, 1}),
        from_starts("all empty", Offsets(static_cast<std::size_t>(tile + 2), 9)),
        from_starts("empty at both ends", {0, 0, 0, 4, 9, 9, 9}),
        from_starts("around the boundaries", starts_of(around)),
        from_starts<cl_long>("one huge among empty ones", starts_of(lone, 3)),
        from_starts<cl_uint>("skewed", starts_of(skewed)),
        from_starts("single elements", starts_of(Offsets(static_cast<std::size_t>(3 * tile + 1), 1))),
        from_starts<cl_long>("out of range", {-all, -1, 3, all - 2, all + 9, INT64_MAX}),
        from_starts<cl_uchar>("out of order", {100, 200, 0, 50, 40}),
        from_starts("overlapping", {0, all, 5, all / 2, -1, 70}, /*overlaps=*/true),
        uniform(0, 5),
        uniform(tile + 1, 0),
        uniform(all / 8, 8),
        uniform(all / 7 + 30, 7),
        uniform(all / tile, tile),
        uniform(4, all / 3)};

    Layout gaps{"gaps, backwards", {}, {}, {}};
    const Offsets starts = starts_of(skewed);
    for (std::size_t segment = skewed.size(); segment-- > 0;) {
      gaps.begins.push_back(starts[segment] + 1);
      gaps.ends.push_back(starts[segment + 1] - static_cast<cl_long>(segment % 2));
    }
    gaps.segments = Segments::from_bounds(bounds<int>(gaps.begins), bounds<cl_long>(gaps.ends));
    made.push_back(gaps);
    Offsets picks;
    for (cl_long pick = std::ssize(skewed) + 2; pick > -3; pick -= 2) picks.push_back(pick);
    made.push_back(taken("taken", from_starts("", starts), picks));
    made.push_back(taken<cl_long>("taken from uniform ones", uniform(5, tile + 1), {4, INT64_MAX, 0, 5, 2}));
    made.push_back(from_starts("from sizes", starts_of(around)));
    made.back().segments = Segments::from_sizes(bounds<int>(around));
    return made;
  }

  /// Each with all its axes: of length 0 and 1, with few lines and many, and with rows for several levels of blocks.
  static std::vector<std::vector<std::size_t>> shapes() {
    return {{7}, {0, 3}, {1, 1}, {5, 1, 3}, {3, 70, 2, 5}, {67, 1031}, {70'001, 3}, {2, 2049, 33}};
  }

  /// Calls `visit(segment, j, i)` in order of `i`, and returns the number of segments.
  template <class Visit>
  static std::size_t for_each_place(const std::vector<std::size_t>& shape, std::size_t axis, Visit visit) {
    std::size_t outer = 1;
    std::size_t inner = 1;
    for (std::size_t other = 0; other < shape.size(); ++other)
      (other < axis ? outer : inner) *= other == axis ? 1 : shape[other];
    for (std::size_t i = 0; i < outer * shape[axis] * inner; ++i)
      visit(i / inner / shape[axis] * inner + i % inner, i / inner % shape[axis], i);
    return outer * inner;
  }

  static std::size_t size_of(const std::vector<std::size_t>& shape) {
    return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
  }
};

}  // namespace clsplice::test
