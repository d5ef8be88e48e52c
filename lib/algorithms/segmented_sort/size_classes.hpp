// The host's half of `block/size_classes.cl`: lists segments by size on the device, so that each gets a fitting method.
#pragma once

#include <bit>

#include "primitives/segments.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

constexpr std::size_t size_class_of(std::size_t size) {
  return static_cast<std::size_t>(std::bit_width(std::max<std::size_t>(size, 1) - 1));
}

/// For a program that has only counted dispatch. The extent has no scalars.
inline Extent as_counted(CommandList& commands, const Extent& extent) {
  return extent.has_limits() ? extent : Extent(commands, {.count = extent.capacity()}, {}, Dispatch::counted);
}

struct SizeClassesSpec {
  DType span_type{};  ///< Of a segment's begin and size. With none, the list has the segments' numbers.
  Devices devices{};
  friend bool operator==(const SizeClassesSpec&, const SizeClassesSpec&) = default;
};

/// How the segments' work is to be cut into units.
struct UnitRules {
  std::size_t longest;       ///< Longer segments are cut short. At least 1.
  std::int64_t last_packed;  ///< The largest class that goes in packs, or -1.
  std::size_t pack_bits;
  std::size_t least_piece_class;  ///< At least `last_packed`.
  std::size_t most_pieces;        ///< Of all the segments that have several.
};

/// Scratch arrays.
struct ClassedSegments {
  Array classes;
  Array list;
};

class SizeClasses {
 public:
  SizeClasses(ContextState& state, const SizeClassesSpec& spec);

  /// The segments are cut to the extent, which has no scalars. @throws ArgumentError if they are too many.
  ClassedSegments append(CommandList& commands, const Extent& extent, const Segments& segments,
                         const UnitRules& rules) const;

 private:
  DType span_type_;
  KernelSet kernels_;
};

}  // namespace clsplice::detail
