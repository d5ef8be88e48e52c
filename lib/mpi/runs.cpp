// Each rank reduces its part, all ranks get the ends of all parts, and each mends its own first and last run.
#include "algorithms/distributed/runs_part.hpp"
#include "clsplice/mpi/functions.hpp"
#include "mpi/ranks.hpp"
#include "mpi/terms.hpp"

namespace clsplice {

ReducedByKey mpi::reduce_by_key(MPI_Comm comm, const Array& keys, const Array& values, const Snippet& reduce_expr,
                                const Snippet& neutral, const ReduceByKeyCall& call) {
  using namespace detail;
  const Ranks ranks(comm, "mpi::reduce_by_key");
  std::optional<RunsPart> part;
  const Parts parts = ranks.meet([&] {
    const std::size_t size = checked_part(keys, "keys");
    checked_part(values, "values");
    for (const ExtraArgument& extra : call.extra_args) {
      if (const auto* array = std::get_if<Array>(&extra.value.value())) checked_part(*array, extra.name);
    }
    part.emplace(keys, values, reduce_expr, neutral, call);
    std::string terms = terms_of(part->code());
    for (const char* field : {"is_equal_expr", "reduce_expr"})
      terms += terms_of_operator(part->code(), field, part->args(), call.wait_for);
    return Offer{terms, size};
  });
  const std::string ends = ranks.gather(part->ends_bytes(), [&] { return part->reduce(); });
  return ranks.agreed([&] {
    return part->finish(parts.of_nonempty(ends), parts.of_nonempty(ends, ranks.own()).size() / part->ends_bytes());
  });
}

}  // namespace clsplice
