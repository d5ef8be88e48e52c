#include "algorithms/descriptor.hpp"

#include "algorithms/lists/builder.hpp"

namespace clsplice::detail {
namespace {

Fields list_builder_fields(ListBuilderSpec& spec) {
  return with_usual(spec, {CLSPLICE_FIELD(arguments), CLSPLICE_FIELD(lists), CLSPLICE_FIELD(generate),
                           CLSPLICE_FIELD(count_sharing), CLSPLICE_FIELD(eliminate_empty_output_lists),
                           CLSPLICE_FIELD(complex_kernel), CLSPLICE_FIELD(debug), CLSPLICE_FIELD(index_dtype)});
}

Knobs lists_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return {knob::groups_per_unit(knob::doubling(1, 1024))};
  return {knob::group_size(), knob::items({1, 2, 4, 8})};
}

/// An object has up to 3 entries. A complex one first takes up to 255 turns of a loop.
Workload lists_workload(const TuningCase& tried, bool is_complex) {
  const auto builder = tried.build<ListBuilder>(ListBuilderSpec{
      .arguments = "const uint* x",
      .lists = {{"own", "uchar"}},
      .generate = fmt::format(
          "void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {{ uint z = x[i];"
          "for (uint k = x[i] & {}; k > 0; --k) z = z * 5 + k; for (uint k = 0; k < z % 4; ++k) APPEND_own(k); }}",
          is_complex ? 255 : 0),
      .complex_kernel = is_complex});
  const auto append = [builder](CommandList& commands, const Array& x, const Array&) {
    CommandList counting(x, no_settings());
    const ListBuilder::Work work = builder->append_counting(counting, {}, {.count = x.size()}, arguments(x));
    counting.submit();
    return std::vector{builder->append_writing(commands, work, arguments(x)).at("own").lists};
  };
  const auto solve = [is_complex](std::string_view x, std::string_view) {
    std::string entries;
    for (std::size_t at = 0; at < x.size(); at += sizeof(cl_uint)) {
      unsigned z = static_cast<unsigned char>(x[at]);  // Only its low bits matter.
      for (unsigned k = is_complex ? z : 0; k > 0; --k) z = z * 5 + k;
      entries.append("\0\1\2", z % 4);
    }
    return Workload::Results{entries};
  };
  return {.append = append, .solve = solve, .longest = std::size_t{1} << (is_complex ? 20 : 26)};
}

Tunable lists_tunable(const PolicyTable& table, bool is_complex) {
  return {&table, lists_knobs, [=](const Target& target, const DType&) { return lists_policy(target, is_complex); },
          [=](const TuningCase& tried) { return lists_workload(tried, is_complex); }};
}

}  // namespace

Descriptor describe_lists() {
  return {{{"list_builder", list_builder_fields, build_all<ListBuilder, ListBuilderSpec>}},
          {lists_tunable(lists_table, false), lists_tunable(complex_lists_table, true)}};
}

}  // namespace clsplice::detail
