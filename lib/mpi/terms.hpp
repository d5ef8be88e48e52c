// What the ranks must have alike, in the words of an Offer, and what none of them may have.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "algorithms/segments/division.hpp"

namespace clsplice::detail {

/// "the spec 'name' (1a2b3c4d)", with a digest of all that decides what the snippets compute.
std::string terms_of(const UserCode& code, std::string_view other_fields = {});

/// ", with modulus = 7", for each number among the arguments that an operator reads: a snippet of `a` and `b`, which
/// also joins what other ranks have made. The arguments have been checked. Waits for those that are on the device.
std::string terms_of_operator(const UserCode& code, std::string_view field, std::span<const Argument> args,
                              const WaitList& wait_for);

/// The size of an array that is a rank's part. @throws ArgumentError if it is counted, or a broadcast is using it.
std::size_t checked_part(const Array& array, std::string_view name);

/// The same for a function's first array, with the settings that would divide it.
template <class Settings>
std::size_t checked_part(std::string_view function, const Array& array, std::string_view name, const Settings& call) {
  require_undivided(call, function, "a call across ranks");
  return checked_part(array, name);
}

/// With `global_i`, a range must be all that comes before its end.
void require_plain_range(const UserCode& code, const std::optional<Range>& range);

}  // namespace clsplice::detail
