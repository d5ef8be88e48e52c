#include "algorithms/segmented_sort/transpose.hpp"

#include "primitives/raw_type.hpp"

namespace clsplice::detail {

Transpose::Transpose(ContextState& state, const TransposeSpec& spec)
    : strip_(scaled(16, sizeof(cl_uint), spec.element_size)), kernels_(state, {.name = "transpose"}, spec.devices) {
  kernels_.build_plain([&](const Target& target) {
    Recipe recipe{.templates = {"segmented_sort/transpose.cl"},
                  .parameters = {{"global const cls_payload*", "cls_from"},
                                 {"long", "cls_from_offset"},
                                 {"global cls_payload*", "cls_to"},
                                 {"long", "cls_rows"},
                                 {"long", "cls_columns"}}};
    recipe.define("CLS_PAYLOAD", raw_type(spec.element_size));
    recipe.define("CLS_STRIP", strip_);
    Policy policy = map_policy(target);
    if (target.strategy != Strategy::cpu) policy.items = 1;
    add_map(recipe, target, policy);
    return recipe;
  });
}

void Transpose::append(CommandList& commands, const Array& from, const Array& to, std::size_t matrices,
                       std::size_t rows, std::size_t columns) const {
  commands.use(from, Access::read);
  launch_map({commands, kernels_.program_for(*commands.queue()), matrices * rows * ceil_div(columns, strip_),
              WithOffset{from}, to, rows, columns});
}

AsRows::AsRows(CommandList& commands, const std::optional<Axis>& axis)
    : commands_(commands), across_(axis && axis->inner > 1 && axis->length > 1 ? axis : std::nullopt) {}

std::shared_ptr<const Transpose> AsRows::transpose_of(const Array& array) const {
  return commands_.state().shared<Transpose>(commands_.queue()->device, TransposeSpec{array.dtype().size()});
}

Array AsRows::input(const Array& array) const {
  if (!across_) return array;
  Array rows = output(array);
  transpose_of(array)->append(commands_, array, rows, across_->outer, across_->length, across_->inner);
  return rows;
}

Array AsRows::output(const Array& result) const {
  return across_ && result ? commands_.scratch(result.dtype(), across_->lines() * across_->length) : result;
}

void AsRows::deliver(const Array& output, const Array& result) const {
  if (across_ && result)
    transpose_of(result)->append(commands_, output, result, across_->outer, across_->inner, across_->length);
}

}  // namespace clsplice::detail
