#include "algorithms/histogram/histogram.hpp"

#include <bit>

#include "algorithms/histogram/policy.hpp"
#include "core/check.hpp"
#include "core/text.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice {
namespace detail {
namespace {

/// The kernels number them in 32 bits, signed too, with room to round that up as a float.
constexpr std::size_t most_cells = std::size_t{1} << 30;

/// Halves are summed as floats, so that every device takes them.
SpecText histogram_text(const HistogramSpec& spec) {
  const auto alias = spec.type_aliases.find(spec.dtype.name());
  const DType& dtype = alias != spec.type_aliases.end() ? alias->second : spec.dtype;
  const bool is_half = dtype.kind() == Kind::floating && holds_floats_of(dtype, sizeof(cl_half));
  SpecText text = spec_text(spec, is_half ? builtin_type(Kind::floating, sizeof(cl_float), dtype.lanes()) : spec.dtype,
                            {{"bin_expr", spec.bin_expr}, {"weight_expr", spec.weight_expr}});
  text.other_types = {{"dtype", spec.dtype, /*is_only_stored=*/true}};
  return text;
}

/// Integers are summed without a sign, so that they may wrap.
DType lane_of_weights(const UserCode& code) {
  const DType& dtype = code.dtype;
  if (dtype.kind() == Kind::complex) return builtin_type(Kind::floating, dtype.size() / 2, 1);
  const std::size_t size = dtype.size() / std::bit_ceil(dtype.lanes());
  if (dtype.kind() == Kind::signed_integer || dtype.kind() == Kind::unsigned_integer) return word_type(size);
  if (dtype.kind() != Kind::floating || size < sizeof(cl_float))
    refuse("{}: cannot sum weights of type {}; they are numbers, or vectors of numbers", code.name, dtype.name());
  return builtin_type(Kind::floating, size, 1);
}

Effects histogram_effects(const UserCode& code) {
  Effects effects = effects_of(code, code.snippet("bin_expr").text, {"i"});
  return effects |= effects_of(code, code.snippet("weight_expr").text, {"i"});
}

std::size_t offset_in_words(const Array& array) { return view_of(array).offset_bytes() / sizeof(cl_uint); }

/// For the kernels that go by CLS_FOR_OWN_SHARE.
std::size_t groups_for_bins(const Launcher& launch, std::size_t bins) {
  constexpr std::size_t least_on_cpu = 2048;
  if (launch.program().target.strategy != Strategy::cpu) return ceil_div(bins, launch.policy().group_size);
  return std::min(ceil_div(bins, least_on_cpu), launch.device().compute_units);
}

}  // namespace

Histogram::Histogram(ContextState& state, const SampledSpec& spec)
    : kernels_(state, histogram_text(spec), spec.devices),
      lane_(lane_of_weights(code())),
      effects_(histogram_effects(code())),
      streams_(code(), effects_),
      loops_(code().may_loop_in("bin_expr") || code().may_loop_in("weight_expr")) {
  if (spec.sample_dtype.kind() != Kind::none) sample_.emplace(spec.sample_dtype, code().name);
  kernels_.build(std::bind_front(&Histogram::make_recipe, this));
}

const DType& Histogram::cpu_sum_type(const DeviceFacts& device) const {
  return sums_floats() && device.has_double ? dtype_of<cl_double>() : lane_;
}

Recipe Histogram::make_recipe(const Target& target) const {
  const std::string sample = sample_ ? word_type(sample_->dtype().size()) : "long";
  const bool only_counts = trimmed(code().snippet("weight_expr").text) == "1" && words_of_total() == 1;
  Recipe recipe{.hooks = {Hook{sample, "cls_sample_at", {{"long", "i"}}}.evaluate("return", code().snippet("bin_expr")),
                          expression_hook("cls_weight_at", {{"long", "i"}}, code().snippet("weight_expr"))},
                .parameters = {{"long", "cls_bins"}, {"long", "cls_start"}},
                .runs_if_empty = true};
  const std::size_t sample_size = std::max(sample_ ? sample_->dtype().size() : 0, sizeof(cl_uint));
  Policy policy = histogram_policy(target, sample_size + (only_counts ? 0 : code().dtype.size()));

  recipe.set_policy(target, policy);
  recipe.define("CLS_SAMPLE", sample);
  recipe.define("CLS_HAS_EDGES", sample_.has_value());
  recipe.define("CLS_LANE", lane_.name());
  recipe.define("CLS_LANES", lanes());
  recipe.define("CLS_LIVE_LANES", code().dtype.lanes() == 3 ? 3 : lanes());
  recipe.define("CLS_SUMS_FLOATS", sums_floats());
  recipe.define("CLS_GIVES_HALVES", result_type().size() < code().dtype.size());
  if (sample_) add_edges(recipe, target, *sample_);
  if (target.strategy == Strategy::cpu) {
    streams_.add_to(recipe);
    recipe.define("CLS_SUM", cpu_sum_type(target.device).name());
    recipe.add_kernels("histogram/cpu.cl", {"sums", "finish"});
    return recipe;
  }
  constexpr cl_uint ampere = 8;  // From which on a warp's increments of one word of local memory cost no more than one.
  recipe.define("CLS_MERGES_ROWS", !only_counts || target.device.nvidia_generation < ampere);
  recipe.define("CLS_LANE_BITS", word_type(lane_.size()));
  recipe.define("CLS_WORDS", words_of_total());
  recipe.define("CLS_CAPACITY", policy.capacity);
  recipe.add_kernels("histogram/gpu.cl", {"clear", "sums", "hashed_sums", "finish"});
  if (sums_floats()) recipe.add_kernels("histogram/gpu.cl", {"scales", "hashed_scales"});
  return recipe;
}

std::size_t Histogram::checked_bins(const Binding& binding, const HistogramCall& call) const {
  const std::string& name = code().name;
  if (call.accumulate && !call.out) refuse("{}: accumulate needs an out to add to", name);
  if (call.range && call.range->step != 1) refuse("{}: the range's step must be 1, not {}", name, call.range->step);
  std::size_t bins = call.bins;
  if (call.out) {
    binding.require_match(view_of(call.out), result_type(), "out");
    if (call.out.count()) refuse_counted(name + ": out");
    if (bins == 0) bins = call.out.size();
    if (call.out.size() != bins) refuse("{}: out has {} elements, and there are {} bins", name, call.out.size(), bins);
    if (const auto other = binding.overlapping(call.out)) refuse("{}: out overlaps the argument '{}'", name, *other);
  }
  if (bins == 0 || bins > most_cells / lanes())
    refuse("{}: bins must be from 1 to {}, not {}", name, most_cells / lanes(), bins);
  return bins;
}

std::size_t Histogram::checked_count(const HistogramCall& call, std::span<const Argument> args) const {
  const Binding binding(kernels_, args);
  binding.require_fit_for_ranks();
  checked_bins(binding, call);
  return binding.checked_indices(call.range, effects_).count;
}

void Histogram::launch_on_cpu(const Launcher& launch, Output out) const {
  constexpr std::size_t first_cache = std::size_t{32} << 10;
  constexpr std::size_t line = 128;
  constexpr std::size_t indices_per_sum = 8;  // So the tables are small beside the input.
  constexpr std::size_t float_shares = 64;
  const Policy& policy = launch.policy();
  const DType& sum = cpu_sum_type(launch.device());
  const std::size_t bins = out.array.size();
  const std::size_t cores = launch.device().compute_units;
  const std::size_t copies =
      std::bit_floor(std::clamp<std::size_t>(first_cache / (bins * lanes() * sum.size()), 1, policy.accumulators));
  const std::size_t least_share = std::max(policy.items, indices_per_sum * bins * copies);
  const std::size_t most_shares = sums_floats() ? float_shares : policy.groups_per_unit * cores;
  const std::size_t shares = std::clamp<std::size_t>(launch.size() / least_share, 1, most_shares);
  // A window reads the whole share, which pays only where the additions miss the cache.
  const std::size_t windows =
      std::min(ceil_div(cores, shares), ceil_div(bins * lanes() * sum.size(), 32 * first_cache));
  const std::size_t width = ceil_div(bins, windows);
  const std::size_t table_size = round_up((width + 1) * copies * lanes(), line / sum.size());
  const Array tables = launch.scratch(sum, shares * windows * table_size);
  launch("sums", shares * windows, tables, table_size, windows, width, copies, least_share, most_shares);
  launch("finish", groups_for_bins(launch, bins), WithOffset{out.array}, out.accumulates, tables, table_size, windows,
         width, copies, least_share, most_shares);
}

void Histogram::launch_tables(const Launcher& launch, const std::string& goal, std::size_t words, std::size_t cells,
                              const Array& totals, const Array& scales, std::size_t most_windows) const {
  constexpr std::size_t banks = 32;
  if (launch.size() == 0) return;
  const Policy& policy = launch.policy();
  const std::size_t slots = policy.capacity / words;
  const bool is_hashed = ceil_div(cells, slots) > most_windows;
  const std::size_t windows = is_hashed ? 1 : ceil_div(cells, slots);
  const std::size_t width = ceil_div(cells, windows);
  const std::size_t copies = std::bit_floor(std::clamp<std::size_t>(slots / width, 1, banks));
  const std::size_t most_groups = policy.groups_per_unit * launch.device().compute_units;
  const std::size_t shares = std::clamp<std::size_t>(most_groups / windows, 1, launch.tiles());
  launch(is_hashed ? "hashed_" + goal : goal, shares * windows, totals, offset_in_words(totals), scales, windows, width,
         copies);
}

void Histogram::launch_on_gpu(const Launcher& launch, Output out, bool has_edges) const {
  // Each window runs the snippets again, and a part of any search among given edges.
  std::size_t most_windows = loops_ ? 1 : launch.policy().window;
  if (has_edges || code().has_loops()) most_windows = std::min<std::size_t>(most_windows, 2);
  const std::size_t cells = out.array.size() * lanes();
  const std::size_t words = words_of_total();
  const bool sums_in_place = words * sizeof(cl_uint) == lane_.size();
  const Array totals = sums_in_place ? out.array : launch.scratch(dtype_of<cl_uint>(), cells * words);
  const Array scales = sums_floats() ? launch.scratch(dtype_of<cl_uint>(), cells) : Array();
  if (!sums_in_place || !out.accumulates)
    launch("clear", groups_for_bins(launch, cells), totals, offset_in_words(totals), scales);
  if (scales) launch_tables(launch, "scales", 1, cells, scales, {}, most_windows);
  launch_tables(launch, "sums", words, cells, totals, scales, most_windows);
  if (!sums_in_place)
    launch("finish", groups_for_bins(launch, cells), WithOffset{out.array}, out.accumulates, totals, scales);
}

Array Histogram::append(CommandList& commands, const HistogramCall& call, std::span<const Argument> args,
                        const Edges& edges, const Placement& placement) const {
  const Binding binding(kernels_, args, placement);
  const std::size_t bins = checked_bins(binding, call);
  const Indices indices = binding.checked_indices(call.range, effects_);
  const Extent extent = binding.extent(commands, indices, {call.out});
  const FittedProgram& program = kernels_.program_for(*commands.queue(), extent.dispatch());
  binding.declare_arrays(commands);
  commands.use(call.out, Access::write);
  const Array out = call.out ? call.out : commands.allocate(result_type(), bins);
  const Launcher launch(commands, program, extent, binding.values(), bins, indices.start,
                        sample_ ? edge_arguments(commands, program.target, *sample_, edges, bins) : KernelArguments());
  const Array live_bins = sample_ ? launch_edges(commands, launch, groups_for_bins(launch, bins + 1), edges) : Array();
  if (program.target.strategy == Strategy::cpu) {
    launch_on_cpu(launch, {out, call.accumulate});
  } else {
    launch_on_gpu(launch, {out, call.accumulate}, static_cast<bool>(edges.given));
  }
  return live_bins ? with_count(out, live_bins) : out;
}

Binned Histogram::enqueue(const HistogramCall& call, std::span<const Argument> args, const Placement& placement) const {
  CommandList commands(kernels_.state(), kernels_.queue_for(call.queue, args, call.out), call);
  return {append(commands, call, args, {}, placement), commands.submit()};
}

}  // namespace detail

HistogramKernel::HistogramKernel(const cl::Context& context, const HistogramSpec& spec)
    : impl_(detail::make_algorithm<detail::Histogram>(context, "histogram_kernel", spec)) {}

Binned HistogramKernel::enqueue(const HistogramCall& call, std::span<const Argument> args) const {
  return impl_->enqueue(call, args);
}

}  // namespace clsplice
