// An expression that is too large for one kernel. Its operations are put in order, and dealt into *parts* that each
// fit. What a later part needs of an earlier one is evaluated into an array.
#include <algorithm>
#include <unordered_map>

#include "algorithms/expression/assignment.hpp"
#include "algorithms/expression/fusion.hpp"

namespace clsplice::detail {
namespace {

struct Placed {
  const ExprNode* node;
  std::size_t part = 0;
  std::size_t last_user = 0;  ///< The part.
  Expr within{};              ///< For its own part, with arrays in place of what earlier ones have made.
  Expr evaluated{};
};

/// An axis may take the room of three inputs.
std::size_t most_inputs_of(const ExprNode& root) {
  return std::min(most_inputs, 26 - 3 * std::min<std::size_t>(root.shape->size(), 7));
}

class Parts {
 public:
  explicit Parts(const ExprNode& root) : most_inputs_(most_inputs_of(root)) {
    put_in_order(root);
    for (Placed& placed : order_) deal(placed);
  }

  std::size_t count() const { return part_ + 1; }

  /// Returns the last part.
  Expr evaluate_earlier(CommandList& commands) {
    for (Placed& placed : order_) {
      const ExprNode& node = *placed.node;
      std::vector<Expr> operands;
      for (const Expr& operand : node.operands()) {
        const Placed* made = place_of(operand.node());
        operands.push_back(made == nullptr ? operand : made->part == placed.part ? made->within : made->evaluated);
      }
      placed.within = make_node(node.family, node.name, node.type, operands);
      if (placed.last_user > placed.part)
        placed.evaluated = append_evaluation(commands, placed.within, /*is_scratch=*/true);
    }
    return order_.back().within;
  }

 private:
  /// Null for a leaf, or a node that is not in order yet.
  Placed* place_of(const ExprNode& node) {
    const auto found = numbers_.find(&node);
    return found != numbers_.end() ? &order_[found->second] : nullptr;
  }

  /// The deepest operand comes first, so that few values wait for a later part.
  void put_in_order(const ExprNode& root) {
    for (std::vector path{&root}; !path.empty();) {
      const ExprNode* next = nullptr;
      for (const Expr& operand : path.back()->operands()) {
        const ExprNode& node = operand.node();
        if (!node.is_leaf() && place_of(node) == nullptr && (next == nullptr || node.depth > next->depth)) next = &node;
      }
      if (next != nullptr) {
        path.push_back(next);
      } else {
        numbers_.emplace(path.back(), order_.size());
        order_.push_back({path.back()});
        path.pop_back();
      }
    }
  }

  void add_inputs(const ExprNode& user) {
    for (const Expr& operand : user.operands()) {
      const ExprNode& node = operand.node();
      const auto is_alike = [&](const ExprNode* input) {
        return input == &node || (input->family == Family::array && node.family == Family::array &&
                                  is_same_view(*input->first_array, *node.first_array));
      };
      const bool is_input = node.is_leaf() || place_of(node)->part < part_;
      if (is_input && std::ranges::none_of(inputs_, is_alike)) inputs_.push_back(&node);
    }
  }

  void deal(Placed& placed) {
    add_inputs(*placed.node);
    if (++operations_ > most_operations || inputs_.size() > most_inputs_) {
      ++part_;
      operations_ = 1;
      inputs_.clear();
      add_inputs(*placed.node);
    }
    placed.part = part_;
    for (const Expr& operand : placed.node->operands()) {
      if (Placed* used = place_of(operand.node())) used->last_user = part_;
    }
  }

  std::size_t most_inputs_;
  std::vector<Placed> order_;
  std::unordered_map<const ExprNode*, std::size_t> numbers_;
  // Of the part that is being filled.
  std::size_t part_ = 0;
  std::size_t operations_ = 0;
  std::vector<const ExprNode*> inputs_;
};

}  // namespace

Expr within_one_kernel(CommandList& commands, const Expr& value) {
  if (value.node().tree_size <= most_inputs_of(value.node()) * 3 / 2)
    return value;  // No operation has more than three operands.
  Parts parts(value.node());
  return parts.count() == 1 ? value : parts.evaluate_earlier(commands);
}

}  // namespace clsplice::detail
