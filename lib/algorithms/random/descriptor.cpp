#include "algorithms/descriptor.hpp"

#include <bit>

#include "algorithms/random/fill.hpp"
#include "algorithms/random/fill_kernel.hpp"

namespace clsplice::detail {
namespace {

Fields fill_fields(FillSpec& spec) { return {CLSPLICE_REQUIRED(dtype)}; }

/// A larger group could span more than 2^31 units.
Knobs fill_knobs(const Target& target) {
  if (target.strategy == Strategy::cpu) return {knob::items(knob::doubling(8, 128)), knob::cpu_groups()};
  return {knob::group_size(knob::doubling(16, 256)),
          knob::items({2, 4, 8}),
          knob::groups_per_unit({0, 2, 4, 8, 12, 16, 32}),
          {"unroll", &Policy::unroll, knob::doubling(1, 16)}};
}

Tunable fill_tunable(const PolicyTable& table, bool is_normal) {
  const auto append = [=](CommandList& commands, const Array& x, const Array&) {
    const Array out = commands.allocate(is_normal ? dtype_of<double>() : x.dtype(), x.size());
    append_fill(commands, out, Rng(), {is_normal ? Distribution::normal : Distribution::uniform});
    return std::vector{out};
  };
  const auto solve = [=, size = table.least_size](std::string_view x, std::string_view) {
    std::string out;
    for (Rng rng; out.size() < x.size();)
      out += bytes_of(is_normal ? std::bit_cast<cl_ulong>(rng.normal()) : rng.urand(), size);
    return Workload::Results{out};
  };
  return {&table,
          [=](const Target& target) { return is_normal && !target.device.has_double ? Knobs() : fill_knobs(target); },
          [=](const Target& target, const DType&) { return fill_policy(target, is_normal); },
          [=](const TuningCase&) {
            return Workload{append, solve};
          }};
}

}  // namespace

Descriptor describe_random() {
  using enum Distribution;
  Descriptor descriptor{.tunables = {fill_tunable(fill_table, false), fill_tunable(normal_fill_table, true)}};
  for (const Distribution distribution : {uniform, f16_bits, below, normal, exponential, choice})
    descriptor.kinds.emplace_back(to_string(distribution), fill_fields, build_fill, FillSpec{distribution});
  return descriptor;
}

}  // namespace clsplice::detail
