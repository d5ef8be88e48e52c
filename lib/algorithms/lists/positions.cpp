#include "algorithms/lists/positions.hpp"

#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

/// With `count_type` and `start_type`, and nothing else of the user's, so that builders share these programs.
template <class Spec>
Spec completed(Spec spec, const UserCode& code, const std::vector<cl::Device>& devices) {
  spec.devices = devices;
  spec.type_aliases = {{"count_type", count_type_of(code)}, {"start_type", index_type_of(code)}};
  return spec;
}

}  // namespace

Positions::Positions(ContextState& state, const UserCode& code, const std::vector<cl::Device>& devices,
                     bool will_compact)
    : index_type_(index_type_of(code)),
      accumulate_(state, completed(offsets_spec(count_type_of(code)), code, devices)) {
  if (index_type_.size() != count_type_of(code).size()) {
    const ElementwiseSpec narrow{.arguments = "const count_type* wide, start_type* narrow",
                                 .operation = "narrow[i] = wide[i]",
                                 .name = "list_narrow"};
    narrow_.emplace(state, completed(narrow, code, devices));
  }
  if (!will_compact) return;
  ScanSpec number = offsets_spec(count_type_of(code));
  number.arguments += ", const count_type* starts";
  number.input_expr = "starts[min(i + 1, N - 1)] != starts[i]";
  number.name = "list_numbers";
  const ElementwiseSpec keep{
      .arguments =
          "const count_type* starts, const count_type* number, start_type* kept, start_type* owner, "
          "start_type* lengths",
      .operation = R"(if (i < n - 1 && starts[i + 1] == starts[i]) return;
                      kept[number[i]] = starts[i];
                      if (i < n - 1) owner[number[i]] = i;
                      else lengths[0] = number[i] + 1, lengths[1] = number[i])",
      .name = "list_compact"};
  number_nonempty_.emplace(state, completed(number, code, devices));
  keep_nonempty_.emplace(state, completed(keep, code, devices));
}

Array Positions::number_nonempty(CommandList& commands, const Array& positions) const {
  Array numbers = commands.allocate_like(positions);
  number_nonempty_.value().append(commands, {}, arguments(numbers, positions));
  return numbers;
}

std::uint64_t Positions::last_of(const Array& positions) {
  const Array last = positions.slice(positions.size() - 1, positions.size());
  return last.dtype().size() == sizeof(cl_uint) ? last.item<cl_uint>() : last.item<cl_ulong>();
}

Array Positions::as_indices(CommandList& commands, const Array& positions) const {
  if (!narrow_) return retyped(positions, index_type_);
  Array indices = commands.allocate_like(positions, index_type_);
  narrow_->append(commands, {}, arguments(positions, indices));
  return indices;
}

Positions::Compacted Positions::compact(CommandList& commands, const Array& positions, const Array& numbers,
                                        bool waits) const {
  const std::uint64_t nonempty = waits ? last_of(numbers) : positions.capacity() - 1;
  const Array lengths = waits ? commands.scratch(index_type_, 2) : commands.allocate(index_type_, 2);
  Compacted compacted{commands.allocate(index_type_, nonempty + 1), commands.allocate(index_type_, nonempty),
                      as_indices(commands, numbers)};
  keep_nonempty_.value().append(commands, {},
                                arguments(positions, numbers, compacted.starts, compacted.nonempty_indices, lengths));
  if (!waits) {
    compacted.starts = compacted.starts.first(lengths.slice(0, 1));
    compacted.nonempty_indices = compacted.nonempty_indices.first(lengths.slice(1, 2));
  }
  return compacted;
}

}  // namespace clsplice::detail
