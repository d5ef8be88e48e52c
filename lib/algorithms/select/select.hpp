// The algorithm behind copy_if, remove_if, partition and unique.
#pragma once

#include <string_view>

#include "clsplice/select.hpp"
#include "primitives/tiles.hpp"

namespace clsplice::detail {

enum class Selection { copy_if, remove_if, partition, unique };

std::string_view to_string(Selection selection);

struct SelectSpec {
  Selection selection = Selection::copy_if;
  DType dtype{};   ///< Of `ary`.
  Snippet test{};  ///< The predicate, or `is_equal_expr`.
  std::vector<Parameter> extra_args{};
  DType index_dtype = "int";
  std::vector<cl::Device> devices{};
  Snippet preamble{};
  Options options{};
};

/// For a `unique` that is given no `is_equal_expr`.
SelectSpec with_default_comparison(SelectSpec spec);

SpecText select_text(const SelectSpec& spec);

class Selector {
 public:
  Selector(ContextState& state, const SelectSpec& spec);

  /// `out_false` is null unless this is a partition.
  Partitioned enqueue(const SelectCall& call, std::span<const Argument> args) const;
  const UserCode& code() const { return kernels_.code(); }

 private:
  const DType& element_type() const { return kernels_.code().parameters.front().dtype; }
  Hook test_hook() const;
  const FittedProgram& program(const Target& wanted) const;
  void launch(Submission& submission, const Target& target, const Binding& binding, const RawArguments& results) const;

  Selection selection_;
  KernelSet kernels_;
  Effects effects_;
  Streams streams_;
};

}  // namespace clsplice::detail
