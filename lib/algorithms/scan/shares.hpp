// ScanMethod::shares and relay, which are a CPU's. These are their cases of what methods.hpp declares.
#pragma once

#include "algorithms/scan/methods.hpp"

namespace clsplice::detail {

void add_share_kernels(Recipe& recipe, bool is_part);
void find_items_by_shares(const ScanLaunches& scan);
std::size_t find_total_by_shares(const Launcher& launch, const Array& totals);
void prepare_shares(const Launcher& launch, const Array& totals);
void finish_shares(const Launcher& launch, const Array& totals);

bool suits_relay(const DeviceFacts& device, const DType& dtype);
void add_relay_kernels(Recipe& recipe);
void find_items_by_relay(const ScanLaunches& scan);

}  // namespace clsplice::detail
