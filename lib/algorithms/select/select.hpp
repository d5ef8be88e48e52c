// The algorithm behind copy_if, remove_if, partition and unique.
#pragma once

#include <string_view>

#include "clsplice/select.hpp"
#include "primitives/streams.hpp"

namespace clsplice::detail {

enum class Selection { copy_if, remove_if, partition, unique };

std::string_view to_string(Selection selection);

struct SelectSpec {
  Selection selection = Selection::copy_if;
  DType dtype{};   ///< Of `ary`.
  Snippet test{};  ///< The predicate, or `is_equal_expr`.
  std::vector<Parameter> extra_args{};
  DType index_dtype = "int";
  Devices devices{};
  Snippet preamble{};
  Options options{};

  friend bool operator==(const SelectSpec&, const SelectSpec&) = default;
};

/// For a `unique` that is given no `is_equal_expr`.
SelectSpec with_default_comparison(SelectSpec spec);

SpecText select_text(const SelectSpec& spec);

class Selector {
 public:
  Selector(ContextState& state, const SelectSpec& spec);

  /// `out_false` is null unless this is a partition, and `event` always.
  Partitioned append(CommandList& commands, std::span<const Argument> args) const;
  const UserCode& code() const { return kernels_.code(); }

 private:
  const DType& element_type() const { return kernels_.code().parameters.front().dtype; }
  Hook test_hook() const;
  Recipe make_recipe(const Target& target) const;
  void launch_kernels(const Launcher& launch, const Binding& binding) const;

  Selection selection_;
  KernelSet kernels_;
  Effects effects_;
  std::vector<Access> accesses_;
  Streams streams_;
};

}  // namespace clsplice::detail
