// The devices' own Tandem code, compiled for the host. The including unit must be built with no fused or fast math.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "clsplice/rng.hpp"

namespace clsplice::detail {

struct RngAccess {
  static TandemRng& state_of(Rng& rng) { return rng.state_; }
};

namespace tandem {

// As much of OpenCL C as that code uses.
using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;
static_assert(sizeof(long) == sizeof(ulong));
using std::fma, std::popcount, std::sqrt;

template <class T>
struct Pair {
  T x, y;
};
using float2 = Pair<float>;
using double2 = Pair<double>;

inline uint as_uint(float value) { return std::bit_cast<uint>(value); }
inline ulong as_ulong(double value) { return std::bit_cast<ulong>(value); }
inline float as_float(uint bits) { return std::bit_cast<float>(bits); }
inline double as_double(ulong bits) { return std::bit_cast<double>(bits); }
inline ulong mul_hi(ulong a, ulong b) { return static_cast<ulong>(static_cast<__uint128_t>(a) * b >> 64); }

using tandem_rng = TandemRng;
#define TANDEM_INLINE static inline
#define TANDEM_UNROLL _Pragma("GCC unroll 8")
#define TANDEM_STRICT
#define TANDEM_GLOBAL
#define TANDEM_CONSTANT static constexpr
#define TANDEM_HAS_DOUBLE
#define TANDEM_DIVIDES_EXACTLY

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wunused-function"
// clang-format off
#include "base/tandem.cl"
#include "base/tandem_rounded.cl"
#include "base/tandem_layers.cl"
#include "base/tandem_heights.cl"
#include "base/tandem_normal.cl"
// clang-format on
#pragma GCC diagnostic pop

}  // namespace tandem

/// Where `count` draws of that width end. @throws ArgumentError, which begins with `who`, if that is 2^64 or later.
std::uint64_t end_of_draws(std::string_view who, std::uint64_t position, std::uint64_t width, std::uint64_t count);

}  // namespace clsplice::detail
