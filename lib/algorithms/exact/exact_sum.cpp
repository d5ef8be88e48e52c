#include "algorithms/exact/exact_sum.hpp"

#include "algorithms/exact/policy.hpp"
#include "algorithms/reduction/results.hpp"
#include "algorithms/segments/lines.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {
namespace {

bool is_given(const DType& dtype) { return dtype.kind() != Kind::none; }

std::string exact_name(const ExactSpec& spec) { return is_given(spec.y_dtype) ? "exact_dot" : "exact_sum"; }

/// The result's, after checking all three.
DType exact_result_type(const ExactSpec& spec) {
  for (const DType& dtype : {spec.x_dtype, spec.y_dtype, spec.dtype}) {
    if (is_given(dtype) && (dtype.kind() != Kind::floating || dtype.lanes() != 1))
      refuse("{}: expected half, float or double, got {}", exact_name(spec), dtype.name());
  }
  if (is_given(spec.dtype)) return spec.dtype;
  if (is_given(spec.y_dtype) && spec.y_dtype != spec.x_dtype) {
    refuse("exact_dot: x holds {} and y holds {}; give a dtype to round to", spec.x_dtype.name(), spec.y_dtype.name());
  }
  return spec.x_dtype;
}

SpecText exact_text(const ExactSpec& spec, const std::string& x_bits) {
  SpecText text{.name = exact_name(spec),
                .arguments = fmt::format("const {}* x", word_type(spec.x_dtype.size())),
                .dtype = dtype_of<cl_ulong>(),
                .snippets = {{"x", x_bits}}};
  if (is_given(spec.y_dtype)) {
    text.arguments += fmt::format(", const {}* y", word_type(spec.y_dtype.size()));
    text.snippets.push_back({"y", "y[i]"});
  }
  return text;
}

}  // namespace

bool is_summed_exactly(const ShortcutCall& call, const Array& x, const Array& y) {
  return call.exact && (may_round(x.dtype()) || (y && may_round(y.dtype())) || may_round(call.dtype));
}

/// The arrays as their bits, bound.
class ExactSum::Operands {
 public:
  Operands(const KernelSet& kernels, const Array& x, const Array& y)
      : args_(arguments(bits_of(x), bits_of(y))), binding_(kernels, std::span(args_).first(y ? 2 : 1)) {}

  const Binding& binding() const { return binding_; }

 private:
  static Array bits_of(const Array& array) {
    return array ? retyped(array, DType(std::string(word_type(array.dtype().size())))) : array;
  }

  std::array<Argument, 2> args_;
  Binding binding_;
};

ExactSum::ExactSum(ContextState& state, const ExactSpec& spec, const std::string& x_bits)
    : dtype_(exact_result_type(spec)),
      format_{spec.x_dtype.size(), is_given(spec.y_dtype) ? spec.y_dtype.size() : 0},
      kernels_(state, exact_text(spec, x_bits), spec.devices),
      effects_(effects_of(kernels_.code(), is_given(spec.y_dtype) ? "x[i] * y[i]" : "x[i]", {"i"})) {
  kernels_.build([this](const Target& target) {
    Recipe recipe = base_recipe(target, /*is_divided=*/false);
    recipe.add_kernels("exact/whole.cl", {"whole"});
    recipe.add_kernels("exact/round.cl", {"round"});
    return recipe;
  });
}

std::shared_ptr<const ExactSum> ExactSum::of(const CommandList& commands, const ShortcutCall& call, const Array& x,
                                             const Array& y) {
  const ExactSpec spec{x.dtype(), y ? y.dtype() : DType(), call.dtype};
  auto algorithm = commands.state().shared<ExactSum>(commands.queue()->device, spec);
  commands.state().record(kind_of(exact_name(spec), call), spec);
  return algorithm;
}

Recipe ExactSum::base_recipe(const Target& target, bool is_divided) const {
  Recipe recipe{.runs_if_empty = true};
  for (const NamedText& factor : kernels_.code().snippets)
    recipe.hooks.push_back(expression_hook("cls_" + factor.name, {{"long", "i"}}, factor));
  Policy policy = exact_policy(target, format_.x_size + format_.y_size, format_.digits());
  // On a GPU, a short segment costs a whole batch.
  if (is_divided && target.strategy != Strategy::cpu) policy.items = std::min<std::size_t>(policy.items, 16);
  recipe.set_policy(target, policy);
  recipe.define("CLS_X_SIZE", format_.x_size);
  recipe.define("CLS_Y_SIZE", format_.y_size);
  recipe.define("CLS_RESULT", std::string(word_type(dtype_.size())));
  recipe.define("CLS_PIECE_BITS", ExactFormat::piece_bits);
  recipe.define("CLS_PIECES", format_.pieces());
  recipe.define("CLS_PLACES", format_.places());
  recipe.define("CLS_DIGIT_BITS", ExactFormat::digit_bits);
  recipe.define("CLS_DIGITS", format_.digits());
  recipe.define("CLS_MOST_LOAD", recipe.policy.longest);
  recipe.define("CLS_COPIES", recipe.policy.accumulators);
  return recipe;
}

const FittedProgram& ExactSum::divided_program(const Target& wanted, Way way) const {
  // The variant 0 is that of the whole.
  return kernels_.program(wanted, way == Way::walk ? 1 : 2, Dispatch::counted, [&](const Target& target) {
    Recipe recipe = base_recipe(target, /*is_divided=*/true);
    if (way == Way::walk) {
      add_cuts(recipe);
      recipe.add_kernels("exact/segments.cl", {"segments", "split"});
    } else {
      recipe.define("CLS_LANES", recipe.policy.batch);
      recipe.add_kernels("exact/lines.cl", {"lines"});
      recipe.add_kernels("exact/round.cl", {"round"});
    }
    return recipe;
  });
}

void ExactSum::build_divided_variants() const {
  const SegmentPlan plan(kernels_.state(), {});
  for (const Target& target : kernels_.targets()) {
    for (const Way way : {Way::walk, Way::lines}) divided_program(target, way);
  }
}

Launcher ExactSum::launcher(CommandList& commands, const Binding& binding, const Array& out) const {
  const Extent extent = binding.extent(commands, binding.checked_indices({}, effects_), {out});
  const FittedProgram& program = kernels_.program_for(*commands.queue(), extent.dispatch());
  binding.declare_arrays(commands);
  commands.use(out, Access::write);
  return {commands, program, extent, binding.values()};
}

Array ExactSum::zeroed_sums(CommandList& commands, std::size_t count) const {
  Array posted = commands.scratch(dtype_of<cl_int>(), count * words());
  commands.zero(posted);
  return posted;
}

void ExactSum::round(const Launcher& launch, const Array& posted, const Array& out) const {
  launch("round", ceil_div(out.size(), launch.policy().group_size), WithOffset{out}, out.size(), WithOffset{posted},
         posted.size() / words() / out.size());
}

Array ExactSum::append(CommandList& commands, const ShortcutCall& call, const Array& x, const Array& y) const {
  const Operands operands(kernels_, x, y);
  return is_divided(call) ? append_divided(commands, operands.binding(), call)
                          : append_whole(commands, operands.binding(), call.out);
}

Array ExactSum::append_whole(CommandList& commands, const Binding& binding, const Array& given_out) const {
  require_one_result(kernels_.code().name, binding, given_out, dtype_);
  const Launcher launch = launcher(commands, binding, given_out);
  Array out = given_out ? given_out : commands.allocate(dtype_, 1);
  if (launch.groups() == 1) {
    launch("whole", 1, WithOffset{out}, Array());
  } else {
    const Array posted = zeroed_sums(commands, 1);
    launch("whole", launch.groups(), WithOffset{Array()}, posted);
    round(launch, posted, out);
  }
  return out;
}

Array ExactSum::append_part(CommandList& commands, const Array& x, const Array& y) const {
  const Operands operands(kernels_, x, y);
  const Launcher launch = launcher(commands, operands.binding(), {});
  Array posted = commands.allocate(dtype_of<cl_int>(), words());
  commands.zero(posted);
  launch("whole", launch.groups(), WithOffset{Array()}, posted);
  return posted;
}

Array ExactSum::append_rounding(CommandList& commands, const Array& parts, const Array& out, const Array& x,
                                const Array& y) const {
  const Operands operands(kernels_, x, y);
  require_one_result(kernels_.code().name, operands.binding(), out, dtype_);
  const Launcher launch = launcher(commands, operands.binding(), out);
  commands.use(parts, Access::read);
  Array result = out ? out : commands.allocate(dtype_, 1);
  round(launch, parts, result);
  return result;
}

Array ExactSum::append_divided(CommandList& commands, const Binding& binding, const ShortcutCall& call) const {
  const ReductionCall settings{.segments = call.segments, .axis = call.axis};
  const Division division(kernels_.code().name, binding, settings, effects_);
  Array out = declare_results(commands, kernels_.code().name, binding, division, call.out, dtype_);
  const FittedProgram& program = divided_program(kernels_.target_for(*commands.queue()), division.way());
  if (division.way() == Way::walk) {
    const Division::Walk walk = division.walk(commands, program, {}, out);
    const Array posted = walk.splits_segments ? zeroed_sums(commands, walk.groups) : Array();
    walk.launch("segments", walk.groups, WithOffset{out}, posted);
    if (posted) walk.launch("split", ceil_div(walk.groups, program.policy.group_size), WithOffset{out}, posted);
    return counted_results(out, walk.count);
  }
  if (division.count() == 0) return out;
  // So many rows repay the posting of a part.
  constexpr std::size_t least_rows = 256;
  const Launcher launch = division.along_lines(commands, program, {}, out);
  Lines lines = Lines::of(division.axis()).with_folds(least_rows).with_blocks(launch, least_rows);
  lines.blocks = std::min(lines.blocks, most_exact_parts / lines.folds);
  const Array posted = lines.results().length > 1 ? zeroed_sums(commands, division.count()) : Array();
  lines.launch(launch, "lines", WithOffset{out}, posted);
  if (posted) round(launch, posted, out);
  return out;
}

}  // namespace clsplice::detail
