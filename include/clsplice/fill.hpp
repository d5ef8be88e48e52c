// Random fills. Each writes the draws from the generator's position on, in memory order, and moves it past them. None
// waits for the device. After an error, the array and the generator are as they were.
#pragma once

#include <cstdint>

#include "clsplice/array.hpp"
#include "clsplice/rng.hpp"

namespace clsplice {

/// A generator to advance, which may be a temporary.
struct RngRef {
  RngRef(Rng& given) : rng(given) {}
  RngRef(Rng&& given) : rng(given) {}

  Rng& rng;
};

/// Any bits for integers and `bool`, and [0, 1) for floats. Complex numbers and vectors are filled part by part.
cl::Event fill(const Array& array, RngRef rng, const Call& call = {});
/// Only explains why `fill(x, 0)` does not compile.
template <detail::Number T>
cl::Event fill(const Array& /*array*/, const T& /*value*/, const Call& /*call*/ = {}) {
  static_assert(!detail::Number<T>, "fill draws random numbers, and takes an Rng. For a constant, use assign or full.");
  return {};
}
/// The bits of uniform `half`s, in an array of `ushort` or `half`.
cl::Event fill_f16_bits(const Array& array, RngRef rng, const Call& call = {});
/// Integers of 32 or 64 bits in [0, range), with no bias. A range of 0 gives zeros.
cl::Event fill_below(const Array& array, RngRef rng, Natural<std::uint64_t> range, const Call& call = {});
/// These two take `float` and `double`, and their complex numbers and vectors. The mean is 0 and the deviation 1.
cl::Event fill_normal(const Array& array, RngRef rng, const Call& call = {});
/// The mean is 1.
cl::Event fill_exponential(const Array& array, RngRef rng, const Call& call = {});
/// Integers of 32 or 64 bits.
cl::Event fill_choice(const Array& array, RngRef rng, const ChoiceTable& table, const Call& call = {});

}  // namespace clsplice
