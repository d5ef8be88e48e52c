// From the objects' counts to the starts that the user gets, by the library's own scans and maps.
#pragma once

#include <cstdint>
#include <optional>

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/scan/scan.hpp"

namespace clsplice::detail {

/// Positions are an array of the count type, with one element more than there are objects. They may be counted.
class Positions {
 public:
  struct Compacted {
    Array starts;
    Array nonempty_indices;
    Array compressed_indices;
  };

  Positions(ContextState& state, const UserCode& code, const std::vector<cl::Device>& devices, bool will_compact);

  /// Turns counts into starts, in place. A sum that does not fit saturates.
  void accumulate(CommandList& commands, const Array& positions) const {
    accumulate_.append(commands, {}, arguments(positions));
  }
  /// For each start, how many lists before it are not empty.
  Array number_nonempty(CommandList& commands, const Array& positions) const;
  /// Waits for the device.
  static std::uint64_t last_of(const Array& positions);
  /// In the index type, which must hold them.
  Array as_indices(CommandList& commands, const Array& positions) const;
  /// Without the empty lists, in the index type. Either it `waits` for `numbers`, or the first two are counted views.
  Compacted compact(CommandList& commands, const Array& positions, const Array& numbers, bool waits) const;

 private:
  DType index_type_;
  Scan accumulate_;
  std::optional<Elementwise> narrow_;
  std::optional<Scan> number_nonempty_;
  std::optional<Elementwise> keep_nonempty_;
};

}  // namespace clsplice::detail
