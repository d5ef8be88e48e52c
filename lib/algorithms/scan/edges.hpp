// The host's half of `scan/edges.cl`.
#pragma once

#include <cstddef>

#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

/// How many elements are saved on each side of a boundary between tiles.
inline constexpr std::size_t scan_edge = 16;

/// Every scan's recipe needs this, after its policy and its other parameters.
void add_edges(Recipe& recipe, const Target& target, bool saves_edges);

/// How many elements the arrays of the staged path must have room for.
std::size_t room_for_edges(const FittedProgram& program, std::size_t size);
/// Appends the values of the parameters that `add_edges` has added.
void add_edge_arguments(KernelArguments& arguments, const Target& target);

/// Comes before the scan's other launches.
void save_edges(const Launcher& launch);

}  // namespace clsplice::detail
