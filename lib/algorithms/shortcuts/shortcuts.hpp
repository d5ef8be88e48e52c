// The specs behind the shortcuts. Each function throws ArgumentError for types that its shortcut does not take.
#pragma once

#include "clsplice/elementwise.hpp"
#include "clsplice/reduction.hpp"
#include "clsplice/scan.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

struct ShortcutTypes {
  DType x_dtype{};
  DType y_dtype{};  ///< Of dot's second array; by default `x_dtype`.
  DType dtype{};    ///< The call's, which may be left out; for arange, the result's.

  friend bool operator==(const ShortcutTypes&, const ShortcutTypes&) = default;
};

ReductionSpec sum_spec(const ShortcutTypes& types);
ReductionSpec dot_spec(const ShortcutTypes& types);
ReductionSpec minimum_spec(const ShortcutTypes& types);
ReductionSpec maximum_spec(const ShortcutTypes& types);
ScanSpec cumsum_spec(const ShortcutTypes& types);
ElementwiseSpec arange_spec(const ShortcutTypes& types);
/// For counted views.
ElementwiseSpec copy_spec(const ShortcutTypes& types);

/// The algorithm for these types, built on first use. It is recorded unless `kind` is empty.
template <class Algorithm, class Spec>
std::shared_ptr<const Algorithm> shortcut(const CommandList& commands, std::string_view kind,
                                          Spec (*make_spec)(const ShortcutTypes&), const ShortcutTypes& types) {
  auto algorithm = commands.state().shared<Algorithm>(commands.queue()->device, std::pair(make_spec, types),
                                                      [&] { return make_spec(types); });
  if (!kind.empty()) commands.state().record(kind, types);
  return algorithm;
}

/// Halves as their bits, as these specs take them. It may be null.
Array as_stored(const Array& array);
/// The call's `dtype`, or else that of `x`.
const DType& named_result(const ShortcutTypes& types);
/// Then a reduction leaves floats, and the map of `to_half_spec` rounds them.
bool gives_halves(const ShortcutTypes& types);
ElementwiseSpec to_half_spec(const ShortcutTypes& types);

Array arange_part(const cl::CommandQueue& queue, const DType& dtype, std::size_t size, const Allocator& allocator,
                  const Placement& placement);

struct ExtremeTypes {
  DType x_dtype{};
  DType index_dtype = "int";

  friend bool operator==(const ExtremeTypes&, const ExtremeTypes&) = default;
};

/// The two steps of argmin, or of argmax.
ReductionSpec finding_spec(const ExtremeTypes& types, bool is_largest);
ElementwiseSpec unpacking_spec(const ExtremeTypes& types, bool is_largest);

/// A new array with the shape or the count of another.
inline Array allocate_alike(CommandList& commands, const Array& model, const DType& dtype) {
  const Array flat = commands.allocate_like(model, dtype);
  return model.count() ? flat : flat.reshape(model.shape());
}

}  // namespace clsplice::detail
