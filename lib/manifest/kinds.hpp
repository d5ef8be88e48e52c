// The kinds of spec that a manifest can list.
#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "clsplice/lists.hpp"
#include "clsplice/scan.hpp"
#include "codegen/parameters.hpp"
#include "runtime/context/context_state.hpp"

namespace clsplice::detail {

/// An enumeration, whose values count from 0.
struct Choice {
  std::vector<std::string_view> names;
  std::function<std::size_t()> get;
  std::function<void(std::size_t)> set;
};

/// A member of a spec, under its name in a manifest. Reading, writing and comparing specs all go by these.
struct Field {
  std::string_view name;
  std::variant<Snippet*, DType*, bool*, int*, Options*, Names*, TypeAliases*, std::map<std::string, std::string>*,
               std::vector<Parameter>*, std::vector<InputFetch>*, std::vector<ListDeclaration>*, std::optional<Size>*,
               std::shared_ptr<Choice>>
      value;
  bool is_required = false;  ///< Set where the spec's own checks would not name it.
};

using Fields = std::vector<Field>;

Fields fields_of(InputFetch& fetch);
Fields fields_of(ListDeclaration& list);

struct SpecKind {
  std::string_view name;
  std::any defaults;
  std::function<Fields(std::any& spec)> fields;
  /// Asks the state for every program that any call with this spec could need.
  std::function<void(ContextState& state, const std::any& spec)> build;
  /// The same for what calls across ranks need besides; empty if they need nothing more.
  std::function<void(ContextState& state, const std::any& spec)> build_across_ranks{};
};

const std::vector<SpecKind>& spec_kinds();

/// A spec as a manifest has it.
struct ListedSpec {
  const SpecKind* kind = nullptr;
  std::any spec{};
  std::vector<DType> structs{};  ///< Those that its names may mean.
  std::string label{};
};

}  // namespace clsplice::detail
