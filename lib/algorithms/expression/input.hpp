// The input of a function such as `sum`: an array, or an expression that takes its place in the function's spec.
#pragma once

#include "algorithms/expression/fusion.hpp"
#include "algorithms/segments/division.hpp"

namespace clsplice::detail {

/// Each declaration after a comma.
std::string declared_after(std::span<const Parameter> parameters);

/// For a function that does not fuse: the array itself, or the expression evaluated under the call's settings.
template <class Settings>
Array as_array(const Expr& value, const Settings& call) {
  const Array* array = bare_array(value);
  return array != nullptr ? *array : evaluate(value, {call.queue, call.wait_for, call.allocator});
}

class Input {
 public:
  enum class Use {
    in_order,  ///< By the flat index.
    reduced,   ///< To a result for each line along an axis, in any order.
  };

  /// `who` begins messages.
  Input(CommandList& commands, const Expr& value, std::string_view who, const Segments& segments = {},
        std::optional<int> axis = {}, Use use = Use::in_order);

  const DType& dtype() const { return dtype_; }
  /// For the algorithm's first argument. It has the input's length and count, but need not hold its elements.
  const Array& lead() const { return lead_; }
  /// In place of the call's.
  std::optional<int> axis() const { return axis_; }
  /// With the shape that it would have for the call's own axis.
  Array shaped(const Array& results) const {
    return results_shape_.empty() ? results : results.reshape(results_shape_);
  }
  bool is_fused() const { return fusion_.has_value(); }

  /// The lead, which for an array is retyped as `passed`; the expression's; and then the `others`.
  std::vector<Argument> arguments(const DType& passed, std::span<const Argument> others = {}) const;

  /// For one that `is_fused`: `ContextState::shared`, and records the spec as that `kind`. The expression takes the
  /// place of the spec's first argument, and of `x[i]` in that snippet. There it has the type `passed`; or with none
  /// its own, but for halves, which are floats.
  template <class Algorithm, class Key, class MakeSpec, class Spec>
  std::shared_ptr<const Algorithm> fused(std::string_view kind, Key key, MakeSpec make_spec, Snippet Spec::*snippet,
                                         const DType& passed) const {
    const auto make_fused = [&] {
      auto spec = make_spec();
      fuse(spec.arguments, spec.*snippet, spec.preamble, passed);
      return spec;
    };
    ContextState& state = commands_.state();
    auto algorithm = state.shared<Algorithm>(
        commands_.queue()->device, std::tuple(std::move(key), fusion_.value().formula(), lead_.dtype()), make_fused);
    if (state.settings.is_recording()) state.record(kind, make_fused());
    return algorithm;
  }

 private:
  void fuse(Snippet& arguments, Snippet& snippet, Snippet& preamble, const DType& passed) const;

  CommandList& commands_;
  DType dtype_;
  std::optional<Fusion> fusion_;
  Array lead_;
  std::optional<int> axis_;
  Shape results_shape_;
};

}  // namespace clsplice::detail
