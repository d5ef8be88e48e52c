// All that manifests, warming and tuning know of an algorithm. Each folder here has a `descriptor.cpp`.
#pragma once

#include "algorithms/spec_kind.hpp"
#include "algorithms/tunable.hpp"

namespace clsplice::detail {

struct Descriptor {
  std::vector<SpecKind> kinds{};
  std::vector<Tunable> tunables{};
};

/// Those of all algorithms, joined.
const Descriptor& all_algorithms();

}  // namespace clsplice::detail
