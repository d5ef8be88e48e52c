#include "algorithms/sort/radix.hpp"

#include <algorithm>
#include <bit>

#include "core/types.hpp"
#include "primitives/tiles.hpp"

namespace clsplice::detail {
namespace {

/// What a method's launches need to know.
struct RadixLaunch {
  Submission& submission;
  const FittedProgram& program;
  const DeviceFacts& device;
  const RadixForm& form;
  Policy shape;
  std::size_t size;
  cl_long passes;
  RawArguments parameters;

  std::size_t bins() const { return std::size_t{1} << shape.digit_bits; }

  template <class... Own>
  void run(std::string_view stage, std::size_t groups, const Own&... own) const {
    submission.launch(program[stage], groups, own..., static_cast<cl_long>(size), parameters);
  }
};

void launch_buckets(const RadixLaunch& radix) {
  if (radix.size <= 4 * radix.shape.items) return radix.run("buckets", 1, cl_mem{}, cl_mem{}, /*has_plan=*/cl_long{0});
  const std::size_t workers = radix.shape.groups(radix.size / 2, radix.device);
  const std::size_t cells = std::min<std::size_t>(std::bit_floor(radix.size / 128), 16384);
  // The sizes of cls_plan and cls_tally.
  cl_mem plan = radix.submission.scratch(dtype_of<cl_uchar>(), 24 + cells * sizeof(cl_ushort));
  cl_mem tallies =
      radix.submission.scratch(dtype_of<cl_uchar>(), workers * (8 + radix.bins() * radix.form.count_type.size()));
  radix.run("plan", 1, plan, static_cast<cl_long>(cells), static_cast<cl_long>(workers));
  for (cl_long pass = 0; pass < radix.passes; ++pass) {
    radix.run("count", workers, plan, tallies, pass);
    radix.run("move", workers, plan, tallies, pass);
  }
  radix.run("buckets", workers, plan, tallies, /*has_plan=*/cl_long{1});
}

void launch_by_shares(const RadixLaunch& radix) {
  const std::size_t shares = radix.shape.groups(radix.size, radix.device);
  cl_mem table = radix.submission.scratch(radix.form.count_type, (shares + 1) * radix.bins());
  for (cl_long pass = 0; pass < radix.passes; ++pass) {
    radix.run("count", shares, table, pass);
    radix.run("scan", radix.bins(), table, static_cast<cl_long>(shares));
    radix.run("move", shares, table, pass);
  }
}

void launch_onesweep(const RadixLaunch& radix) {
  const auto passes = static_cast<std::size_t>(radix.passes);
  const std::size_t tiles = ceil_div(radix.size, radix.shape.tile_size());
  const std::size_t portion_tiles = std::max<std::size_t>(radix.shape.portion / radix.shape.tile_size(), 1);
  const std::size_t portions = ceil_div(tiles, portion_tiles);
  const std::size_t states_at = 1 + portions * passes * (radix.bins() + 1);
  const cl_long tiles_ahead =
      radix.shape.tiles_ahead(radix.form.key.dtype().size() + radix.form.payload_size, radix.device);

  const std::size_t words = states_at + tiles * radix.bins() / 2;
  cl_mem book = radix.submission.scratch(dtype_of<cl_ulong>(), words);
  clear_words(radix.submission, radix.program, book, words);
  radix.run("count", radix.shape.groups(radix.size, radix.device), book);
  for (cl_long pass = 0; pass < radix.passes; ++pass) {
    for (std::size_t portion = 0; portion < portions; ++portion) {
      const std::size_t first = portion * portion_tiles;
      radix.run("sweep", std::min(portion_tiles, tiles - first), book, static_cast<cl_long>(states_at), pass,
                static_cast<cl_long>(portion), static_cast<cl_long>(first), tiles_ahead);
    }
  }
}

bool goes_by_shares(const Target& target, const Policy& shape) {
  const bool all_own_bins = std::size_t{1} << shape.digit_bits == shape.group_size;
  return target.strategy == Strategy::gpu_portable ||
         (all_own_bins && target.device.has(Quirk::miscompiles_small_sweeps));
}

void add_gpu_passes(Recipe& recipe, const Target& target, const Policy& shape, const RadixForm& form) {
  add_group_code(recipe, target, shape);
  recipe.define("CLS_GATHERS", is_gathered(form.payload_size) ? 1 : 0);
  recipe.add_templates({"gpu/radix_tile.cl"});
  if (goes_by_shares(target, shape)) {
    recipe.add_templates({"gpu/radix_shares.cl"});
    recipe.add_stages({"count", "scan", "move"}, shape.group_size);
  } else {
    add_single_pass_code(recipe, target, shape);
    recipe.add_templates({"gpu/radix_onesweep.cl"});
    recipe.add_stages({"count", "sweep"}, shape.group_size);
  }
}

void add_few(Recipe& recipe, const Policy& shape) {
  recipe.define("CLS_FEW", shape.longest);
  recipe.define("CLS_FEW_GROUP_SIZE", shape.group_size);
  recipe.define("CLS_PLACED", shape.items);
  recipe.add_templates({"gpu/radix_few.cl"});
  recipe.add_stages({"few"}, shape.group_size);
}

}  // namespace

Radix::Radix(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices, RadixForm form)
    : form_(std::move(form)), kernels_(state, {.name = name}, devices) {
  for (const Target& target : kernels_.targets()) program(target);
}

Policy Radix::shape(const Target& target) const {
  return radix_policy(target, form_.key.dtype().size(), form_.payload_size, form_.count_type.size(),
                      form_.most_digit_bits);
}

const FittedProgram& Radix::program(const Target& wanted) const {
  return kernels_.program(wanted, 0, [&](const Target& target) {
    Recipe recipe{.scratch = {{"global const cls_key*", "cls_key_input"},
                              {"long", "cls_key_offset"},
                              {"global cls_key*", "cls_key_output"},
                              {"global cls_key*", "cls_key_spare"},
                              {"global const cls_payload*", "cls_payload_input"},
                              {"long", "cls_payload_offset"},
                              {"global cls_payload*", "cls_payload_output"},
                              {"global cls_payload*", "cls_payload_spare"},
                              {"ulong", "cls_flip"},
                              {"long", "cls_key_bits"},
                              {"long", "cls_keeps_keys"}}};
    const Policy tuned = shape(target);
    define_policy(recipe, tuned);
    recipe.define("CLS_DIGIT_BITS", tuned.digit_bits);
    form_.key.add_to(recipe, form_.payload_size);
    add_counting(recipe, form_.count_type);
    recipe.add_templates({"common/radix.cl"});
    if (form_.sequential) {
      recipe.add_templates({"common/radix_sequential.cl"});
      recipe.add_stages({"sequential"}, 1);
    } else if (target.strategy == Strategy::cpu) {
      recipe.add_templates({"cpu/radix_bucket.cl", "cpu/radix.cl"});
      recipe.add_stages({"plan", "count", "move", "buckets"}, 1);
    } else {
      add_gpu_passes(recipe, target, tuned, form_);
      add_few(recipe, few_keys_policy(target, form_.key.dtype().size()));
    }
    return recipe;
  });
}

RawArguments Radix::parameters(Submission& submission, const RadixJob& job, bool needs_spares) const {
  const auto scratch = [&](std::size_t element_size, bool is_needed) {
    return submission.scratch(dtype_of<cl_uchar>(), is_needed ? job.size * element_size : 0);
  };
  const auto buffer = [](const ArrayView* array) { return array != nullptr ? array->buffer() : nullptr; };
  const auto offset = [](const ArrayView* array) {
    return array != nullptr ? static_cast<cl_long>(array->offset) : -1;
  };
  const std::size_t key_size = form_.key.dtype().size();
  const ArrayView* key_input = job.may_overwrite_keys ? nullptr : job.keys;
  return {RawArgument::of(buffer(key_input)),
          RawArgument::of(offset(key_input)),
          RawArgument::of(job.sorted_keys != nullptr ? job.sorted_keys : scratch(key_size, true)),
          RawArgument::of(job.may_overwrite_keys ? job.keys->buffer() : scratch(key_size, needs_spares)),
          RawArgument::of(buffer(job.payloads)),
          RawArgument::of(offset(job.payloads)),
          RawArgument::of(job.sorted_payloads),
          RawArgument::of(job.idle_memory != nullptr ? job.idle_memory : scratch(form_.payload_size, needs_spares)),
          RawArgument::of(form_.key.flip(job.descending)),
          RawArgument::of(static_cast<cl_long>(job.key_bits)),
          RawArgument::of(cl_long{job.sorted_keys != nullptr ? 1 : 0})};
}

void Radix::launch(Submission& submission, const Queue& queue, const RadixJob& job) const {
  const FittedProgram& kernels = program(kernels_.target_for(queue));
  const Target& target = kernels.target;
  const Policy tuned = shape(target);
  const std::size_t passes = std::max<std::size_t>(ceil_div(job.key_bits, tuned.digit_bits), 1);
  const Policy few = few_keys_policy(target, form_.key.dtype().size());
  const bool are_few = !form_.sequential && job.size <= few.longest;
  const RadixLaunch radix{
      .submission = submission,
      .program = kernels,
      .device = target.device,
      .form = form_,
      .shape = tuned,
      .size = job.size,
      .passes = static_cast<cl_long>(passes),
      .parameters = parameters(submission, job, (passes > 1 && !are_few) || target.strategy == Strategy::cpu)};
  if (are_few) return radix.run("few", ceil_div(job.size, few.items));
  if (form_.sequential) return radix.run("sequential", 1);
  if (target.strategy == Strategy::cpu) return launch_buckets(radix);
  if (goes_by_shares(target, tuned)) return launch_by_shares(radix);
  launch_onesweep(radix);
}

}  // namespace clsplice::detail
