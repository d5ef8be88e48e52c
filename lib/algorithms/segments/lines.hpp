// The launches of `segments/lines*.cl`, along an axis that is not the last.
#pragma once

#include "primitives/segments.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

void map_lines(const Launcher& launch, const Axis& axis);
void reduce_lines(const Launcher& launch, const Axis& axis, const Array& out);
/// With `is_serial`, each line is one block.
void scan_lines(const Launcher& launch, const Axis& axis, const DType& dtype, bool is_serial);

}  // namespace clsplice::detail
