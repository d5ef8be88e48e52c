#include "stress/steps.hpp"

#include "algorithms/exact/exact_support.hpp"
#include "algorithms/histogram/histogram_support.hpp"
#include "algorithms/merge/merge_support.hpp"
#include "algorithms/runs/runs_support.hpp"
#include "algorithms/segmented_sort/segmented_sort_support.hpp"

namespace clsplice::test {
namespace {

using Arrays = std::vector<Array>;
using Expected = std::vector<Ints>;

constexpr std::size_t step_k = 2;
constexpr int step_bins = 30;
constexpr std::size_t step_pairs = 999;

Segments segments_in(const DeviceInputs& in) { return Segments::from_starts(in.starts); }
Lines segments_in(const HostInputs& in) { return lines_from(in.starts, in.x.size()); }
Lines lines_of_grid(const HostInputs& in) { return lines_along(in.shape[0], in.shape[1], in.shape[2]); }

/// `value_at(i)` for each index below `n`.
template <class ValueAt>
Ints tabulated(std::size_t n, ValueAt value_at) {
  Ints values(n);
  for (std::size_t i = 0; i < n; ++i) values[i] = static_cast<int>(value_at(i));
  return values;
}

/// What `fold` makes of each line's values.
template <class Fold>
Ints folded_lines(const Ints& values, const Lines& lines, Fold fold) {
  return tabulated(lines.size(), [&](std::size_t line) { return fold(permuted(values, lines[line])); });
}

/// Zeros, but in each line what `change` makes of its number and its values.
template <class Change>
Ints changed_lines(const Ints& values, const Lines& lines, Change change) {
  Ints result(values.size());
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const Ints changed = change(static_cast<int>(line), permuted(values, lines[line]));
    for (std::size_t j = 0; j < changed.size(); ++j) result[static_cast<std::size_t>(lines[line][j])] = changed[j];
  }
  return result;
}

int total_of(const Ints& values) { return std::reduce(values.begin(), values.end()); }

/// `segments` or `axis` is null.
Arrays divided_on_device(const Array& x, const Array& scalar, const Segments& segments, std::optional<int> axis) {
  const Array mapped = zeros_like(x);
  ElementwiseKernel(context_of(x.queue()),
                    {.arguments = "const int* x, int by, int* y", .operation = "y[i] = x[i] + by * segment + j"})(
      {.segments = segments, .axis = axis}, x, scalar, mapped);
  const ShortcutCall call{.segments = segments, .axis = axis};
  return {mapped, sum(x, call).value, cumsum(x, call).value, argmax(x, {.segments = segments, .axis = axis}).index};
}

Expected divided_on_host(const Ints& x, int scalar, const Lines& lines) {
  const auto mapped = [&](int line, const Ints& own) {
    return tabulated(own.size(), [&](std::size_t j) { return own[j] + scalar * line + static_cast<int>(j); });
  };
  const auto place_of_most = [](const Ints& own) {
    return own.empty() ? -1 : std::ranges::max_element(own) - own.begin();
  };
  return {changed_lines(x, lines, mapped), folded_lines(x, lines, total_of),
          changed_lines(x, lines, [](int, const Ints& own) { return running_sums(own); }),
          folded_lines(x, lines, place_of_most)};
}

/// In rows, which are 0 past a line's end; or with a `step`, along an axis.
Ints best_places(const Ints& keys, const Lines& lines, std::size_t k, std::size_t step = 1) {
  Ints places(lines.size() * k);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const Ints order = stable_order(permuted(keys, lines[line]), /*descending=*/true);
    for (std::size_t rank = 0; rank < std::min(k, order.size()); ++rank)
      places[(line / step * k + rank) * step + line % step] = order[rank];
  }
  return places;
}

int bits_of_exact_sum(const Ints& values) {
  return std::bit_cast<int>(exact_total<float>(std::vector<float>(values.begin(), values.end()))[0]);
}

template <class Test>
Ints kept_where(const Ints& values, Test is_kept) {
  Ints indices = counting(values.size());
  std::erase_if(indices, [&](int i) { return !is_kept(static_cast<std::size_t>(i)); });
  return permuted(values, indices);
}

constexpr std::array step_table{
    Step{"whole arrays",
         [](const DeviceInputs& in) -> Arrays {
           const Array kept = copy_if(in.x, "ary[i] > *least", {.extra_args = {{"least", in.scalar}}}).kept();
           return {cumsum(sort(kept).sorted).value, sum(kept).value, top_k(in.keys, step_k).indices};
         },
         [](const HostInputs& in) -> Expected {
           const Ints kept = kept_where(in.x, [&](std::size_t i) { return in.x[i] > in.scalar[0]; });
           Ints best = stable_order(in.keys, /*descending=*/true);
           best.resize(std::min(step_k, best.size()));
           return {running_sums(stably_sorted(kept)), {total_of(kept)}, best};
         }},
    Step{"segments", [](const DeviceInputs& in) { return divided_on_device(in.x, in.scalar, segments_in(in), {}); },
         [](const HostInputs& in) { return divided_on_host(in.x, in.scalar[0], segments_in(in)); }},
    Step{"axes", [](const DeviceInputs& in) { return divided_on_device(in.grid, in.scalar, {}, 1); },
         [](const HostInputs& in) { return divided_on_host(in.grid, in.scalar[0], lines_of_grid(in)); }},
    Step{"sizes of segments",
         [](const DeviceInputs& in) -> Arrays {
           const Segments made = Segments::from_sizes(in.y);
           return {made.starts(), made.sizes(), made.total()};
         },
         [](const HostInputs& in) -> Expected {
           const Ints sizes = tabulated(in.y.size(), [&](std::size_t i) { return std::max(in.y[i], 0); });
           return {running_sums(concatenated({0}, sizes)), sizes, {total_of(sizes)}};
         }},
    Step{"sorts by segments",
         [](const DeviceInputs& in) -> Arrays {
           const SortCall call{.segments = segments_in(in)};
           return {sort(in.keys, call).sorted, argsort(in.x, call).indices};
         },
         [](const HostInputs& in) -> Expected {
           return {permuted(in.keys, order_by_lines(in.keys, segments_in(in))), order_by_lines(in.x, segments_in(in))};
         }},
    Step{"top-k by segments",
         [](const DeviceInputs& in) -> Arrays {
           const Array places = zeros<int>(in.x.queue(), segments_in(in).capacity() * std::min(step_k, in.capacity));
           BatchedTopK(context_of(in.x.queue()), {.key_dtype = "int", .k = step_k})(
               in.keys, {.out_indices = places, .segments = segments_in(in)});
           return {places};
         },
         [](const HostInputs& in) -> Expected {
           return {best_places(in.keys, segments_in(in), std::min(step_k, in.capacity))};
         }},
    Step{"order along an axis",
         [](const DeviceInputs& in) -> Arrays {
           return {argsort(in.grid, {.axis = 1}).indices, top_k(in.grid, step_k, {.axis = 1}).indices};
         },
         [](const HostInputs& in) -> Expected {
           return {order_by_lines(in.grid, lines_of_grid(in), /*descending=*/false, /*counts_within=*/true),
                   best_places(in.grid, lines_of_grid(in), step_k, in.shape[2])};
         }},
    Step{"runs",
         [](const DeviceInputs& in) -> Arrays {
           const Runs runs = find_runs(in.a);
           return {runs.keys, sum(in.x, {.segments = runs.groups}).value,
                   reduce_by_key(in.a, in.y, "a + b", "0").values};
         },
         [](const HostInputs& in) -> Expected {
           const Ints starts = run_starts(in.a);
           return {firsts_of_runs(starts, in.a), folded_runs(starts, in.x, std::plus()),
                   folded_runs(starts, in.y, std::plus())};
         }},
    Step{"histograms",
         [](const DeviceInputs& in) -> Arrays {
           const HistogramKernel shifted(
               context_of(in.x.queue()),
               {.arguments = "const int* x, int by", .dtype = "int", .bin_expr = "x[i] + by"});
           return {bincount(in.indices, in.x.capacity() + 1, {.weights = in.y}).value,
                   histogram(in.x + in.scalar, step_bins, 0, step_bins, {.dtype = "int"}).value,
                   shifted({.bins = step_bins}, in.x, in.scalar).value};
         },
         [](const HostInputs& in) -> Expected {
           const Ints ids = tabulated(in.x.size(), [&](std::size_t i) { return in.x[i] + in.scalar[0]; });
           const Ints counts = sums_by_bin(ids, step_bins, Ints(ids.size(), 1));
           return {sums_by_bin(in.indices, in.capacity + 1, in.y), counts, counts};
         }},
    Step{"lexsort",
         [](const DeviceInputs& in) -> Arrays {
           return {lexsort({in.y, in.x}).indices, lexsort({in.y, in.x}, {.segments = segments_in(in)}).indices};
         },
         [](const HostInputs& in) -> Expected {
           const Ints joined = tabulated(in.x.size(), [&](std::size_t i) { return 1000 * in.y[i] + in.x[i]; });
           return {stable_order(joined), order_by_lines(joined, segments_in(in))};
         }},
    Step{"merge sort",
         [](const DeviceInputs& in) -> Arrays {
           const MergeSort by_bits(context_of(in.x.queue()),
                                   {.dtype = "int", .less_expr = "(a ^ flip) < (b ^ flip)", .arguments = "int flip"});
           return {by_bits(in.x, in.scalar).sorted,
                   by_bits({.values = in.keys, .segments = segments_in(in)}, in.x, in.scalar).values};
         },
         [](const HostInputs& in) -> Expected {
           const Ints flipped = tabulated(in.x.size(), [&](std::size_t i) { return in.x[i] ^ in.scalar[0]; });
           return {permuted(in.x, stable_order(flipped)), permuted(in.keys, order_by_lines(flipped, segments_in(in)))};
         }},
    Step{"merges",
         [](const DeviceInputs& in) -> Arrays {
           return {merge(in.a, in.b).merged, merge(in.a, in.b, {.a_values = in.keys, .b_values = in.x}).values};
         },
         [](const HostInputs& in) -> Expected {
           const Ints order = stable_order(concatenated(in.a, in.b));
           return {permuted(concatenated(in.a, in.b), order), permuted(concatenated(in.keys, in.x), order)};
         }},
    Step{"searches",
         [](const DeviceInputs& in) -> Arrays {
           return {lower_bound(in.a, in.x).indices, lower_bound(in.a, in.b, {.needles_sorted = true}).indices};
         },
         [](const HostInputs& in) -> Expected {
           return {bounds_on_host(in.a, in.x, false), bounds_on_host(in.a, in.b, false)};
         }},
    Step{"sets",
         [](const DeviceInputs& in) -> Arrays {
           return {set_intersection(in.a, in.b).kept(), set_symmetric_difference(in.a, in.b).kept()};
         },
         [](const HostInputs& in) -> Expected {
           return {set_on_host(set_intersection, in.a, in.b), set_on_host(set_symmetric_difference, in.a, in.b)};
         }},
    Step{"a join",
         [](const DeviceInputs& in) -> Arrays {
           const Joined pairs = inner_join(in.a, in.b, {.capacity = step_pairs});
           return {pairs.left, pairs.right};
         },
         [](const HostInputs& in) -> Expected {
           const auto pairs = join_on_host(in.a, in.b, step_pairs);
           return {pairs.first, pairs.second};
         }},
    Step{"indexing",
         [](const DeviceInputs& in) -> Arrays {
           const Array target = in.x.copy();
           put(target, in.indices, in.keys);
           return {target, take(in.keys, in.indices)};
         },
         [](const HostInputs& in) -> Expected {
           Ints target = in.x;
           for (std::size_t i = 0; i < target.size(); ++i) {
             if (const auto at = static_cast<std::size_t>(in.indices[i]); at < target.size()) target[at] = in.keys[i];
           }
           return {target, taken_on_host(in.keys, in.indices)};
         }},
    Step{"exact sums",
         [](const DeviceInputs& in) -> Arrays {
           const Expr floats = cast<float>(in.keys);
           return {sum(floats, {.exact = true}).value.view<int>(),
                   sum(floats, {.segments = segments_in(in), .exact = true}).value.view<int>()};
         },
         [](const HostInputs& in) -> Expected {
           return {{bits_of_exact_sum(in.keys)}, folded_lines(in.keys, segments_in(in), bits_of_exact_sum)};
         }},
    Step{"expressions",
         [](const DeviceInputs& in) -> Arrays {
           const Expr mixed = where(in.x > in.y, in.x - in.y, in.y * in.scalar);
           return {evaluate(mixed), sum(mixed).value, cumsum(mixed).value};
         },
         [](const HostInputs& in) -> Expected {
           const Ints mixed = tabulated(in.x.size(), [&](std::size_t i) {
             return in.x[i] > in.y[i] ? in.x[i] - in.y[i] : in.y[i] * in.scalar[0];
           });
           return {mixed, {total_of(mixed)}, running_sums(mixed)};
         }},
    Step{"masks",
         [](const DeviceInputs& in) {
           return compress({in.keys, in.y}, in.x > in.scalar).kept();
         },
         [](const HostInputs& in) -> Expected {
           const auto is_kept = [&](std::size_t i) { return in.x[i] > in.scalar[0]; };
           return {kept_where(in.keys, is_kept), kept_where(in.y, is_kept)};
         }}};

}  // namespace

std::span<const Step> all_steps() { return step_table; }

StepArrays::StepArrays(const cl::CommandQueue& queue, std::size_t capacity, bool is_counted, std::size_t offset) {
  const auto fresh = [&](std::size_t size) { return empty<int>(queue, offset + size).slice(offset, offset + size); };
  const Array count = empty<cl_long>(queue, 1);
  for (Array* array : {&inputs_.x, &inputs_.y, &inputs_.keys, &inputs_.a, &inputs_.b, &inputs_.indices})
    *array = is_counted ? fresh(capacity).first(count) : fresh(capacity);
  inputs_.starts = fresh(capacity / 32 + 3);
  inputs_.scalar = fresh(1);
  const std::size_t inner = std::array<std::size_t, 3>{1, 3, 70}.at(capacity % 3);
  const std::size_t outer = 1 + capacity / 3 % 2;
  inputs_.shape = {outer, capacity / (outer * inner) + step_k, inner};
  inputs_.grid = fresh(SegmentsFixture::size_of(inputs_.shape)).reshape(inputs_.shape);
  inputs_.capacity = capacity;
}

HostInputs StepArrays::load(cl_long count, unsigned seed) const {
  const std::size_t capacity = inputs_.capacity;
  const auto all = static_cast<cl_long>(capacity);
  std::size_t length = capacity;
  if (const Array counter = inputs_.x.count()) {
    length = static_cast<std::size_t>(std::clamp<cl_long>(count, 0, all));
    counter.assign(std::array{all});
  }
  std::mt19937 random(seed);
  const auto next_seed = [&] { return static_cast<unsigned>(random()); };
  const auto drawn = [&](int low, int high) { return random_values(capacity, next_seed(), low, high); };
  const int spread = std::array{40, 400, 1}.at(seed % 3);
  const auto sorted_head = [&] {
    Ints values = drawn(0, seed % 2 == 0 ? spread : static_cast<int>(capacity));
    std::sort(values.data(), values.data() + length);
    return values;
  };
  // What lies past the count would spoil a result that read it.
  const auto loaded = [&](const Array& array, Ints values) {
    array.assign(values);
    values.resize(length);
    return values;
  };
  HostInputs host{.x = loaded(inputs_.x, drawn(-spread, spread)),
                  .y = loaded(inputs_.y, drawn(-9, 9)),
                  .keys = loaded(inputs_.keys, random_keys<int>(capacity, next_seed())),
                  .a = loaded(inputs_.a, sorted_head()),
                  .b = loaded(inputs_.b, sorted_head()),
                  .indices = loaded(inputs_.indices, drawn(-2, static_cast<int>(capacity) + 2)),
                  .scalar = random_values(1, next_seed(), -3, 3),
                  .grid = random_values(inputs_.grid.size(), next_seed(), -spread, spread),
                  .shape = inputs_.shape,
                  .capacity = capacity};
  Offsets sizes = skewed_sizes(inputs_.starts.size() - 1, next_seed(), all / 8);
  sizes[random() % sizes.size()] = all / 2;
  for (const cl_long start : starts_of(sizes, 1)) host.starts.push_back(static_cast<int>(start));
  inputs_.starts.assign(host.starts);
  inputs_.scalar.assign(host.scalar);
  inputs_.grid.assign(host.grid);
  if (const Array counter = inputs_.x.count()) counter.assign(std::array{count});
  return host;
}

std::string comparison_of_all(const std::vector<Array>& results, const std::vector<Ints>& expected) {
  if (results.size() != expected.size()) return std::to_string(results.size()) + " results";
  for (std::size_t which = 0; which < results.size(); ++which) {
    if (const std::string found = comparison(results[which], expected[which]); found != "same")
      return "result " + std::to_string(which) + " is " + found;
  }
  return "same";
}

std::vector<Exercise> graph_exercises() {
  std::vector<Exercise> exercises;
  for (const Step& step : all_steps()) {
    const auto is_right = [&step](const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
      const StepArrays arrays(queue, n, /*is_counted=*/true);
      const CapturedStep captured(step, arrays.inputs());
      return std::ranges::all_of(std::array{n - n / 16, n / 3}, [&](std::size_t count) {
        const HostInputs host = arrays.load(static_cast<cl_long>(count), seed++);
        captured.graph();
        return comparison_of_all(captured.results, step.on_host(host)) == "same";
      });
    };
    exercises.push_back({std::string("graph of ") + step.name, is_right});
  }
  return exercises;
}

}  // namespace clsplice::test
