#include "algorithms/merge/joiner.hpp"

#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

/// The sum saturates. No term is negative, so for an `int` that is a minimum, which is quicker than `add_sat`.
ScanSpec join_ends_spec(const DType& dtype, const Devices& devices) {
  return {.arguments = "T* ends, T* total",
          .dtype = dtype,
          .input_expr = "ends[i]",
          .scan_expr = dtype == dtype_of<cl_int>() ? "min((uint)a + b, (uint)INT_MAX)" : "add_sat(a, b)",
          .neutral = "0",
          .output_statement = "ends[i] = item; if (i == N - 1) total[0] = item",
          .index_dtype = dtype,
          .devices = devices,
          .name = "join_ends",
          .type_aliases = {{"T", dtype}}};
}

}  // namespace

Joiner::Joiner(ContextState& state, const OrderedSpec& spec)
    : matches_(state, spec),
      ends_(state, join_ends_spec(index_type_of(code()), spec.devices)),
      pairs_(state, {.work = OrderedWork::join_pairs,
                     .dtype = index_type_of(code()),
                     .index_dtype = index_type_of(code()),
                     .devices = spec.devices}) {}

Joiner::Matches Joiner::append_matches(CommandList& commands, const Array& a, const Array& b,
                                       std::span<const Argument> extras, bool are_kept) const {
  require_indexable(code(), a.capacity());
  const DType& dtype = index_type_of(code());
  const auto for_each_key = [&] {
    return are_kept ? commands.allocate_like(a, dtype) : with_count(commands.scratch(dtype, a.capacity()), a.count());
  };
  Matches matches{for_each_key(), for_each_key(), commands.allocate(dtype, 1)};
  matches_.append(commands, b, a, /*needles_sorted=*/true, {matches.firsts, matches.ends}, extras);
  if (a.count() || a.capacity() == 0) commands.zero(matches.total);  // The scan may have no last index.
  ends_.append(commands, {}, arguments(matches.ends, matches.total));
  return matches;
}

Joined Joiner::append_pairs(CommandList& commands, const Matches& matches, std::size_t capacity,
                            const Array& count) const {
  require_indexable(code(), capacity, "the capacity");
  const auto for_each_pair = [&] { return with_count(commands.allocate(index_type_of(code()), capacity), count); };
  Joined pairs{for_each_pair(), for_each_pair(), {}};
  pairs_.append(commands, matches.ends, matches.firsts, /*needles_sorted=*/true, {pairs.left, pairs.right});
  return pairs;
}

}  // namespace clsplice::detail
