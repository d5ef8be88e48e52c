#include "algorithms/lists/positions.hpp"

#include <array>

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

ScanSpec exclusive_sum(const char* name, const char* arguments, const char* input_expr) {
  return {.arguments = arguments,
          .dtype = "count_type",
          .input_expr = input_expr,
          .scan_expr = "add_sat(a, b)",
          .neutral = "0",
          .output_statement = "sums[i] = prev_item",
          .index_dtype = "long",
          .name = name};
}

}  // namespace

Positions::Positions(ContextState& state, const UserCode& code, const std::vector<cl::Device>& devices,
                     bool will_compact)
    : index_type_(index_type_of(code)),
      accumulate_(state, completed(exclusive_sum("list_starts", "count_type* sums", "sums[i]"), code, devices)) {
  if (index_type_.size() != count_type_of(code).size()) {
    const ElementwiseSpec narrow{.arguments = "const count_type* wide, start_type* narrow",
                                 .operation = "narrow[i] = wide[i]",
                                 .name = "list_narrow"};
    narrow_.emplace(state, completed(narrow, code, devices));
  }
  if (!will_compact) return;
  const ScanSpec number = exclusive_sum("list_numbers", "const count_type* starts, count_type* sums",
                                        "starts[min(i + 1, N - 1)] != starts[i]");
  const ElementwiseSpec keep{
      .arguments = "const count_type* starts, const count_type* number, start_type* kept, start_type* owner",
      .operation = R"(if (i < n - 1 && starts[i + 1] == starts[i]) return;
                      kept[number[i]] = starts[i];
                      if (i < n - 1) owner[number[i]] = i)",
      .name = "list_compact"};
  number_nonempty_.emplace(state, completed(number, code, devices));
  keep_nonempty_.emplace(state, completed(keep, code, devices));
}

void Positions::accumulate(const Array& positions, const Allocator& allocator) const {
  accumulate_.enqueue({.allocator = allocator}, std::array<Argument, 1>{positions});
}

std::uint64_t Positions::last_of(const Array& positions) {
  const Array last = positions.slice(positions.size() - 1, positions.size());
  return last.dtype().size() == sizeof(cl_uint) ? last.item<cl_uint>() : last.item<cl_ulong>();
}

Array Positions::as_indices(const Array& positions, const Allocator& allocator) const {
  if (!narrow_) return retyped(positions, index_type_);
  Array indices = empty(positions.queue(), index_type_, positions.size(), allocator);
  narrow_->enqueue({}, std::array<Argument, 2>{positions, indices});
  return indices;
}

Positions::Compacted Positions::compact(const Array& positions, const Allocator& allocator) const {
  const cl::CommandQueue& queue = positions.queue();
  const Array numbers = empty(queue, positions.dtype(), positions.size(), allocator);
  number_nonempty_.value().enqueue({.allocator = allocator}, std::array<Argument, 2>{positions, numbers});
  const std::uint64_t nonempty = last_of(numbers);
  Compacted compacted{empty(queue, index_type_, nonempty + 1, allocator),
                      empty(queue, index_type_, nonempty, allocator), as_indices(numbers, allocator)};
  keep_nonempty_.value().enqueue(
      {}, std::array<Argument, 4>{positions, numbers, compacted.starts, compacted.nonempty_indices});
  return compacted;
}

}  // namespace clsplice::detail
