// One part of a longer sum, dot, minimum or maximum: its steps on the device. The caller carries the bytes between
// them.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "algorithms/shortcuts/shortcuts.hpp"
#include "clsplice/shortcuts.hpp"

namespace clsplice::detail {

/// The type of a shortcut's result, where `code` is that of its spec.
inline const DType& shortcut_result(const ShortcutTypes& types, const UserCode& code) {
  return gives_halves(types) ? named_result(types) : code.dtype;
}

class ShortcutPart {
 public:
  /// Checks the call and builds its programs. `y` is null but for a dot. `call` must outlive the part.
  static std::unique_ptr<const ShortcutPart> of(const char* kind, ReductionSpec (*make_spec)(const ShortcutTypes&),
                                                const ShortcutCall& call, const Array& x, const Array& y);
  virtual ~ShortcutPart() = default;

  virtual bool is_exact() const = 0;
  /// Of the result.
  virtual const DType& dtype() const = 0;
  virtual std::size_t total_bytes() const = 0;

  /// Before the last rounding. Waits for the device.
  virtual std::string total() const = 0;
  /// `totals` are at least one, in the order of their parts.
  virtual Reduced finish(std::string_view totals) const = 0;
};

}  // namespace clsplice::detail
