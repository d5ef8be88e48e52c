// ScanMethod::shares, which is a CPU's. These are its cases of what methods.hpp declares.
#pragma once

#include "algorithms/scan/methods.hpp"

namespace clsplice::detail {

void add_share_kernels(Recipe& recipe, bool is_part);
void find_items_by_shares(const ScanLaunches& scan);
std::size_t find_total_by_shares(const Launcher& launch, const Array& totals);
void finish_shares(const Launcher& launch, const Array& totals);

}  // namespace clsplice::detail
