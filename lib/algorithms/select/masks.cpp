// Selecting by an expression: as the predicate of one array, or as the input of a scan that moves several.
#include "algorithms/select/masks.hpp"

#include "algorithms/expression/input.hpp"
#include "algorithms/scan/scan.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice {
namespace detail {
namespace {

/// For the elements of `model`, which outlives it.
Fusion fused_mask(CommandList& commands, const Expr& mask, const Array& model, std::string_view who) {
  const Shape& shape = view_of(model).shape;
  Shape made;
  const Shape* both = broadcast(shape, mask.shape(), made);
  if (both == nullptr || *both != shape || (mask.node().first_counted != nullptr && mask.shape() != shape))
    refuse("{}: a mask of the shape {} does not fit an array of {}", who, describe(mask.shape()), describe(shape));
  Fusion fusion(commands, within_one_kernel(commands, cast<bool>(mask)), shape, model.count());
  fusion.index_flatly();
  return fusion;
}

Array counted_like(const Array& array, const Array& count) {
  return count ? with_count(with_count(array, {}).reshape({array.capacity()}), count) : array;
}

ScanSpec compression_spec(const Formula& mask, const std::vector<DType>& columns, const DType& index_dtype) {
  const FormulaText text(mask, {});
  ScanSpec spec{.dtype = index_dtype,
                .input_expr = text.value,
                .scan_expr = "a + b",
                .neutral = "0",
                .index_dtype = index_dtype,
                .preamble = text.preamble,
                .name = "compress"};
  std::string moves;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    spec.arguments += fmt::format("const C{0}* from{0}, C{0}* to{0}, ", column);
    spec.type_aliases.emplace(fmt::format("C{}", column), columns[column]);
    moves += fmt::format(" to{0}[prev_item] = from{0}[i];", column);
  }
  spec.arguments += fmt::format("{}* count{}", index_dtype.name(), declared_after(text.parameters));
  spec.output_statement = fmt::format("if (item != prev_item) {{{} }} if (i == N - 1) count[0] = item", moves);
  return spec;
}

}  // namespace

std::pair<SelectSpec, std::vector<Argument>> read_masked_call(CommandList& commands, Selection selection,
                                                              const Array& ary, const Expr& mask,
                                                              const SelectCall& call) {
  if (!call.extra_args.empty()) refuse("{}: a mask takes no extra_args", to_string(selection));
  Fusion fusion = fused_mask(commands, mask, ary, to_string(selection));
  if (ary.dtype().name() != "half") fusion.set_lead(ary);  // The snippet has no bits of those.
  const FormulaText text(fusion.formula(), "ary");
  SelectSpec spec{.selection = selection,
                  .dtype = ary.dtype(),
                  .test = text.value,
                  .extra_args = text.parameters,
                  .index_dtype = call.index_dtype,
                  .preamble = text.preamble};
  return {std::move(spec), fusion.arguments_after(counted_like(ary, fusion.count()))};
}

}  // namespace detail

std::vector<Array> Compressed::kept() const {
  std::vector<Array> views;
  views.reserve(out.size());
  for (const Array& column : out) views.push_back(column.first(count));
  return views;
}

Compressed compress(const std::vector<Array>& columns, const Expr& mask, const CompressCall& call) {
  using namespace detail;
  constexpr std::size_t most_columns = 12;
  if (columns.empty() || columns.size() > most_columns)
    refuse("compress: expected from 1 to {} columns, got {}", most_columns, columns.size());
  CommandList commands(columns.front(), call);
  Limits counts;
  std::vector<DType> words;
  for (const Array& column : columns) {
    if (view_of(column).shape != view_of(columns.front()).shape) {
      refuse("compress: the columns differ in shape: {} and {}", describe(view_of(columns.front()).shape),
             describe(view_of(column).shape));
    }
    words.push_back(words_like(nameable(column.dtype())));
    counts.add(column.count());
  }
  const Array model = with_count(columns.front(), least_count(commands, counts));
  const Fusion fusion = fused_mask(commands, mask, model, "compress");
  const auto make_spec = [&] { return compression_spec(fusion.formula(), words, call.index_dtype); };
  const auto scan = commands.state().shared<Scan>(commands.queue()->device,
                                                  std::tuple(fusion.formula(), words, call.index_dtype), make_spec);
  if (commands.state().settings.is_recording()) commands.state().record("scan", make_spec());

  Compressed result{.count = commands.allocate(call.index_dtype, 1)};
  commands.zero(result.count);
  std::vector<Argument> args;
  for (std::size_t at = 0; at < columns.size(); ++at) {
    result.out.push_back(commands.allocate(columns[at].dtype(), columns[at].capacity()));
    args.insert(args.end(),
                {retyped(counted_like(columns[at], fusion.count()), words[at]), retyped(result.out[at], words[at])});
  }
  std::ranges::move(fusion.arguments_after(result.count), std::back_inserter(args));
  scan->append(commands, {}, args);
  result.event = commands.submit();
  return result;
}

}  // namespace clsplice
