// A kind of spec that a manifest can list. An algorithm passes its name to `ContextState::record`.
#pragma once

#include <any>
#include <functional>
#include <variant>

#include "clsplice/lists.hpp"
#include "clsplice/scan.hpp"
#include "runtime/context/context_state.hpp"

/// A member of the variable `spec`.
#define CLSPLICE_FIELD(member) (Field{#member, &spec.member})
#define CLSPLICE_REQUIRED(member) (Field{#member, &spec.member, true})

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

/// With the fields that end every kernel class's spec.
template <class Spec>
Fields with_usual(Spec& spec, Fields fields) {
  fields.insert(fields.end(), {CLSPLICE_FIELD(preamble), CLSPLICE_FIELD(options), CLSPLICE_FIELD(name),
                               CLSPLICE_FIELD(type_aliases)});
  return fields;
}

struct SpecKind {
  template <class Spec, class Build>
  SpecKind(std::string_view kind, Fields (*fields_of)(Spec&), Build build_spec, const Spec& blank = {})
      : name(kind),
        defaults(blank),
        fields([fields_of](std::any& spec) { return fields_of(std::any_cast<Spec&>(spec)); }),
        build([build_spec](ContextState& state, const std::any& spec) {
          build_spec(state, std::any_cast<const Spec&>(spec));
        }) {}

  std::string_view name;
  std::any defaults;
  std::function<Fields(std::any& spec)> fields;
  /// Asks the state for every program that any call with this spec could need.
  std::function<void(ContextState& state, const std::any& spec)> build;
};

/// For an algorithm whose constructor builds all its programs, or all but those of `build_other_variants`.
template <class Algorithm, class Spec>
void build_all(ContextState& state, const Spec& spec) {
  const Algorithm built(state, spec);
  if constexpr (requires { built.build_other_variants(); }) built.build_other_variants();
}

/// For the kinds that end in `_by_segments`.
template <class Algorithm, class Spec>
void build_divided(ContextState& state, const Spec& spec) {
  Algorithm(state, spec).build_divided_variants();
}

}  // namespace clsplice::detail
