// The shortcuts that give one value, and arange. Each rank finds its part's result, and then that of all the parts'.
#include "algorithms/distributed/shortcut_part.hpp"
#include "clsplice/mpi/functions.hpp"
#include "mpi/ranks.hpp"
#include "mpi/terms.hpp"
#include "primitives/index_type.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {
namespace detail {
namespace {

/// `y` is for a dot.
Reduced shortcut_across(MPI_Comm comm, const char* kind, ReductionSpec (*make_spec)(const ShortcutTypes&),
                        const ShortcutCall& call, const Array& x, const Array* y = nullptr) {
  const Ranks ranks(comm, fmt::format("mpi::{}", kind));
  std::unique_ptr<const ShortcutPart> part;
  const Parts parts = ranks.meet([&] {
    const std::size_t size = checked_part(kind, x, "x", call);
    if (y != nullptr && checked_part(*y, "y") != size) refuse("dot: x has {} elements and y has {}", size, y->size());
    part = ShortcutPart::of(kind, make_spec, call, x, y != nullptr ? *y : Array());
    return Offer{fmt::format("{}{} as {}{}", x.dtype().name(), y != nullptr ? " and " + y->dtype().name() : "",
                             part->dtype().name(), part->is_exact() ? ", exactly" : ""),
                 size};
  });
  const std::string totals = ranks.gather(part->total_bytes(), [&] { return part->total(); });
  return ranks.agreed([&] { return part->finish(parts.operands_among(totals)); });
}

/// Among equal extremes of the parts, the same function picks the first part's.
Extreme extreme_across(MPI_Comm comm, const char* kind, Extreme (*find)(const Expr&, const ExtremeCall&),
                       const Array& x, ExtremeCall call) {
  const Ranks ranks(comm, fmt::format("mpi::{}", kind));
  const bool has_index_dtype = call.index_dtype.kind() != Kind::none;
  const Parts parts = ranks.meet([&] {
    const std::size_t size = checked_part(kind, x, "x", call);
    return Offer{x.dtype().name() + (has_index_dtype ? ", with an index of " + call.index_dtype.name() : ""), size};
  });
  if (!has_index_dtype) call.index_dtype = index_type_for(parts.total());

  const std::size_t value_size = x.dtype().size();
  const std::size_t entry_size = value_size + sizeof(cl_long);
  const std::string entries = parts.of_nonempty(ranks.gather(entry_size, [&] {
    const Extreme own = find(x, call);
    if (parts.total() > largest_value(call.index_dtype))
      refuse("{}: a length of {} is too large for the index_dtype {}", kind, parts.total(), call.index_dtype.name());
    return read_bytes(own.value) +
           shifted(read_bytes(own.index), call.index_dtype.size(), parts.placement_of(ranks.own()).first);
  }));

  return ranks.agreed([&] {
    if (entries.empty()) return find(x, call);
    std::string values;
    for (std::size_t at = 0; at < entries.size(); at += entry_size) values += entries.substr(at, value_size);
    const CommandList commands(x, call);
    Extreme best = find(array_of_bytes(commands.state(), commands.queue(), x.dtype(), values, call.allocator), call);
    std::uint64_t winner = 0;
    read_into(&winner, best.index);
    write_all(best.index, &entries[winner * entry_size + value_size]);
    return best;
  });
}

}  // namespace
}  // namespace detail

using namespace detail;

Reduced mpi::sum(MPI_Comm comm, const Array& x, const ShortcutCall& call) {
  return shortcut_across(comm, "sum", sum_spec, call, x);
}

Reduced mpi::dot(MPI_Comm comm, const Array& x, const Array& y, const ShortcutCall& call) {
  return shortcut_across(comm, "dot", dot_spec, call, x, &y);
}

Reduced mpi::minimum(MPI_Comm comm, const Array& x, const ShortcutCall& call) {
  return shortcut_across(comm, "minimum", minimum_spec, call, x);
}

Reduced mpi::maximum(MPI_Comm comm, const Array& x, const ShortcutCall& call) {
  return shortcut_across(comm, "maximum", maximum_spec, call, x);
}

Extreme mpi::argmin(MPI_Comm comm, const Array& x, const ExtremeCall& call) {
  return extreme_across(comm, "argmin", clsplice::argmin, x, call);
}

Extreme mpi::argmax(MPI_Comm comm, const Array& x, const ExtremeCall& call) {
  return extreme_across(comm, "argmax", clsplice::argmax, x, call);
}

Array mpi::arange(MPI_Comm comm, const cl::CommandQueue& queue, const DType& dtype, const UncheckedSize& size,
                  const Allocator& allocator) {
  const Ranks ranks(comm, "mpi::arange");
  const Parts parts = ranks.meet([&] { return Offer{dtype.name(), size.checked()}; });
  return ranks.agreed(
      [&] { return arange_part(queue, dtype, size.checked(), allocator, parts.placement_of(ranks.own())); });
}

}  // namespace clsplice
