// The kernel that runs `cls_apply` for each index. Any algorithm's program may include it.
#pragma once

#include "primitives/tuning.hpp"
#include "runtime/launch/indices.hpp"
#include "runtime/launch/submission.hpp"
#include "runtime/programs/kernel_set.hpp"

namespace clsplice::detail {

void add_map_stage(Recipe& recipe, const Target& target, const Policy& shape);

/// `shape` is that for the program's own target. `parameters` are CLS_PARAMS after the length.
template <class... Parameters>
void launch_map_stage(Submission& submission, const FittedProgram& program, const Policy& shape, const Indices& indices,
                      const Parameters&... parameters) {
  submission.launch(program["map"], shape.groups(indices.count, program.target.device), indices.start, indices.step,
                    static_cast<cl_long>(indices.count), parameters...);
}

}  // namespace clsplice::detail
