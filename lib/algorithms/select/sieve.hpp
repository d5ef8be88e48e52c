// The test of each element of an array, with which a selection begins, and so does a search for runs.
#pragma once

#include <string_view>

#include "clsplice/select.hpp"
#include "primitives/call_snippets.hpp"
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

/// For a `unique` that is given no `is_equal_expr`. Where nothing needs the preamble and options, it drops them.
SelectSpec with_default_comparison(SelectSpec spec, bool has_other_snippets = false);

/// The arguments are `ary`, then the extra ones; the test is the first snippet.
SpecText select_text(const SelectSpec& spec, std::string_view name);

/// The spec of a call, and its arguments. With no `test`, the elements are compared by `==`.
template <class Settings>
std::pair<SelectSpec, std::vector<Argument>> read_select_call(Selection selection, const Array& ary,
                                                              const Snippet* test, const Settings& call,
                                                              bool has_other_snippets = false) {
  SelectSpec spec{.selection = selection,
                  .dtype = ary.dtype(),
                  .test = test != nullptr ? *test : Snippet(),
                  .index_dtype = call.index_dtype,
                  .preamble = call.preamble,
                  .options = call.options};
  std::vector<Argument> args{ary};
  split_extra_arguments(call.extra_args, spec.extra_args, args);
  if (test == nullptr) spec = with_default_comparison(std::move(spec), has_other_snippets);
  return {std::move(spec), std::move(args)};
}

/// The host's half of `select/sieve.cl`.
class Sieve {
 public:
  /// `code` comes from `select_text`, and outlives it. `other_effects` are those of the rest of the algorithm.
  Sieve(const UserCode& code, Selection selection, const Effects& other_effects = {});

  const DType& element_type() const { return code_.parameters.front().dtype; }
  const Streams& streams() const { return streams_; }
  /// Whether the algorithm takes one pass there.
  bool looks_back(const Target& target) const;
  /// With the sieve's templates, and the first parameter for results: `cls_kept`. Under `cpu` it has the kernel `test`.
  Recipe begin_recipe(const Target& target, const Policy& policy) const;
  /// Checks the arguments. The indices are those of `ary`, within the counts of the arrays that the test uses.
  Indices bind(Binding& binding) const;

  /// `cls_test`, which for `unique` is whether an element differs from the one before.
  Hook test_hook() const;

 private:
  const UserCode& code_;
  Selection selection_;
  Effects test_effects_;
  std::vector<Access> accesses_;
  Streams streams_;
  bool is_repeatable_;
};

}  // namespace clsplice::detail
