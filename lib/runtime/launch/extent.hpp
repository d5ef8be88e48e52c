// The host's half of `base/entry.cl` and `base/number.cl`: how a kernel learns what only the device knows.
#pragma once

#include <array>
#include <span>

#include "runtime/launch/command_list.hpp"
#include "runtime/launch/indices.hpp"

namespace clsplice::detail {

/// An array that the next launches read, or a copy if they may write it as one of `written`. It may be null.
Array held_still(CommandList& commands, const Array& array, std::span<const Array> written);

using NumberArguments = std::array<KernelArgument, 3>;

/// For `cls_read_number`: an array of integers, which is indexed if it has several; or if that is null, the value.
NumberArguments number_arguments(const Array& array, std::int64_t value = 0);

/// For `cls_least_count`. The launches that follow may write the arrays `written`, and still read the counts as they
/// are now.
/// @throws ArgumentError if there are too many.
NumberArguments limit_arguments(CommandList& commands, const Limits& limits, std::span<const Array> written = {});

/// What a kernel begins with.
class Extent {
 public:
  Extent(std::size_t size) : capacity_(size) {}
  /// `written` is as for `limit_arguments`. With limits, the dispatch is counted whatever is asked for.
  Extent(CommandList& commands, const Indices& indices, std::span<const Array> written = {},
         Dispatch dispatch = Dispatch::plain);

  /// Under counted dispatch, once for each of the spec's scalars. `scalar` is null for a host value.
  void add_scalar(CommandList& commands, const Array& scalar, std::span<const Array> written);
  /// For a step that takes none of the spec's arguments. It stays counted if it has limits, or `least` asks for that.
  Extent without_scalars(Dispatch least = Dispatch::plain) const;

  std::size_t capacity() const { return capacity_; }
  bool has_limits() const { return has_limits_; }
  Dispatch dispatch() const { return arguments_.empty() ? Dispatch::plain : Dispatch::counted; }
  /// Those that follow the capacity.
  const KernelArguments& arguments() const { return arguments_; }

 private:
  std::size_t capacity_;
  bool has_limits_ = false;
  KernelArguments arguments_;
};

}  // namespace clsplice::detail
