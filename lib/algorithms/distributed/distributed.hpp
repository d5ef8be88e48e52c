// The device's side of the algorithms across ranks, made of the local ones. It needs no MPI, so warming can have it.
#pragma once

#include <any>

#include "algorithms/distributed/column_sort.hpp"
#include "algorithms/top_k/top_k.hpp"

namespace clsplice::detail {

/// The two rounds of a top-k across ranks. Both are stable and have indices, so that ties go as in one process.
struct TopKRounds {
  /// Made by the first call, and kept with `users`.
  static std::shared_ptr<const TopKRounds> of(const TopK& users);
  explicit TopKRounds(const TopK& users);

  TopK local;
  TopK final;  ///< Among the ranks' candidates.
};

/// For an `out` that a call writes only after the ranks have met. It may be null. `x` is one of the call's arrays.
/// @throws ArgumentError, which begins with `who`.
void require_fit_out(std::string_view who, const Array& out, const DType& dtype, std::optional<std::size_t> size,
                     const Array& x);

/// What calls across ranks need besides the programs of that kind of spec, if anything.
void build_distributed(ContextState& state, std::string_view kind, const std::any& spec);

}  // namespace clsplice::detail
