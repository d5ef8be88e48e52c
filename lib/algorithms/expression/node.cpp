#include "algorithms/expression/node.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/check.hpp"
#include "runtime/launch/scalars.hpp"
#include "runtime/memory/storage.hpp"

namespace clsplice {
namespace detail {
namespace {

/// A counted view's length is not known here, so it goes only with others of its capacity, and with single elements.
void require_no_stretching(const ExprNode& node) {
  if (node.first_counted == nullptr) return;
  for (const Expr& operand : node.operands()) {
    const Array* counted = operand.node().first_counted;
    if (counted == nullptr || view_of(*counted).shape == *node.shape) continue;
    refuse("{}: a counted view of the capacity {} cannot be broadcast to the shape {}", node.name, counted->capacity(),
           describe(*node.shape));
  }
}

Expr scalar_node(Argument value, Numeric type, const DType& other_dtype = {}) {
  auto node = std::make_shared<ExprNode>();
  node->family = Family::scalar;
  node->type = type;
  node->value = std::move(value);
  if (type.kind == Kind::none) node->leaf_dtype = other_dtype;
  return Expr(std::move(node));
}

/// As in NumPy, a number that is too large for floats becomes an infinity.
Argument rounded_for(const Argument& scalar, Numeric type) {
  const auto* real = std::get_if<double>(&scalar.value());
  const auto* complex = std::get_if<std::complex<double>>(&scalar.value());
  if (type.real().size == sizeof(double)) return scalar;
  if (real != nullptr) return static_cast<float>(*real);
  return complex != nullptr ? Argument(std::complex<float>(*complex)) : scalar;
}

}  // namespace

/// A loop may have made a chain so long that recursion would overflow the stack.
ExprNode::~ExprNode() {
  constexpr std::size_t harmless_depth = 100;
  thread_local std::vector<Expr>* dying = nullptr;
  if (depth < harmless_depth) return;
  std::vector<Expr> own;
  if (dying == nullptr) dying = &own;
  std::ranges::move(all_operands, std::back_inserter(*dying));
  if (dying != &own) return;
  while (!own.empty()) {
    const Expr last = std::move(own.back());
    own.pop_back();
  }
  dying = nullptr;
}

std::size_t ExprNode::size() const {
  return std::reduce(shape->begin(), shape->end(), std::size_t{1}, std::multiplies());
}

std::string describe(const Shape& shape) { return fmt::format("{{{}}}", fmt::join(shape, ", ")); }

const Shape* broadcast(const Shape& a, const Shape& b, Shape& made) {
  if (b.empty() || a == b) return &a;
  if (a.empty()) return &b;
  Shape both = a.size() >= b.size() ? a : b;
  const Shape& shorter = a.size() >= b.size() ? b : a;
  auto extent = both.end() - std::ssize(shorter);
  for (const std::size_t other : shorter) {
    if (*extent != other && *extent != 1 && other != 1) return nullptr;
    if (*extent == 1) *extent = other;
    ++extent;
  }
  return &(made = std::move(both));
}

Expr make_node(Family family, std::string_view name, Numeric type, std::span<Expr> operands) {
  auto node = std::make_shared<ExprNode>();
  node->family = family;
  node->name = name;
  node->type = type;
  for (Expr& operand : operands) {
    const ExprNode& other = operand.node();
    const Shape* shape = broadcast(*node->shape, *other.shape, node->own_shape);
    if (shape == nullptr)
      refuse("{}: the shapes {} and {} do not broadcast", name, describe(*node->shape), describe(*other.shape));
    node->shape = shape;
    node->all_operands.at(node->arity++) = std::move(operand);
    node->first_array = node->first_array != nullptr ? node->first_array : other.first_array;
    node->first_counted = node->first_counted != nullptr ? node->first_counted : other.first_counted;
    node->depth = std::max(node->depth, other.depth + 1);
    node->tree_size = std::min(node->tree_size + other.tree_size, SIZE_MAX / 2);
  }
  if (node->shape == &node->own_shape &&
      std::reduce(node->shape->begin(), node->shape->end(), 1.0, std::multiplies()) >= 0x1p62)
    refuse("{}: the shape {} has too many elements", name, describe(*node->shape));
  require_no_stretching(*node);
  return Expr(std::move(node));
}

bool is_out_of_range(const Expr& value, Numeric type) {
  const ExprNode& node = value.node();
  return node.family == Family::scalar && node.type.is_integer() && type.is_integer() && node.type != type &&
         !convert_scalar(node.value.value(), {.dtype = type.dtype()});
}

Expr converted(Expr value, Numeric type, std::string_view who) {
  const ExprNode& node = value.node();
  if (node.type.kind == Kind::none)
    refuse("{}: expected numbers, got {}; an array's view may show them", who, describe(value.dtype()));
  if (node.type == type) return value;
  if (is_out_of_range(value, type))
    refuse("{}: {} does not fit {}", who, describe(node.value.value()), type.dtype().name());
  const bool is_whole = node.type.is_integer() && type.is_integer();
  if (node.family == Family::scalar && (is_whole || is_assignable(node.type, type)))
    return scalar_node(rounded_for(node.value, type), type);
  return make_node(Family::cast, "cast", type, std::span(&value, 1));
}

const Array& first_array_of(const Expr& value) {
  const Array* array = value.node().first_array;
  if (array == nullptr) refuse("the expression has no array, and so no shape and no queue");
  return *array;
}

const Array* bare_array(const Expr& value) {
  return value.node().family == Family::array ? value.node().first_array : nullptr;
}

}  // namespace detail

Expr::Expr(const Array& array) {
  const detail::ArrayView& view = detail::view_of(array);
  auto node = std::make_shared<detail::ExprNode>();
  node->type = detail::Numeric::of(view.dtype);
  node->value = array;
  node->shape = &view.shape;
  node->first_array = &std::get<Array>(node->value.value());
  node->first_counted = view.count ? node->first_array : nullptr;
  node_ = std::move(node);
}

Expr::Expr(const Argument& scalar, const DType& dtype)
    : Expr(detail::scalar_node(scalar, detail::Numeric::of(dtype), dtype)) {}

const detail::ExprNode& Expr::node() const {
  if (!node_) detail::refuse("the expression is null");
  return *node_;
}

const DType& Expr::dtype() const {
  if (const Array* array = detail::bare_array(*this)) return array->dtype();
  return node_->type.kind != DType::Kind::none ? node_->type.dtype() : node_->leaf_dtype;
}

const std::vector<std::size_t>& Expr::shape() const { return *node().shape; }

}  // namespace clsplice
