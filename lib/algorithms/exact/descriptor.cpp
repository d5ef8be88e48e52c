#include "algorithms/descriptor.hpp"

#include <bit>
#include <cstring>

#include "algorithms/exact/exact_sum.hpp"
#include "algorithms/exact/policy.hpp"

namespace clsplice::detail {
namespace {

Fields exact_sum_fields(ExactSpec& spec) { return {CLSPLICE_REQUIRED(x_dtype), CLSPLICE_FIELD(dtype)}; }
Fields exact_dot_fields(ExactSpec& spec) {
  return {CLSPLICE_REQUIRED(x_dtype), CLSPLICE_FIELD(y_dtype), CLSPLICE_FIELD(dtype)};
}

auto with_second_factor(void (*build)(ContextState&, const ExactSpec&)) {
  return [=](ContextState& state, ExactSpec spec) {
    if (spec.y_dtype.kind() == Kind::none) spec.y_dtype = spec.x_dtype;
    build(state, spec);
  };
}

Knobs exact_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return {knob::cpu_groups()};
  return {knob::group_size(), knob::items(), knob::groups_per_unit()};
}

/// Makes whole numbers of the random bits, from 2^10 to 2^11 with either sign, which the host can add as integers.
template <class Float, class Bits>
Workload exact_workload_of(const TuningCase& tried) {
  constexpr auto base = std::bit_cast<Bits>(Float{1024});
  constexpr auto kept = base ^ std::bit_cast<Bits>(Float{-2047});
  const auto sum = tried.build<ExactSum>(ExactSpec{dtype_of<Float>()}, fmt::format("x[i] & {}UL | {}UL", kept, base));
  const auto append = [sum](CommandList& commands, const Array& x, const Array&) {
    return std::vector{sum->append(commands, {}, x, {})};
  };
  const auto solve = [](std::string_view x, std::string_view) {
    std::int64_t total = 0;
    for (std::size_t at = 0; at < x.size(); at += sizeof(Bits)) {
      Bits bits = 0;
      std::memcpy(&bits, &x[at], sizeof bits);
      total += static_cast<std::int64_t>(std::bit_cast<Float>((bits & kept) | base));
    }
    return Workload::Results{bytes_of(std::bit_cast<Bits>(static_cast<Float>(total)), sizeof(Bits))};
  };
  return {append, solve};
}

Workload exact_workload(const TuningCase& tried) {
  return tried.dtype.size() == sizeof(cl_float) ? exact_workload_of<cl_float, cl_uint>(tried)
                                                : exact_workload_of<cl_double, cl_ulong>(tried);
}

}  // namespace

Descriptor describe_exact() {
  const auto fitted = [](const Target& target, const DType& dtype) {
    return exact_policy(target, dtype.size(), ExactFormat{dtype.size(), 0}.digits());
  };
  const auto whole = build_all<ExactSum, ExactSpec>;
  const auto divided = build_divided<ExactSum, ExactSpec>;
  return {{{"exact_sum", exact_sum_fields, whole},
           {"exact_dot", exact_dot_fields, with_second_factor(whole)},
           {"exact_sum_by_segments", exact_sum_fields, divided},
           {"exact_dot_by_segments", exact_dot_fields, with_second_factor(divided)}},
          {{&exact_table, exact_knobs, fitted, exact_workload}}};
}

}  // namespace clsplice::detail
