#include "algorithms/expression/fusion.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "algorithms/expression/assignment.hpp"
#include "clsplice/expr_math.hpp"
#include "core/check.hpp"

namespace clsplice::detail {
namespace {

std::size_t product_of(std::span<const std::size_t> lengths) {
  return std::reduce(lengths.begin(), lengths.end(), std::size_t{1}, std::multiplies());
}

/// For `expression/quotient.cl`: 2^(63 + shift) / divisor, rounded down, and one more.
std::uint64_t multiplier_for(std::uint64_t divisor, int shift) {
  return static_cast<std::uint64_t>((__uint128_t{1} << (63 + shift)) / divisor) + 1;
}

Expr as_long_count(const Array& count) {
  const bool may_wrap = Numeric::of(count.dtype()) == numeric::uint64;
  return cast<cl_long>(may_wrap ? min(count, INT64_MAX) : Expr(count));
}

}  // namespace

Array as_stored_numbers(Array array) {
  const Numeric type = Numeric::of(array.dtype());
  if (type == numeric::boolean || type == numeric::float16) return retyped(array, stored_dtype(type));
  return array;
}

Array least_count(CommandList& commands, const Limits& counts) {
  if (counts.size() <= 1) return counts.empty() ? Array() : counts.front();
  Expr least = as_long_count(counts.front().reshape({1}));
  for (const Array& count : std::span(counts).subspan(1)) least = min(least, as_long_count(count.reshape({1})));
  return append_evaluation(commands, least);
}

bool is_same_view(const Array& a, const Array& b) {
  const ArrayView& one = view_of(a);
  const ArrayView& other = view_of(b);
  if (&one == &other) return true;
  return one.coincides(other) && one.shape == other.shape &&
         (one.count && other.count ? is_same_view(one.count, other.count) : !one.count && !other.count);
}

Fusion::Fusion(CommandList& commands, Expr value, const Shape& shape, const Array& count)
    : commands_(commands), value_(std::move(value)), shape_(shape), size_(product_of(shape)) {
  const std::size_t most_steps = std::min(value_.node().tree_size, most_operations + most_inputs);
  Seen seen;
  formula_.steps.reserve(most_steps);
  leaves_.reserve(most_steps);
  add(value_.node(), seen);
  unite_counts(count);
}

std::uint8_t Fusion::add(const ExprNode& node, Seen& seen) {
  for (std::size_t at = 0; at < seen.count; ++at) {
    if (seen.nodes[at] == &node) return seen.steps[at];
  }
  if (node.type.real() == numeric::float64 && !commands_.device().has_double) {
    refuse("the expression computes in {}, but {} has no double arithmetic (cl_khr_fp64); cast its operands to float",
           node.type.dtype().name(), commands_.device().name);
  }
  Formula::Step step{node.family, node.type, node.name};
  for (const Expr& operand : node.operands()) step.operands.at(step.arity++) = add(operand.node(), seen);
  seen.nodes.at(seen.count) = &node;
  return seen.steps[seen.count++] = node.is_leaf() ? add_leaf(node) : add_step(step);
}

/// An operation that is written twice is computed once too.
std::uint8_t Fusion::add_step(const Formula::Step& step) {
  std::vector<Formula::Step>& steps = formula_.steps;
  const auto number = (step.arity > 0 ? std::ranges::find(steps, step) : steps.end()) - steps.begin();
  if (number == std::ssize(steps)) steps.push_back(step);
  return static_cast<std::uint8_t>(number);
}

std::uint8_t Fusion::add_leaf(const ExprNode& node) {
  for (const Leaf& leaf : leaves_) {
    if (node.family == Family::array && leaf.array() != nullptr && is_same_view(*leaf.array(), *node.first_array))
      return static_cast<std::uint8_t>(leaf.step);
  }
  leaves_.push_back({formula_.steps.size(), &node.value});
  return add_step({node.family, node.type});
}

/// Only the lead keeps a count, so the results can take it on.
void Fusion::unite_counts(const Array& result_count) {
  Limits counts;
  counts.add(result_count);
  for (Leaf& leaf : leaves_) {
    if (leaf.array() == nullptr || !view_of(*leaf.array()).count) continue;
    counts.add(leaf.array()->count());
    leaf.replacement = with_count(*leaf.array(), {});
  }
  count_ = least_count(commands_, counts);
}

bool Fusion::is_whole(const Leaf& leaf) const { return leaf.array() != nullptr && leaf.array()->capacity() == size_; }

bool Fusion::varies_along(const Leaf& leaf, std::size_t axis) const {
  if (leaf.array() == nullptr) return false;
  const Shape& own = view_of(*leaf.array()).shape;
  const std::size_t from_end = shape_.size() - axis;
  return from_end <= own.size() && own[own.size() - from_end] != 1;
}

const Array* Fusion::whole_array() const {
  const auto found = std::ranges::find_if(leaves_, [&](const Leaf& leaf) { return is_whole(leaf); });
  return found != leaves_.end() ? found->array() : nullptr;
}

bool Fusion::has_array_across(std::size_t axis) const {
  return std::ranges::any_of(
      leaves_, [&](const Leaf& leaf) { return varies_along(leaf, axis) && leaf.array()->capacity() != shape_[axis]; });
}

bool Fusion::broadcasts() const {
  return std::ranges::any_of(leaves_, [&](const Leaf& leaf) {
    return leaf.array() != nullptr && !is_whole(leaf) && leaf.array()->capacity() != 1;
  });
}

void Fusion::set_lead(const Array& lead) {
  for (const Leaf& leaf : leaves_) {
    if (is_whole(leaf) && view_of(*leaf.array()).coincides(view_of(lead))) formula_.steps[leaf.step].is_lead = true;
  }
}

void Fusion::read_apart_from(const Array& written) {
  for (Leaf& leaf : leaves_) {
    const Array* array = leaf.array();
    if (array == nullptr || formula_.steps[leaf.step].is_lead || !view_of(*array).overlaps(view_of(written))) continue;
    const Array held = commands_.scratch(array->dtype(), array->size()).reshape(array->shape());
    commands_.copy(*array, held);
    leaf.replacement = held;
  }
}

std::vector<std::size_t> Fusion::first_axes(std::optional<std::size_t> apart) const {
  std::vector<std::size_t> firsts;
  for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
    if (shape_[axis] == 1 && axis != apart) continue;
    const auto goes_on = [&](const Leaf& leaf) {
      return varies_along(leaf, axis) == varies_along(leaf, firsts.back());
    };
    if (firsts.empty() || axis == apart || firsts.back() == apart || !std::ranges::all_of(leaves_, goes_on))
      firsts.push_back(axis);
  }
  return firsts;
}

std::size_t Fusion::row_length() const { return product_of(std::span(shape_).subspan(first_axes({}).back())); }

void Fusion::index(std::optional<std::size_t> apart) {
  constexpr std::size_t most_axes = 8;
  const std::vector<std::size_t> firsts = broadcasts() ? first_axes(apart) : std::vector<std::size_t>();
  if (firsts.size() > most_axes)
    refuse("the expression broadcasts along {} different axes; the limit is {}", firsts.size(), most_axes);
  formula_.rank = firsts.size();
  formula_.axis.reset();
  lengths_.clear();
  for (std::size_t which = 0; which < firsts.size(); ++which) {
    const std::size_t end = which + 1 < firsts.size() ? firsts[which + 1] : shape_.size();
    lengths_.push_back(product_of(std::span(shape_).subspan(firsts[which], end - firsts[which])));
    if (firsts[which] == apart) formula_.axis = which;
  }
  for (const Leaf& leaf : leaves_) {
    if (leaf.array() == nullptr || is_whole(leaf)) continue;
    std::uint32_t& axes = formula_.steps[leaf.step].axes = 0;
    for (std::size_t which = 0; which < firsts.size(); ++which)
      axes |= varies_along(leaf, firsts[which]) ? 1U << which : 0;
  }
}

void Fusion::index_along(std::size_t axis) { index(axis); }

void Fusion::index_by_rows() {
  index({});
  formula_.axis = formula_.rank - 1;
}

void Fusion::index_flatly() { index({}); }

std::vector<Argument> Fusion::arguments_after(Array first) const {
  std::vector<Argument> args;
  args.reserve(2 + leaves_.size() + 3 * lengths_.size());  // The caller may add one.
  args.emplace_back(std::move(first));
  for (const Leaf& leaf : leaves_) {
    if (formula_.steps[leaf.step].is_lead) continue;
    args.push_back(leaf.array() != nullptr ? Argument(as_stored_numbers(*leaf.array())) : *leaf.given);
  }
  for (std::size_t which = 1; which < lengths_.size(); ++which) {
    const std::size_t length = std::max<std::size_t>(lengths_[which], 1);
    const auto shift = static_cast<int>(std::bit_width(length - 1));
    args.emplace_back(length);
    if (formula_.divides_by(which)) args.insert(args.end(), {multiplier_for(length, shift), shift});
  }
  return args;
}

}  // namespace clsplice::detail
