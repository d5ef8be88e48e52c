// Turns the lines along an axis into rows, and back.
#pragma once

#include "primitives/map.hpp"
#include "primitives/segments.hpp"

namespace clsplice::detail {

struct TransposeSpec {
  std::size_t element_size = 0;
  Devices devices{};
  friend bool operator==(const TransposeSpec&, const TransposeSpec&) = default;
};

class Transpose {
 public:
  Transpose(ContextState& state, const TransposeSpec& spec);

  /// `from` is `matrices` x `rows` x `columns`, and `to` is the list's own.
  void append(CommandList& commands, const Array& from, const Array& to, std::size_t matrices, std::size_t rows,
              std::size_t columns) const;

 private:
  std::size_t strip_;
  KernelSet kernels_;
};

/// Where the lines are not rows already, a call works on copies in scratch memory.
class AsRows {
 public:
  /// With no axis, every array stays as it is.
  AsRows(CommandList& commands, const std::optional<Axis>& axis);

  Array input(const Array& array) const;
  /// What to write in place of a result of the list's, which may be null.
  Array output(const Array& result) const;
  /// Once that is written.
  void deliver(const Array& output, const Array& result) const;

 private:
  std::shared_ptr<const Transpose> transpose_of(const Array& array) const;

  CommandList& commands_;
  std::optional<Axis> across_;
};

}  // namespace clsplice::detail
