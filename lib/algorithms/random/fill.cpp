// The public fills: which kernel serves a type, and how far the generator moves.
#include "algorithms/random/fill.hpp"

#include <array>

#include "algorithms/random/fill_kernel.hpp"
#include "algorithms/random/tandem.hpp"
#include "clsplice/fill.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice {
namespace detail {
namespace {

/// A vector's lane, or a complex number's half. A vector of three has the padding of a fourth.
DType part_of(const DType& dtype) {
  if (dtype.kind() == Kind::complex) return builtin_type(Kind::floating, dtype.size() / 2, 1);
  return dtype.lanes() == 1 ? dtype : builtin_type(dtype.kind(), dtype.size() / std::bit_ceil(dtype.lanes()), 1);
}

FillForm bits_form(std::size_t bytes) { return {"BITS", 8 * bytes, builtin_type(Kind::unsigned_integer, bytes, 1)}; }

/// @throws ArgumentError if the distribution has no values of that type.
FillForm form_of(const FillSpec& spec, std::uint64_t range) {
  using enum Distribution;
  const DType part = part_of(spec.dtype);
  const bool is_float = part == dtype_of<float>();
  const bool is_double = part == dtype_of<double>();
  const bool is_half = part.kind() == Kind::floating && part.size() == sizeof(cl_half);
  const auto require = [&](bool is_offered, std::string_view types) {
    if (!is_offered)
      refuse("{}: expected an array of {}, got one of {}", to_string(spec.distribution), types, describe(spec.dtype));
  };
  switch (spec.distribution) {
    case uniform:
      require(is_real_scalar(part), "numbers or vectors");
      if (part.kind() == Kind::boolean) return {"BITS", 1, dtype_of<cl_uchar>()};
      if (is_half) return {"F16", 16, dtype_of<cl_ushort>()};
      return is_float || is_double ? FillForm{is_float ? "FLOAT" : "DOUBLE", 8 * part.size(), part}
                                   : bits_form(part.size());
    case f16_bits:
      require(is_half || part == dtype_of<cl_ushort>(), "ushort or half");
      return {"F16", 16, dtype_of<cl_ushort>()};
    case normal:
      require(is_float || is_double, "float or double");
      return is_float ? FillForm{"NORMALF", 32, part, TandemPart::rounded, 2}
                      : FillForm{"NORMAL", 64, part, TandemPart::normal};
    case exponential:
      require(is_float || is_double, "float or double");
      return {is_float ? "EXPONENTIALF" : "EXPONENTIAL", 8 * part.size(), part, TandemPart::rounded};
    default:
      require(is_integer_scalar(part) && part.size() >= sizeof(cl_uint), "32- or 64-bit integers");
      if (range > 0 && range - 1 > largest_value(part))
        refuse("{}: an array of {} cannot hold {}", to_string(spec.distribution), part.name(), range - 1);
      const DType output = bits_form(part.size()).output;
      return spec.distribution == below ? FillForm{"BELOW", tandem::tandem_width_for(range), output}
                                        : FillForm{"CHOICE", 64, output};
  }
}

const ArrayView& view_to_fill(const Array& array) {
  return uncounted_view_of(array, "the generator moves on by the number of draws, so an array to fill");
}

bool is_narrow_integer(const FillForm& form) { return form.name == "BITS" && (form.width == 8 || form.width == 16); }

}  // namespace

void prepare_fill(const Array& array, const FillRequest& request, const Call& call) {
  const ArrayView& view = view_to_fill(array);
  view.require_available();
  view.storage->state().shared<FillKernel>(choose_queue(call.queue, view)->device,
                                           form_of({request.distribution, view.dtype}, request.range));
}

std::uint64_t append_fill(CommandList& commands, const Array& array, const Rng& rng, const FillRequest& request,
                          const Placement& placement) {
  const auto [distribution, range, table] = request;
  const ArrayView& view = view_to_fill(array);
  ContextState& state = view.storage->state();
  const FillSpec spec{distribution, view.dtype};
  FillForm form = form_of(spec, range);
  const std::size_t draws_per_element = view.dtype.size() / form.output.size();
  const std::size_t draws = round_up(placement.total.value_or(view.size) * draws_per_element, form.draws_per_unit);
  const bool aligns_if_empty =
      distribution != Distribution::below && distribution != Distribution::exponential && form.draws_per_unit == 1;
  const std::uint64_t end = draws > 0 || aligns_if_empty
                                ? end_of_draws(to_string(distribution), rng.position(), form.width, draws)
                                : rng.position();
  state.record(to_string(distribution), spec);
  commands.use(array, Access::write);
  FillJob job{.rng = rng, .out = array, .range = range};
  if (view.size > 0) {
    const std::size_t skipped = placement.first * draws_per_element;
    const std::uint64_t start =
        tandem::tandem_align(rng.position(), form.width) + round_up(skipped, form.draws_per_unit) * form.width;
    RngAccess::state_of(job.rng).position = start;
    // The same bits, a whole word at a time.
    if (is_narrow_integer(form) && (start / 8 | view.offset_bytes() | view.size_bytes()) % sizeof(cl_uint) == 0)
      form = bits_form(sizeof(cl_uint));
    job.lead = skipped % form.draws_per_unit;
    job.offset = view.offset_bytes() / form.output.size() + job.lead;
    job.size = view.size_bytes() / form.output.size() - job.lead;
    if (table != nullptr) job.table = table->array(array.queue());
    state.shared<FillKernel>(commands.queue()->device, form)->append(commands, job);
  }
  return end;
}

cl::Event run_fill(const Array& array, Rng& rng, const FillRequest& request, const Call& call,
                   const Placement& placement) {
  CommandList commands(array, call);
  const std::uint64_t end = append_fill(commands, array, rng, request, placement);
  cl::Event event = commands.submit();
  RngAccess::state_of(rng).position = end;
  return event;
}

std::string_view to_string(Distribution distribution) {
  constexpr std::array names{"fill", "fill_f16_bits", "fill_below", "fill_normal", "fill_exponential", "fill_choice"};
  return names.at(static_cast<std::size_t>(distribution));
}

void build_fill(ContextState& state, const FillSpec& spec) {
  const FillSpec complete{spec.distribution, complete_type(spec.dtype)};
  std::vector<FillForm> forms{form_of(complete, 0)};
  if (is_narrow_integer(forms[0])) forms.push_back(bits_form(sizeof(cl_uint)));
  if (spec.distribution == Distribution::below && forms[0].output.size() == sizeof(cl_ulong))
    forms.push_back(form_of(complete, INT64_MAX));
  for (const FillForm& form : forms) const FillKernel built(state, form);
}

}  // namespace detail

using detail::Distribution;
using detail::run_fill;

cl::Event fill(const Array& array, RngRef rng, const Call& call) {
  return run_fill(array, rng.rng, {Distribution::uniform}, call);
}

cl::Event fill_f16_bits(const Array& array, RngRef rng, const Call& call) {
  return run_fill(array, rng.rng, {Distribution::f16_bits}, call);
}

cl::Event fill_below(const Array& array, RngRef rng, Natural<std::uint64_t> range, const Call& call) {
  return run_fill(array, rng.rng, {Distribution::below, range.value}, call);
}

cl::Event fill_normal(const Array& array, RngRef rng, const Call& call) {
  return run_fill(array, rng.rng, {Distribution::normal}, call);
}

cl::Event fill_exponential(const Array& array, RngRef rng, const Call& call) {
  return run_fill(array, rng.rng, {Distribution::exponential}, call);
}

cl::Event fill_choice(const Array& array, RngRef rng, const ChoiceTable& table, const Call& call) {
  return run_fill(array, rng.rng, {Distribution::choice, table.size(), &table}, call);
}

}  // namespace clsplice
