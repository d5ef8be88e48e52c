#include "algorithms/histogram/edges.hpp"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

namespace clsplice::detail {
namespace {

/// The number of edges that a sample has reached is at least `(sample - origin) * scale + bias`, kept from 0 to `top`
/// and rounded down; and at most that with `spread` added. Each field has the bits of a float, or the origin those of
/// an integer's key.
struct Estimate {
  cl_ulong origin = 0;
  cl_ulong scale = 0;
  cl_ulong bias = 0;
  cl_ulong top = 0;
  cl_ulong spread = 0;
};

/// On a CPU doubles cost less than the searches that they spare.
bool estimates_in_doubles(const Target& target, const KeyFormat& format) {
  return target.device.has_double && (target.strategy == Strategy::cpu || format.dtype() == dtype_of<cl_double>());
}

template <class Real>
cl_ulong bits_of_real(Real value) {
  cl_ulong bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

/// Integers may all lie on edges, where an estimate is of no use. This far into a bin none does, and none changes bins.
long double half_grain(const Edges& edges, std::size_t bins) {
  const long double width = edges.high - edges.low;
  if (edges.low != std::floor(edges.low) || edges.high != std::floor(edges.high) || width >= 0x1p63L) return 0;
  return std::gcd(cl_ulong{bins}, static_cast<cl_ulong>(width)) / width / 2;
}

template <class Real>
Estimate estimate_in(const KeyFormat& format, const Edges& edges, std::size_t bins) {
  using Wide = long double;
  constexpr Wide largest = std::numeric_limits<Real>::max();
  const cl_ulong top = bits_of_real(std::nextafter(static_cast<Real>(bins + 1), std::numeric_limits<Real>::max()));
  const Estimate none{.spread = top};  // Leaves all to the search.
  if (edges.given || (format.is_float() && format.dtype().size() > sizeof(Real))) return none;

  const Wide width = edges.high - edges.low;
  const Wide scale = bins / width;
  if (width > largest / 4 || scale > largest || scale < std::numeric_limits<Real>::min()) return none;
  const Wide lowest = format.is_float() ? -largest : -static_cast<Wide>(format.flip(/*descending=*/false));
  const Wide origin = format.is_float() ? static_cast<Real>(std::clamp(edges.low, lowest, largest))
                                        : std::clamp<Wide>(std::ceil(edges.low), lowest, largest_value(format.dtype()));
  const Wide bias = 1 + (origin - edges.low) * scale + (format.is_float() ? 0 : half_grain(edges, bins));
  // Six roundings at most, and the device may flush what is subnormal.
  const Wide least_normal = format.dtype().size() == sizeof(cl_double) ? std::numeric_limits<Real>::min() : FLT_MIN;
  const Wide error = 3 * std::numeric_limits<Real>::epsilon() * (bins + std::abs(bias) + 2) +
                     (format.is_float() ? 4 * least_normal * scale : 0);
  if (!(4 * error < bins)) return none;
  return {
      .origin = format.is_float() ? bits_of_real(static_cast<Real>(origin)) : static_cast<cl_ulong>(origin - lowest),
      .scale = bits_of_real(static_cast<Real>(scale)),
      .bias = bits_of_real(static_cast<Real>(bias - error)),
      .top = top,
      .spread = bits_of_real(static_cast<Real>(2 * error))};
}

/// As a magnitude, an exponent and a sign.
std::array<KernelArgument, 3> exact_arguments(long double number) {
  constexpr int digits = 64;
  int exponent = 0;
  const long double magnitude = std::ldexp(std::frexp(std::abs(number), &exponent), digits);
  return {KernelArgument::of(static_cast<cl_ulong>(magnitude)), KernelArgument::of(cl_long{exponent - digits}),
          KernelArgument::of(cl_long{number < 0})};
}

}  // namespace

void add_edges(Recipe& recipe, const Target& target, const KeyFormat& format) {
  format.add_to(recipe, /*payload_size=*/0);
  recipe.define("CLS_REAL", estimates_in_doubles(target, format) ? "double" : "float");
  recipe.parameters.push_back({"global CLS_KEY*", "cls_edges"});
  for (const char* name : {"cls_flip", "cls_origin", "cls_scale", "cls_bias", "cls_top", "cls_spread"})
    recipe.parameters.push_back({"ulong", name});
  recipe.add_kernels("histogram/edges.cl", {"even_edges", "given_edges"});
}

KernelArguments edge_arguments(CommandList& commands, const Target& target, const KeyFormat& format, const Edges& edges,
                               std::size_t bins) {
  const Estimate estimate = estimates_in_doubles(target, format) ? estimate_in<cl_double>(format, edges, bins)
                                                                 : estimate_in<cl_float>(format, edges, bins);
  KernelArguments values{buffer_argument(commands.scratch(format.dtype(), (bins + 1) * (format.is_float() ? 1 : 2)))};
  for (const cl_ulong value : {format.flip(/*descending=*/false), estimate.origin, estimate.scale, estimate.bias,
                               estimate.top, estimate.spread})
    values.push_back(KernelArgument::of(value));
  return values;
}

Array launch_edges(CommandList& commands, const Launcher& launch, std::size_t groups, const Edges& edges) {
  const Array& given = edges.given;
  if (!given) {
    launch("even_edges", groups, exact_arguments(edges.low), exact_arguments(edges.high));
    return {};
  }
  commands.use(given, Access::read);
  Array live_bins = given.count() ? commands.allocate(dtype_of<cl_int>(), 1) : Array();
  launch("given_edges", groups, WithOffset{given}, given.dtype().size(), given.dtype().kind() == Kind::floating,
         given.dtype().kind() == Kind::signed_integer, limit_arguments(commands, Indices::of(given).limits), live_bins);
  return live_bins;
}

}  // namespace clsplice::detail
