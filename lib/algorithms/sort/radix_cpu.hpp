// The radix sort's kernels and launches under the `cpu` strategy.
#pragma once

#include "algorithms/sort/radix.hpp"

namespace clsplice::detail {

void add_bucket_kernels(Recipe& recipe);
void launch_buckets(const Launcher& launch, std::size_t passes, const RadixForm& form);

}  // namespace clsplice::detail
