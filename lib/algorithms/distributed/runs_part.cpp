#include "algorithms/distributed/runs_part.hpp"

#include "runtime/memory/bytes.hpp"

namespace clsplice::detail {
namespace {

/// Where two parts meet, the snippets run on keys and totals that have left their arrays.
void require_placeless(const UserCode& code, std::string_view field, std::string_view snippet) {
  const std::optional<NameSet> names = possible_names_in(code, snippet);
  if (!names) {
    refuse("reduce_by_key: across ranks, {} cannot use 'i', 'N' or 'ary', and whether it does cannot be told: {}",
           field, effects_of(code, snippet, {}).doubt);
  }
  for (const char* name : {"i", "N", "ary", "global_i", "global_N"}) {
    const bool is_users =
        code.parameter_index(name).value_or(0) != 0 || code.survey.declares(name) || code.survey.macros.contains(name);
    if (names->contains(name) && !is_users) refuse("reduce_by_key: across ranks, {} cannot use '{}'", field, name);
  }
}

}  // namespace

RunsPart::RunsPart(const Array& keys, const Array& values, const Snippet& reduce_expr, const Snippet& neutral,
                   const ReduceByKeyCall& call)
    : keys_(keys), values_(values), call_(call) {
  RunsSpec spec;
  std::tie(spec, args_) = read_reduce_by_key_call(keys, values, reduce_expr, neutral, call);
  const CommandList commands(keys, call);
  finder_ =
      shared_with_current_headers<RunFinder>(commands.state(), commands.queue()->device, spec, RunFinder::text_of);
  require_placeless(code(), "is_equal_expr", call.is_equal_expr);
  require_placeless(code(), "reduce_expr", reduce_expr);
  finder_->build_part_variants();
  commands.state().record("mpi_reduce_by_key", spec);
}

std::string RunsPart::reduce() {
  CommandList commands(keys_, call_);
  const RunFinder::Found found = finder_->append(commands, args_);
  runs_.event = commands.submit();
  runs_.keys = resolved(found.keys);
  runs_.values = with_count(found.ends, {}).slice(0, runs_.keys.size());
  if (keys_.size() == 0) return {};

  std::string ends(ends_bytes(), '\0');
  CommandList reading(keys_, call_);
  reading.read(runs_.keys.slice(0, 1), ends.data());
  reading.read(flat_slice(keys_, keys_.size() - 1, 1), &ends[keys_.dtype().size()]);
  reading.read(runs_.values.slice(0, 1), &ends[2 * keys_.dtype().size()]);
  reading.submit_and_wait();
  ends.back() = runs_.keys.size() == 1 ? 1 : 0;
  return ends;
}

ReducedByKey RunsPart::finish(std::string_view ends, std::size_t own) const {
  if (keys_.size() == 0 || ends.size() == ends_bytes()) return runs_;
  CommandList commands(keys_, call_);
  std::size_t taken = 0;
  const auto take_from_each = [&](const DType& dtype, std::size_t count) {
    std::string bytes;
    for (std::size_t at = taken; at < ends.size(); at += ends_bytes()) bytes += ends.substr(at, count * dtype.size());
    taken += count * dtype.size();
    return array_of_bytes(commands.state(), commands.queue(), dtype, bytes, call_.allocator);
  };
  std::vector<Argument> args = args_;
  args.front() = take_from_each(keys_.dtype(), 2);
  args.back() = take_from_each(values_.dtype(), 1);
  const Array is_one_run = take_from_each(dtype_of<cl_uchar>(), 1);
  const Array goes_on = finder_->append_seams(commands, args, is_one_run, own, runs_.values);
  const cl::Event event = commands.submit();
  const std::size_t first = goes_on.item<cl_uchar>();
  return {runs_.keys.slice(first, runs_.keys.size()), runs_.values.slice(first, runs_.keys.size()), event};
}

}  // namespace clsplice::detail
