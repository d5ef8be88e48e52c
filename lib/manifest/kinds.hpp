// Specs as a manifest lists them.
#pragma once

#include "algorithms/descriptor.hpp"

namespace clsplice::detail {

inline const std::vector<SpecKind>& spec_kinds() { return all_algorithms().kinds; }

inline Fields fields_of(InputFetch& spec) {
  return {CLSPLICE_FIELD(name), CLSPLICE_FIELD(array), CLSPLICE_FIELD(offset)};
}
inline Fields fields_of(ListDeclaration& spec) { return {CLSPLICE_FIELD(name), CLSPLICE_FIELD(dtype)}; }

struct ListedSpec {
  const SpecKind* kind = nullptr;
  std::any spec{};
  std::vector<DType> structs{};  ///< Those that its names may mean.
  std::string label{};
};

}  // namespace clsplice::detail
