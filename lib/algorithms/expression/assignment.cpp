#include "algorithms/expression/assignment.hpp"

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/expression/input.hpp"
#include "core/check.hpp"

namespace clsplice {
namespace detail {
namespace {

ElementwiseSpec assignment_spec(const Formula& formula) {
  const FormulaText text(formula, "out");
  const DType& stored = stored_dtype(formula.type());
  return {.arguments = fmt::format("{}* out{}", stored.name(), declared_after(text.parameters)),
          .operation = "out[i] = " + text.stored_as(stored),
          .preamble = text.preamble,
          .name = "expression"};
}

void record_assignment(ContextState& state, const Formula& formula) {
  if (state.settings.is_recording())
    state.record(formula.axis ? "elementwise_by_segments" : "elementwise", assignment_spec(formula));
}

/// `target` has the fusion's shape, and whatever count it has is replaced.
void append_fused(CommandList& commands, Fusion& fusion, const Array& target) {
  ContextState& state = commands.state();
  fusion.set_lead(target);
  fusion.read_apart_from(target);
  // A CPU's vectors cannot divide indices, so it goes by rows, which would cost a GPU more. A manifest gets both ways.
  const bool by_rows = fusion.broadcasts() && target.capacity() > 0 &&
                       state.target_for(commands.queue()->device).strategy == Strategy::cpu;
  if (fusion.broadcasts() && state.settings.is_recording()) {
    by_rows ? fusion.index_flatly() : fusion.index_by_rows();
    record_assignment(state, fusion.formula());
  }
  by_rows ? fusion.index_by_rows() : fusion.index_flatly();
  const Formula& formula = fusion.formula();
  const auto map =
      state.shared<Elementwise>(commands.queue()->device, formula, [&] { return assignment_spec(formula); });
  record_assignment(state, formula);
  Array out = as_stored_numbers(with_count(target, fusion.count()));
  if (by_rows) out = out.reshape({out.size() / fusion.row_length(), fusion.row_length()});
  map->append(commands, {.axis = by_rows ? std::optional(1) : std::nullopt}, fusion.arguments_after(std::move(out)));
}

/// For a vector or a struct.
void append_filling(CommandList& commands, const Array& target, const Expr& value) {
  ElementwiseSpec spec{.arguments = "T* out, T value",
                       .operation = "out[i] = value",
                       .name = "full",
                       .type_aliases = {{"T", value.dtype()}}};
  const auto fill = commands.state().shared<Elementwise>(
      commands.queue()->device, std::pair(&append_filling, value.dtype()), [&] { return spec; });
  commands.state().record("elementwise", spec);
  fill->append(commands, {}, arguments(retyped(target, value.dtype()), value.node().value));
}

/// The part of the target that the value goes to.
Array checked_target(const Array& target, const ExprNode& value) {
  const ArrayView& to = view_of(target);
  const std::size_t size = value.size();
  if (value.first_counted != nullptr) {
    if (size > to.size)
      refuse("assign: the array has room for {} elements, but the expression may have {}", to.size, size);
    return with_count(flat_slice(with_count(target, {}), 0, size), to.count);
  }
  Shape made;
  const Shape* both = broadcast(to.shape, *value.shape, made);
  // Leading axes of length 1 do not count.
  if (both == nullptr || !std::equal(to.shape.rbegin(), to.shape.rend(), both->rbegin()) ||
      std::any_of(both->begin(), both->end() - std::ssize(to.shape), [](std::size_t length) { return length != 1; })) {
    refuse("assign: an expression of the shape {} does not broadcast to the array's, {}", describe(*value.shape),
           describe(to.shape));
  }
  return target;
}

[[noreturn]] void refuse_assignment(const Array& target, const Expr& value) {
  refuse("assign: the array holds {}, but the expression gives {}; if that is meant, cast it", describe(target.dtype()),
         describe(value.dtype()));
}

}  // namespace

void append_assignment(CommandList& commands, const Array& target, const Expr& value) {
  Fusion fusion(commands, within_one_kernel(commands, value), view_of(target).shape, view_of(target).count);
  append_fused(commands, fusion, target);
}

Array append_evaluation(CommandList& commands, const Expr& value, bool is_scratch) {
  const Shape shape = value.shape().empty() ? Shape{1} : value.shape();
  Fusion fusion(commands, within_one_kernel(commands, value), shape);
  const std::size_t size = value.node().size();
  Array result = is_scratch ? commands.scratch(value.dtype(), size) : commands.allocate(value.dtype(), size);
  if (shape.size() > 1) result = result.reshape(shape);
  append_fused(commands, fusion, result);
  return with_count(result, fusion.count());
}

cl::Event assign(const Array& target, const Expr& value, const Call& call) {
  const ExprNode& node = value.node();
  const Numeric type = Numeric::of(target.dtype());
  const bool are_numbers = type.kind != Kind::none && node.type.kind != Kind::none;
  if (!are_numbers && node.family == Family::array) return target.assign(*node.first_array, call);
  CommandList commands(target, call);
  if (!are_numbers) {
    if (!is_usable_as(value.dtype(), target.dtype())) refuse_assignment(target, value);
    append_filling(commands, target, value);
  } else {
    const bool may_fit = node.family == Family::scalar && node.type.is_integer();
    if (!may_fit && !is_assignable(node.type, type)) refuse_assignment(target, value);
    append_assignment(commands, checked_target(target, node), converted(value, type, "assign"));
  }
  return commands.submit();
}

}  // namespace detail

Array evaluate(const Expr& value, const Call& call) {
  using namespace detail;
  if (const Array* array = bare_array(value)) return array->copy(call);
  CommandList commands(first_array_of(value), call);
  Array result = append_evaluation(commands, value);
  commands.submit();
  return result;
}

Expr::operator Array() const {
  const Array* array = detail::bare_array(*this);
  return array != nullptr ? *array : evaluate(*this);
}

}  // namespace clsplice
