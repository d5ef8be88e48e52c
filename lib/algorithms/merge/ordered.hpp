// What the algorithms on two sorted arrays share.
#pragma once

#include "algorithms/merge/comparator.hpp"
#include "algorithms/merge/pass.hpp"
#include "clsplice/merge.hpp"
#include "primitives/policy_table.hpp"

namespace clsplice::detail {

enum class OrderedWork {
  merge,
  lower_bound,
  upper_bound,
  set_intersection,
  set_union,
  set_difference,
  set_symmetric_difference,
  inner_join,
  join_pairs,  ///< A step of that.
};

std::string_view to_string(OrderedWork work);

struct OrderedSpec {
  OrderedWork work = OrderedWork::merge;
  DType dtype{};
  DType value_dtype{};  ///< Of a merge that has values.
  Snippet less_expr{};
  std::vector<Parameter> extra_args{};
  DType index_dtype = "int";
  Devices devices{};
  Snippet preamble{};
  Options options{};
  bool has_radix_order = false;  ///< For a merge with no snippet: each call names the order.

  friend bool operator==(const OrderedSpec&, const OrderedSpec&) = default;
};

SpecText ordered_text(const OrderedSpec& spec);

class OrderedKernels {
 public:
  const UserCode& code() const { return kernels_.code(); }

 protected:
  OrderedKernels(ContextState& state, const OrderedSpec& spec);

  /// Checks that both arrays hold this spec's keys, and tells the list of them and of the extra arguments.
  Binding bind(CommandList& commands, const Array& a, const Array& b, std::span<const Argument> extras) const;

  /// For the algorithms whose runs are those of `merge/two_arrays.cl`. The policy is from that table.
  Recipe two_arrays_recipe(const Target& target, const PolicyTable& table, std::size_t payload_size) const;
  struct TwoArrays {
    Launcher launch;
    Array count;  ///< Of both together; null unless one is counted.
  };
  /// Their launcher, whose extent is both lengths together. `more` are the values of the algorithm's own parameters.
  TwoArrays launcher_for(CommandList& commands, const Binding& binding, const KeysAndValues& a, const KeysAndValues& b,
                         const KernelArguments& more = {}) const;

  OrderedWork work_;
  KernelSet kernels_;
  Comparator comparator_;
  Effects effects_;  // Of the comparison.

 private:
  std::vector<Access> accesses_;
};

class Merger : public OrderedKernels {
 public:
  Merger(ContextState& state, const OrderedSpec& spec);

  /// With `has_radix_order`, `order` is a KeyFormat's flip and mask.
  KeysAndValues append(CommandList& commands, const KeysAndValues& a, const KeysAndValues& b,
                       std::span<const Argument> extras = {}, const KernelArguments& order = {}) const;
};

class SetOperation : public OrderedKernels {
 public:
  SetOperation(ContextState& state, const OrderedSpec& spec);

  /// The result's `event` is null.
  Selected append(CommandList& commands, const Array& a, const Array& b, std::span<const Argument> extras = {}) const;

 private:
  Recipe make_recipe(const Target& target) const;
};

/// Also makes a join's two searches, which `search/common.cl` describes.
class Searcher : public OrderedKernels {
 public:
  Searcher(ContextState& state, const OrderedSpec& spec);

  /// These begin their buffers. `places` is as long as the needles, with their count.
  struct Results {
    Array places;
    Array matches{};
  };
  void append(CommandList& commands, const Array& keys, const Array& needles, bool needles_sorted,
              const Results& results, std::span<const Argument> extras = {}) const;

 private:
  bool is_for_join() const { return work_ == OrderedWork::inner_join || work_ == OrderedWork::join_pairs; }
  Recipe make_recipe(const Target& target) const;
};

}  // namespace clsplice::detail
