// The traits of other drivers that impostor.cpp can give the real one.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include "scoped_variable.hpp"

namespace clsplice::test {

inline constexpr const char* traits_variable = "CLSPLICE_TEST_TRAITS";

inline constexpr std::size_t largest_group_for_few_registers = 24;
inline constexpr std::size_t scarce_local_bytes = 32768;
inline constexpr std::size_t hidden_local_bytes = 12288;
inline constexpr std::size_t largest_small_grid = 384;

namespace trait {

inline constexpr std::string_view unknown = "unknown";  ///< A platform that has no quirks on record.
inline constexpr std::string_view gpu = "gpu";
inline constexpr std::string_view few_registers = "few-registers";
inline constexpr std::string_view scarce_local = "scarce-local";  ///< And its compiler takes some for itself.
inline constexpr std::string_view small_grids = "small-grids";    ///< As ROCm refuses 2^32 work-items.
inline constexpr std::string_view refuses_null = "refuses-null";  ///< As clvk does.
inline constexpr std::string_view no_fp64 = "no-fp64";            ///< Nor exact division, as Intel's Iris Xe.
inline constexpr std::string_view frees_queues = "frees-queues";  ///< Though their events live, as ROCm does.
inline constexpr std::string_view binary_slots = "binary-slots";  ///< A program has one for each device.
/// As ROCm's: no shuffles, no ballots, and no way to ask for a size.
inline constexpr std::string_view bare_sub_groups = "bare-sub-groups";
inline constexpr std::string_view first_is_old = "first-is-old";
inline constexpr std::string_view first_is_embedded = "first-is-embedded";

// These only change which source is generated; the real driver may be unable to run it.
inline constexpr std::string_view fp16 = "fp16";
inline constexpr std::string_view nvidia = "nvidia";
inline constexpr std::string_view llvmpipe = "llvmpipe";

}  // namespace trait

/// For as long as it lives.
class Impostor : ScopedVariable {
 public:
  Impostor(std::initializer_list<std::string_view> traits) : ScopedVariable(traits_variable, listed(traits)) {}

 private:
  static std::string listed(std::initializer_list<std::string_view> traits) {
    std::string list;
    for (const std::string_view each : traits) (list += each) += ',';
    return list;
  }
};

}  // namespace clsplice::test
