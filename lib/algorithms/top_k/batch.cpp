#include "algorithms/top_k/batch.hpp"

#include <algorithm>

#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

constexpr std::size_t most_segments = INT32_MAX;  // A group each, and a grid has no more.

struct NamedArray {
  std::string name;
  const ArrayView* view;
};

std::vector<NamedArray> given_of(std::initializer_list<std::pair<const char*, Array>> arrays) {
  std::vector<NamedArray> given;
  for (const auto& [name, array] : arrays) {
    if (array) given.push_back({name, &view_of(array)});
  }
  return given;
}

NamedArray named_argument(const UserCode& code, const Binding& binding, std::size_t index) {
  return {fmt::format("argument '{}'", code.parameters[index].name), binding.array(index)};
}

std::vector<std::size_t> surely_read_at(const UserCode& code, std::string_view index) {
  const Effects effects = effects_of(code, code.snippet("key_expr").text, {"i", "j", "segment"}, index);
  std::vector<std::size_t> parameters;
  for (std::size_t parameter = 0; parameter < effects.arrays.size(); ++parameter) {
    if (effects.arrays[parameter].surely_at_i) parameters.push_back(parameter);
  }
  return parameters;
}

std::optional<Size> tighter(std::optional<Size> one, std::optional<Size> other) {
  return one && other ? std::min<std::size_t>(*one, *other) : one ? one : other;
}

void require_within(std::string_view who, std::optional<Size> fixed, std::optional<Size> most,
                    std::string_view most_field) {
  if (!fixed || !most || *fixed <= *most) return;
  refuse("{}: {} is {}, but the spec fixes a value of {}", who, most_field, std::size_t{*most}, std::size_t{*fixed});
}

bool is_given(const Count& count) {
  const auto* array = std::get_if<Array>(&count.value);
  return array == nullptr || *array;
}

/// Checks the quantities of one call.
class NumberReader {
 public:
  NumberReader(const UserCode& code, const Binding& binding) : who_(code.name), binding_(binding) {}

  Numbers read(const Count& given, std::string_view field, std::optional<Size> fixed, std::optional<Size> most,
               std::string_view most_field) const {
    require_within(who_, fixed, most, most_field);
    const auto* array = std::get_if<Array>(&given.value);
    if (array != nullptr && *array) {
      if (fixed) refuse("{}: {} is an array, but the spec fixes it at {}", who_, field, std::size_t{*fixed});
      if (!most) refuse("{}: {} is an array, so {} is needed", who_, field, most_field);
      return {.array = *array, .largest = *most};
    }
    if (array != nullptr && !fixed) refuse("{}: {} is missing", who_, field);
    const std::int64_t value = std::get<std::int64_t>((array != nullptr ? Count(*fixed) : given).value);
    const auto size = static_cast<std::size_t>(std::max<std::int64_t>(value, 0));
    if (fixed && size != *fixed)
      refuse("{}: {} is {}, but the spec fixes it at {}", who_, field, value, std::size_t{*fixed});
    return {.value = static_cast<std::int64_t>(size), .largest = std::min<std::size_t>(size, most.value_or(size))};
  }

  void require_integers(const Array& array, std::string_view field, std::size_t segments, bool may_be_one) const {
    if (!array) return;
    if (!is_integer_scalar(array.dtype()))
      refuse("{}: {}: expected an array of integers, got an array of {}", who_, field, describe(array.dtype()));
    binding_.require_match(view_of(array), array.dtype(), field);
    if (array.capacity() >= segments || (may_be_one && array.capacity() == 1)) return;
    refuse("{}: {} has {} elements, but there are {} segments", who_, field, array.capacity(), segments);
  }

 private:
  const std::string& who_;
  const Binding& binding_;
};

}  // namespace

BatchRules::BatchRules(const UserCode& user_code, const BatchedTopKSpec& spec, DType key_type)
    : code(user_code),
      key_dtype(std::move(key_type)),
      with_indices(spec.with_indices),
      segment_size(spec.segment_size),
      k(spec.k),
      max_segment_size(tighter(spec.max_segment_size, spec.segment_size)),
      max_k(tighter(spec.max_k, spec.k)),
      by_index(surely_read_at(code, "i")),
      by_position(surely_read_at(code, "j")),
      by_segment(surely_read_at(code, "segment")) {
  require_within(code.name, segment_size, max_segment_size, "max_segment_size");
  require_within(code.name, k, max_k, "max_k");
  for (const char* name : {"j", "segment"}) {
    if (code.parameter_index(name))
      refuse("{}: '{}' tells key_expr where it is, and cannot name an argument", code.name, name);
  }
}

Batch::Batch(const BatchRules& rules, const Binding& binding, const BatchedTopKCall& settings) : call(settings) {
  const std::string& who = rules.code.name;
  const NumberReader reader(rules.code, binding);
  read_segments(rules, binding);
  segments = count.largest;
  ks = reader.read(call.k, "k", rules.k, tighter(rules.max_k, call.max_k), "max_k");
  width = std::min(ks.largest, sizes.largest);

  if (segments > most_segments) refuse("{}: {} segments are too many; the limit is {}", who, segments, most_segments);
  if (count.array && count.array.capacity() != 1)
    refuse("{}: num_segments has {} elements, and must have one", who, count.array.capacity());
  reader.require_integers(count.array, "num_segments", 1, /*may_be_one=*/true);
  reader.require_integers(sizes.array, "segment_sizes", segments, /*may_be_one=*/true);
  reader.require_integers(ks.array, "k", segments, /*may_be_one=*/true);
  reader.require_integers(call.segment_starts, "segment_starts", segments, /*may_be_one=*/false);
  reader.require_integers(call.output_starts, "output_starts", segments, /*may_be_one=*/false);
  if (call.values) binding.require_match(view_of(call.values), call.values.dtype(), "values");

  if (count.array && count.array.count()) refuse_counted(who + ": num_segments");
  segment_limits.add(count.array);
  for (const Array& numbers : {sizes.array, ks.array, call.segment_starts, call.output_starts}) {
    if (!numbers || !numbers.count()) continue;
    if (numbers.capacity() < segments) refuse_counted(who + ": one number for all segments");
    segment_limits.add(numbers.count());
  }

  lay_out_keys(rules, binding);
  if (is_strided() && !key_limits.empty()) refuse_counted(who + ": an array that is read along an axis");
  if (is_listed()) {  // Where nothing else bounds them, the indices do.
    longest = std::min(longest, extent);
    if (longest == INT64_MAX) longest = std::min<std::size_t>(no_length, largest_value(index_type_of(rules.code)));
    width = std::min(width, longest);
  }
  require_indexable(rules.code, longest, sizes.array || is_listed() ? "max_segment_size" : "the segment size");
  check_outputs(rules, binding);
}

std::vector<std::size_t> Batch::shape() const {
  if (call.output_starts) return {output_extent};
  if (!axis) return {segments, width};
  std::vector<std::size_t> cut = axis->shape;
  cut[axis->index] = width;
  return cut;
}

/// Sets `count` and `sizes`, from whichever settings the call has. A listed segment's size is then only a bound.
void Batch::read_segments(const BatchRules& rules, const Binding& binding) {
  const std::string& who = rules.code.name;
  require_segments_or_axis(who, call.segments, call.axis);
  Count number = call.num_segments;
  Count size = call.segment_sizes;
  if (is_divided(call)) {
    if (is_given(number) || is_given(size) || call.segment_starts || call.segment_stride || call.max_num_segments) {
      refuse("{}: with {}, leave out num_segments, max_num_segments, segment_sizes, segment_starts and segment_stride",
             who, call.axis ? "an axis" : "segments");
    }
    if (call.axis) axis.emplace(binding.first_array("segment size"), *call.axis, who);
    if (axis && call.output_starts) refuse("{}: give output_starts or an axis, not both", who);
    if (is_listed() && rules.segment_size)
      refuse("{}: the spec fixes segment_size, so the segments must be uniform", who);
    number = axis ? axis->lines() : call.segments.capacity();
    size = axis ? axis->length : is_listed() ? INT64_MAX : SegmentsView::of(call.segments).size;
  }
  const NumberReader reader(rules.code, binding);
  count = reader.read(number, "num_segments", {}, call.max_num_segments, "max_num_segments");
  sizes = reader.read(size, "segment_sizes", rules.segment_size, tighter(rules.max_segment_size, call.max_segment_size),
                      "max_segment_size");
}

/// An array that is too short is refused where the host can tell. Elsewhere the kernels cut the segments to it.
void Batch::lay_out_keys(const BatchRules& rules, const Binding& binding) {
  const std::string& who = rules.code.name;
  if (call.segment_stride && call.segment_starts) refuse("{}: give segment_starts or segment_stride, not both", who);
  if (call.segment_stride) stride = static_cast<std::int64_t>(*call.segment_stride);
  if (!call.segment_stride && !call.segment_starts && !sizes.array && !is_listed()) stride = sizes.value;
  std::size_t end = 0;
  if (stride >= 0 && segments > 0) {
    const std::size_t size = sizes.array ? 0 : sizes.largest;
    if (stride > 0 && segments - 1 > (INT64_MAX - size) / static_cast<std::size_t>(stride))
      refuse("{}: {} segments, {} apart, do not fit a 64-bit index", who, segments, stride);
    if (size > 0 && !count.array && !call.segments) end = (segments - 1) * static_cast<std::size_t>(stride) + size;
    if (is_strided()) end = segments * axis->length;
  }

  std::vector<NamedArray> flat = given_of({{"values", call.values}});
  for (const std::size_t index : rules.by_index) flat.push_back(named_argument(rules.code, binding, index));
  for (const auto& [name, view] : flat) {
    if (view->size < end) refuse("{}: {} has {} elements, but the segments end at {}", who, name, view->size, end);
    extent = std::min(extent, view->size);
    key_limits.add(view->count);
  }

  longest = sizes.array ? std::min(sizes.largest, extent) : sizes.largest;
  for (const std::size_t index : rules.by_position) {
    if (binding.array(index)->count)
      refuse_counted(
          fmt::format("{}: {}, which is read at [j],", who, named_argument(rules.code, binding, index).name));
    if (!sizes.array && !is_listed() && segments > 0) binding.require_room(index, {.count = longest});
    longest = std::min(longest, binding.array(index)->size);
  }
  for (const std::size_t index : rules.by_segment) {
    const auto [name, view] = named_argument(rules.code, binding, index);
    segment_limits.add(view->count);
    if (view->size >= segments || longest == 0) continue;
    refuse("{}: {} has {} elements, but {} is {}", who, name, view->size,
           count.array ? "max_num_segments" : "num_segments", segments);
  }
}

void Batch::check_outputs(const BatchRules& rules, const Binding& binding) {
  const std::string& who = rules.code.name;
  if (call.out_indices && !rules.with_indices) refuse("{}: out_indices is given, but with_indices is false", who);
  if (call.out_values && !call.values) refuse("{}: out_values is given, but values is not", who);
  if (segments > 0 && width > INT64_MAX / segments)
    refuse("{}: {} segments with {} results each do not fit in memory", who, segments, width);
  if (call.out_keys) binding.require_match(view_of(call.out_keys), rules.key_dtype, "out_keys");
  if (call.out_indices) binding.require_match(view_of(call.out_indices), index_type_of(rules.code), "out_indices");
  if (call.out_values) binding.require_match(view_of(call.out_values), call.values.dtype(), "out_values");
  if (call.out_counts) binding.require_match(view_of(call.out_counts), index_type_of(rules.code), "out_counts");

  std::vector<NamedArray> outputs =
      given_of({{"out_keys", call.out_keys}, {"out_indices", call.out_indices}, {"out_values", call.out_values}});
  output_extent = call.output_starts && !outputs.empty() ? outputs.front().view->size : segments * width;
  for (const auto& [name, view] : outputs) {
    if (view->count) refuse_counted(fmt::format("{}: {}", who, name));
    if (view->size == output_extent) continue;
    refuse("{}: {} has {} elements, but {}", who, name, view->size,
           call.output_starts ? fmt::format("{} has {}", outputs.front().name, output_extent)
                              : fmt::format("the results are {} rows of {}", segments, width));
  }
  if (call.out_counts) {
    if (call.out_counts.size() != segments)
      refuse("{}: out_counts has {} elements, but there are {} segments", who, call.out_counts.size(), segments);
    outputs.push_back({"out_counts", &view_of(call.out_counts)});
  }
  if (outputs.empty()) return;

  const SegmentsView bounds = call.segments ? SegmentsView::of(call.segments) : SegmentsView();
  std::vector<NamedArray> others = given_of({{"num_segments", count.array},
                                             {"segments", bounds.with_bounds().begins},
                                             {"segments", bounds.with_bounds().ends},
                                             {"segments", bounds.picks},
                                             {"segment_sizes", sizes.array},
                                             {"k", ks.array},
                                             {"segment_starts", call.segment_starts},
                                             {"output_starts", call.output_starts},
                                             {"values", call.values}});
  for (std::size_t index = 0; index < rules.code.parameters.size(); ++index) {
    if (binding.array(index) != nullptr) others.push_back(named_argument(rules.code, binding, index));
  }
  for (const NamedArray& output : outputs) {
    for (const NamedArray& other : others) {
      if (output.view->overlaps(*other.view)) refuse("{}: {} overlaps {}", who, output.name, other.name);
    }
    others.push_back(output);
  }
}

}  // namespace clsplice::detail
