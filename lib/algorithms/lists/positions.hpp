// From the objects' counts to the starts that the user gets, by the library's own scans and maps.
#pragma once

#include <cstdint>
#include <optional>

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/scan/scan.hpp"

namespace clsplice::detail {

/// Positions are an array of the count type, with one element more than there are objects. Each function uses its
/// queue.
class Positions {
 public:
  struct Compacted {
    Array starts;
    Array nonempty_indices;
    Array compressed_indices;
  };

  Positions(ContextState& state, const UserCode& code, const std::vector<cl::Device>& devices, bool will_compact);

  /// Turns counts into starts, in place. A sum that does not fit saturates.
  void accumulate(const Array& positions, const Allocator& allocator) const;
  /// Blocks.
  static std::uint64_t last_of(const Array& positions);
  /// In the index type, which must hold them.
  Array as_indices(const Array& positions, const Allocator& allocator) const;
  /// Without the empty lists, in the index type. Blocks.
  Compacted compact(const Array& positions, const Allocator& allocator) const;

 private:
  DType index_type_;
  Scan accumulate_;
  std::optional<Elementwise> narrow_;
  std::optional<Scan> number_nonempty_;
  std::optional<Elementwise> keep_nonempty_;
};

}  // namespace clsplice::detail
