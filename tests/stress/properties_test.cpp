// Seeded random specs and calls. A failure prints all that is needed to repeat it.
#include <fmt/format.h>

#include "algorithms/sort/sort_support.hpp"
#include "stress/exercises.hpp"
#include "tuning/knobs.hpp"
#include "tuning/trial.hpp"

namespace clsplice::test {
namespace {

struct RandomFixture : DeviceFixture {
  std::mt19937_64 random{2026};

  template <class List>
  const auto& any_of(const List& list) {
    return list[random() % list.size()];
  }

  /// As often short as long, and up to several tiles.
  std::size_t any_length() {
    const std::size_t most = 6 * scan_policy(target, "int", false).tile_size();
    return random() % (random() % 2 == 0 ? most : std::max<std::size_t>(most >> random() % 14, 2));
  }
};

/// On the host every integer is held in 64 bits, extended as its type has it.
struct Operator {
  const char* expression;
  const char* neutral;
  bool is_commutative;
  cl_ulong (*apply)(cl_ulong a, cl_ulong b);
};

constexpr std::array operators{
    Operator{"(T)((ulong)a + (ulong)b)", "0", true, [](cl_ulong a, cl_ulong b) { return a + b; }},
    Operator{"a ^ b", "0", true, [](cl_ulong a, cl_ulong b) { return a ^ b; }},
    Operator{"(ulong)a > (ulong)b ? a : b", "0", true, [](cl_ulong a, cl_ulong b) { return std::max(a, b); }},
    Operator{"a != 0 ? a : b", "0", false, [](cl_ulong a, cl_ulong b) { return a != 0 ? a : b; }},
    Operator{"b != 0 ? b : a", "0", false, [](cl_ulong a, cl_ulong b) { return b != 0 ? b : a; }}};

struct Formula {
  const char* expression;
  cl_ulong (*apply)(cl_ulong x, cl_ulong i);
};

constexpr std::array formulas{
    Formula{"x[i]", [](cl_ulong x, cl_ulong) { return x; }},
    Formula{"(T)((ulong)x[i] * 5 + 3)", [](cl_ulong x, cl_ulong) { return x * 5 + 3; }},
    Formula{"(T)(x[i] ^ i)", [](cl_ulong x, cl_ulong i) { return x ^ i; }},
    Formula{"x[i] & 48 ? (T)0 : x[i]", [](cl_ulong x, cl_ulong) { return (x & 48) != 0 ? 0 : x; }}};

template <class T>
struct Property : RandomFixture {
  const Operator* join = nullptr;
  const Formula* formula = nullptr;
  const TypeAliases types{{"T", dtype_of<T>()}};

  // The memory of one call, and the views of it.
  std::vector<T> memory;
  Array whole, x, y;
  std::size_t y_at = 0;
  std::vector<T> inputs, values;

  static cl_ulong wide(T value) { return static_cast<cl_ulong>(value); }  // NOLINT(bugprone-signed-char-misuse)
  T joined(T a, T b) const { return static_cast<T>(join->apply(wide(a), wide(b))); }

  /// The views are the same, apart, or if allowed overlap in part.
  void lay_out(bool may_overlap_in_part) {
    const std::size_t n = any_length();
    const std::size_t x_at = random() % 2 == 0 ? 32 : random() % 40;
    const std::array starts{x_at, x_at + n + random() % 3, (n + 103) / 64 * 64, random() % (n + 40)};
    y_at = starts.at(random() % (may_overlap_in_part ? 4 : 3));
    memory = random_keys<T>(2 * n + 128, static_cast<unsigned>(random()));
    whole = to_device(queue, memory);
    x = whole.slice(x_at, x_at + n);
    y = whole.slice(y_at, y_at + n);
    inputs.assign(&memory[x_at], &memory[x_at + n]);
    values.clear();
    for (std::size_t i = 0; i < n; ++i) values.push_back(static_cast<T>(formula->apply(wide(inputs[i]), i)));
  }

  template <class Check>
  void for_each_call(bool may_overlap_in_part, Check check) {
    for (int call = 0; call < 8; ++call) {
      lay_out(may_overlap_in_part);
      INFO(x.size(), " elements at ", x.offset(), " and ", y.offset());
      check();
      CHECK_SAME(whole, memory);
    }
  }

  void check_map() {
    const ElementwiseKernel map(context, {.arguments = "const T* x, T* y",
                                          .operation = std::string("y[i] = ") + formula->expression,
                                          .type_aliases = types});
    for_each_call(false, [&] {
      map(x, y);
      std::ranges::copy(values, &memory[y_at]);
    });
  }

  void check_reduction() {
    while (!join->is_commutative) join = &any_of(operators);
    const ReductionKernel fold(context, {.arguments = "const T* x",
                                         .dtype = "T",
                                         .map_expr = formula->expression,
                                         .reduce_expr = join->expression,
                                         .neutral = join->neutral,
                                         .type_aliases = types});
    for_each_call(true, [&] {
      fold({.out = whole.slice(y_at, y_at + 1)}, x);
      memory[y_at] = std::accumulate(values.begin(), values.end(), T{0}, [&](T a, T b) { return joined(a, b); });
    });
  }

  void check_scan() {
    const bool is_segmented = random() % 2 == 0;
    const bool is_inclusive = random() % 2 == 0;
    INFO("segmented ", is_segmented, ", inclusive ", is_inclusive);
    const GenericScanKernel scan(context, {.arguments = "const T* x, T* y",
                                           .dtype = "T",
                                           .input_expr = formula->expression,
                                           .scan_expr = fmt::format("across_seg_boundary ? b : ({})", join->expression),
                                           .neutral = join->neutral,
                                           .output_statement = is_inclusive ? "y[i] = item" : "y[i] = prev_item",
                                           .is_segment_start_expr = is_segmented ? "(x[i] & 127) == 5" : "",
                                           .type_aliases = types});
    for_each_call(true, [&] {
      scan(x, y);
      T item = 0;
      for (std::size_t i = 0; i < values.size(); ++i) {
        const T previous = is_segmented && (inputs[i] & 127) == 5 ? 0 : item;
        item = joined(previous, values[i]);
        memory[y_at + i] = is_inclusive ? item : previous;
      }
    });
  }

  void check_selection() {
    const std::string predicate = fmt::format("({}) & 1", formula->expression);
    for_each_call(true, [&] {
      const Selected selected =
          copy_if(x, predicate, {.extra_args = {{"x", x}}, .preamble = "typedef " + dtype_of<T>().name() + " T;"});
      std::vector<T> kept;
      for (std::size_t i = 0; i < values.size(); ++i) {
        if ((values[i] & 1) != 0) kept.push_back(inputs[i]);
      }
      CHECK_SAME(selected.out.slice(0, selected.count.template item<int>()), kept);
    });
  }

  void check_sort() {
    const bool descending = random() % 2 == 0;
    const RadixSort by_key(context, {.arguments = "const T* x, const T* y",
                                     .key_expr = formula->expression,
                                     .sort_arg_names = {"y"},
                                     .key_dtype = "T",
                                     .descending = descending,
                                     .type_aliases = types});
    for_each_call(true, [&] {
      const std::vector<T> payloads(&memory[y_at], &memory[y_at + values.size()]);
      CHECK_SAME(by_key(x, y).sorted.at(0), permuted(payloads, stable_order(values, descending)));
    });
  }

  static void check_spec(unsigned seed) {
    Property property;
    property.random.seed(seed);
    property.join = &property.any_of(operators);
    property.formula = &property.any_of(formulas);
    INFO("seed ", seed, ": ", dtype_of<T>().name(), ", ", std::string(property.formula->expression));
    constexpr std::array checks{&Property::check_scan, &Property::check_map, &Property::check_reduction,
                                &Property::check_selection, &Property::check_sort};
    (property.*checks.at(seed % checks.size()))();
  }
};

}  // namespace

TEST_SUITE_BEGIN("properties");

TEST_CASE("random specs match the host, at random lengths and on overlapping views") {
  constexpr std::array types{Property<cl_char>::check_spec, Property<cl_ushort>::check_spec,
                             Property<cl_int>::check_spec, Property<cl_ulong>::check_spec};
  for (unsigned seed = 0; seed < (is_long_run() ? 60U : 3U); ++seed) types.at(seed % types.size())(seed);
}

TEST_CASE_FIXTURE(RandomFixture, "the fast scan agrees with the debug scan, however a snippet hides what it touches") {
  constexpr std::array inputs{"x[i]",
                              "*(x + N - 1 - i)",
                              "(N - 1 - i)[x]",
                              "AT(N - 1 - i)",
                              "peek(x, N - 1 - i)",
                              "(x + 1)[i]",
                              "(&x[i])[1]",
                              "((global const char*)x)[4 * (N - 1 - i)]",
                              "x[i > 0 ? i - 1 : 0]",
                              "GLUE(x, )[N - 1 - i]",
                              "x[x[i] & 0]",
                              "vload2(0, x + i).y",
                              "x<:N - 1 - i:>",
                              "z[i] = x[i] + 1",
                              "(x += 1, x[i])",
                              "SECOND(x[i], x[0])",
                              "(i % 2 ? x : y)[i]",
                              "x[N - 1 - (i)] /* x[i] */"};
  constexpr std::array outputs{"y[i + 1] = item",
                               "y[i] = item",
                               "*(y + N - 1 - i) = item",
                               "i = N - 1 - i; y[i] = item",
                               "y += 1; y[i] = prev_item",
                               "PUT(N - 1 - i, item)",
                               "poke(y, i + 1, item)",
                               "((global int*)x)[i + 1] = item",
                               "long j = N - 1 - i; { long i = j; y[i] = item; }",
                               "atomic_xchg(y + i + 1, item)",
                               "global int* p = y; p[i + 1] = item",
                               "y[++i] = item",
                               "y[i] = item + z[N - 1 - i]",
                               "(y)[i + 1] = item - last_item",
                               "SET(y[N - 1 - i], item)",
                               "long* at = &i; *at += 1; y[i] = item"};
  std::vector<std::pair<std::string, std::string>> pairs{{"AT(N - 1 - i)", "y[i] = item"}, {"x[i]", "y[++i] = item"}};
  if (is_long_run()) {  // Each against a plain one, which alone would not cause staging; then some against each other.
    for (const char* input : inputs) pairs.emplace_back(input, "y[i] = item");
    for (const char* output : outputs) pairs.emplace_back("x[i]", output);
    for (int more = 0; more < 8; ++more) pairs.emplace_back(any_of(inputs), any_of(outputs));
  }
  for (const auto& pair : pairs) {
    INFO(pair.first, "  ->  ", pair.second);
    const ScanSpec spec{.arguments = "const int* x, int* y, int* z",
                        .dtype = "int",
                        .input_expr = pair.first,
                        .scan_expr = "a + b",
                        .neutral = "0",
                        .output_statement = pair.second,
                        .preamble = R"(#define AT(k) x[k]
                       #define PUT(k, v) y[k] = v
                       #define SET(place, v) place = v
                       #define GLUE(p, q) p##q
                       #define SECOND(p, q) q
                       int peek(global const int* p, long k) { return p[k]; }
                       void poke(global int* p, long k, int v) { p[k] = v; })"};
    const std::array<GenericScanKernel, 2> scans{GenericScanKernel(context, spec),
                                                 GenericDebugScanKernel(context, spec)};
    const std::size_t n = 4 * scan_policy(target, "int", false).tile_size() + random() % 100;
    const Ints before = random_values(2 * n + 4, 1, -9, 9);
    for (const std::size_t y_at : {std::size_t{1}, std::size_t{0}, std::size_t{2}, n / 2, n + 2}) {
      CAPTURE(y_at);
      const auto after = [&](const GenericScanKernel& scan) {
        const Array whole = ints(before);
        scan({.size = n}, whole.slice(1, n + 2), whole.slice(y_at, y_at + n + 1), zeros<int>(queue, n));
        return whole.to_vector<int>();
      };
      CHECK_SAME(after(scans[0]), after(scans[1]));
    }
  }
}

TEST_CASE_FIXTURE(FreshContextFixture,
                  "random policies that a tuning file may hold give right results" * doctest::skip(!is_long_run())) {
  const std::shared_ptr<detail::ContextState> state = detail::ContextState::of(context());
  const detail::Target target = state->target_for(device());
  const detail::Samples samples(*state, detail::inspect_queue(queue()), 1 << 22);
  std::mt19937 random(1);
  for (const detail::TunedRow& row : detail::tuned_rows()) {
    const detail::Knobs knobs = row.kernel->knobs(target);
    if (knobs.empty()) continue;
    detail::Policy policy = policy_in_use(target, row);
    for (const detail::Knob& knob : knobs) policy.*knob.field = knob.values[random() % knob.values.size()];
    INFO(std::string(row.name()), ", ", row.size, " bytes: ", to_string(policy, knobs));
    CHECK(detail::Trial(samples, target, row, policy).check() == "");
  }
}

TEST_CASE_FIXTURE(FreshContextFixture,
                  "a segmented scan is right with enough items for a compiler to pack their flags") {
  const std::shared_ptr<detail::ContextState> state = detail::ContextState::of(context());
  const detail::Target target = state->target_for(device());
  const detail::Samples samples(*state, detail::inspect_queue(queue()), 1 << 16);
  for (const detail::TunedRow& row : detail::tuned_rows()) {
    if (row.name() != "segmented_scan" || row.size != 4 || target.strategy == Strategy::cpu) continue;
    detail::Policy policy = policy_in_use(target, row);
    for (const std::size_t items : {9u, 31u}) {
      CAPTURE(items);
      policy.items = items;
      CHECK(detail::Trial(samples, target, row, policy).check() == "");
    }
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "results keep their bits when early tiles finish last") {
  // Every so often an index dawdles, the earlier the longer.
  const std::string dawdling =
      "long dawdle(long i, long n) { volatile long turns = i % 4099 ? 0 : (n - i) * 400000 / n; while (turns > 0) "
      "--turns; return turns; }";
  const GenericScanKernel scan(context, {.arguments = "const float* x, float* y, int slow",
                                         .dtype = "float",
                                         .input_expr = "x[i] + (slow ? dawdle(i, N) : 0)",
                                         .scan_expr = "a + b",
                                         .neutral = "0",
                                         .output_statement = "y[i] = item",
                                         .preamble = dawdling});
  const std::vector<float> values = random_values(200'000, 1, 0.0F, 1.0F);
  const Array x = to_device(queue, values);
  const Array quick = empty<float>(queue, values.size());
  const Array slow = empty<float>(queue, values.size());
  scan(x, quick, 0);
  scan(x, slow, 1);
  CHECK_SAME(slow, quick.to_vector<float>());
  CHECK(slow.to_vector<float>().back() == doctest::Approx(std::reduce(values.begin(), values.end(), 0.0)));

  std::vector<float> small;
  std::ranges::copy_if(values, std::back_inserter(small), [](float value) { return value < 0.5F; });
  const Selected selected = copy_if(x, "ary[i] + dawdle(i, N) < 0.5f", {.preamble = dawdling});
  CHECK_SAME(selected.out.slice(0, selected.count.item<int>()), small);
}

TEST_SUITE_END();
}  // namespace clsplice::test
