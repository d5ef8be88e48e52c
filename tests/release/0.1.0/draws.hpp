// FROZEN: see ../README.md. What the lines of generators.txt mean.
// NOLINTBEGIN
#pragma once

#include <bit>
#include <clsplice/rng.hpp>
#include <cstdint>
#include <map>
#include <string>

namespace frozen {

inline std::uint64_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
inline std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

#define FROZEN_DRAW(...) [](clsplice::Rng& rng) { return static_cast<std::uint64_t>(__VA_ARGS__); }

/// Each draw by its name, as the bits of its result.
inline std::map<std::string, std::uint64_t (*)(clsplice::Rng&)> draws() {
  return {{"bit", FROZEN_DRAW(rng.bit())},
          {"bits8", FROZEN_DRAW(rng.bits(8))},
          {"bits16", FROZEN_DRAW(rng.bits(16))},
          {"urand", FROZEN_DRAW(rng.urand())},
          {"urand64", FROZEN_DRAW(rng.urand64())},
          {"rand", FROZEN_DRAW(rng.rand())},
          {"rand64", FROZEN_DRAW(rng.rand64())},
          {"f16_bits", FROZEN_DRAW(rng.f16_bits())},
          {"frand", FROZEN_DRAW(bits_of(rng.frand()))},
          {"drand", FROZEN_DRAW(bits_of(rng.drand()))},
          {"below", FROZEN_DRAW(rng.below(3'000'000'000U))},
          {"below64", FROZEN_DRAW(rng.below(10'000'000'000'000'000'000U))},
          {"rand_between", FROZEN_DRAW(rng.rand(-7, 1000))},
          {"rand64_between", FROZEN_DRAW(rng.rand64(-7, 1000))},
          {"frand_between", FROZEN_DRAW(bits_of(rng.frand(-1.5F, 3.25F)))},
          {"drand_between", FROZEN_DRAW(bits_of(rng.drand(-1.5, 3.25)))},
          {"normal", FROZEN_DRAW(bits_of(rng.normal()))},
          {"normal_scaled", FROZEN_DRAW(bits_of(rng.normal(1.5, 0.75)))},
          {"normal2", FROZEN_DRAW(bits_of(rng.normal2()[1]))},
          {"normalf", FROZEN_DRAW(bits_of(rng.normalf()))},
          {"normalf2", FROZEN_DRAW(bits_of(rng.normalf2()[1]))},
          {"exponential", FROZEN_DRAW(bits_of(rng.exponential()))},
          {"exponentialf", FROZEN_DRAW(bits_of(rng.exponentialf()))},
          {"choice", FROZEN_DRAW(rng.choice(clsplice::ChoiceTable{1, 5, 0, 2, 3, 4}))},
          {"split", FROZEN_DRAW(rng.split(rng.urand()).urand64())},
          {"sub", FROZEN_DRAW(rng.sub(rng.urand()).urand64())},
          {"fork", FROZEN_DRAW(rng.fork(3).back().urand64())}};
}

#undef FROZEN_DRAW

}  // namespace frozen
// NOLINTEND
