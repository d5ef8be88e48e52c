// The algorithm behind GenericScanKernel: checks a call, picks its path and its method.
#pragma once

#include <string>

#include "algorithms/scan/methods.hpp"
#include "algorithms/scan/snippets.hpp"
#include "algorithms/tiles.hpp"
#include "runtime/binding.hpp"

namespace clsplice::detail {

class Scan {
 public:
  enum class Mode { parallel, sequential };

  Scan(ContextState& state, const ScanSpec& spec, Mode mode = Mode::parallel);

  cl::Event enqueue(const ScanCall& call, std::span<const Argument> args) const;
  /// Builds those that the constructor leaves to the first call that needs them.
  void build_other_variants() const;

 private:
  enum class Variant {
    direct,           ///< Output statements run as the items become known.
    direct_disjoint,  ///< The same with `restrict`, which pays only if the output statement loads.
    staged,           ///< All items go to scratch memory, and a map then runs the output statements.
  };

  Variant direct_variant(bool arrays_are_disjoint) const;
  bool needs_last_item(Variant variant) const;
  const ScanMethod& method(const Target& target, Variant variant) const;
  const Program& program(const Target& target, Variant variant) const;
  void check_size(const Binding& binding, std::size_t size) const;

  KernelSet kernels_;
  ScanSnippets snippets_;
  Streams streams_;
  Mode mode_;
  std::string standing_hazard_;  // Why every call is staged, if it is.
};

ScanSpec inclusive_spec(const ArrayScanSpec& spec);
ScanSpec exclusive_spec(const ArrayScanSpec& spec);

}  // namespace clsplice::detail
