#include "primitives/tuning_table.hpp"

#include <cstdint>

namespace clsplice::detail {
namespace {

using enum Tunable;

constexpr std::size_t any_length = SIZE_MAX;

constexpr auto cpu_rows = std::to_array<TableRow>({
    {map, 4, {.items = 256, .groups_per_unit = 16}},
    {reduce, 4, {.items = 16384, .groups_per_unit = 16}},
    {scan, 4, {.items = 16384, .groups_per_unit = 1, .unroll = 8}},
    {segmented_scan, 4, {.items = 16384, .groups_per_unit = 1, .unroll = 64}},
    {select, 4, {.items = 32768, .groups_per_unit = 4}},
    {sort, 4, {.items = 16384, .groups_per_unit = 1}},
    {sort_pairs, 4, {.items = 16384, .groups_per_unit = 1}},
});

constexpr Table cpu_table{
    .rows = cpu_rows,
    .accumulators = 64,
    .digit_bits = 11,
    .few_keys = {},
    .bitonic = {.items = 8192, .unroll = 3},
    .lists = {.items = 256, .groups_per_unit = 16},
    .complex_lists = {.items = 4, .groups_per_unit = 256},
    .fill = {.items = 32, .groups_per_unit = 8},
    .normal_fill = {.items = 32, .groups_per_unit = 8},
    .top_k = {{{},
               {},
               {},
               {.items = 16384, .groups_per_unit = 4, .room = 4096, .longest = any_length},
               {.items = 1, .groups_per_unit = 4, .digit_bits = 8, .room = 4096, .longest = any_length}}}};

// From `clsplice tune` on an H200. The columns are Policy's: group size, items, groups per unit, window and prefetch.
// With an even number of items, a radix sort of consecutive numbers would send a whole team to one bank of local
// memory.
constexpr auto nvidia_rows = std::to_array<TableRow>({
    {map, 4, {256, 4}},
    {reduce, 4, {512, 8, 48}},
    {reduce, 16, {512, 4, 32}},
    {scan, 1, {256, 47, 0, 128, 24576}},
    {scan, 2, {256, 47, 0, 64, 24576}},
    {scan, 4, {256, 33, 0, 64, 24576}},
    {scan, 8, {256, 21, 0, 64, 24576}},
    {scan, 16, {256, 9, 0, 64, 24576}},
    {segmented_scan, 1, {256, 29, 0, 128, 24576}},
    {segmented_scan, 2, {256, 31, 0, 64, 24576}},
    {segmented_scan, 4, {256, 27, 0, 64, 12288}},
    {segmented_scan, 8, {256, 19, 0, 64, 12288}},
    {segmented_scan, 16, {256, 7, 0, 128, 24576}},
    {select, 1, {512, 32, 16, 64, 24576}},
    {select, 2, {256, 32, 16, 128, 24576}},
    {select, 4, {256, 32, 16, 96, 24576}},
    {select, 8, {256, 18, 16, 64, 12288}},
    {select, 16, {128, 16, 16, 96, 24576}},
    {sort, 1, {256, 35, 8, 4, 12288}},
    {sort, 4, {256, 31, 12, 4, 12288}},
    {sort_pairs, 4, {256, 35, 12, 2, 12288}},
    {sort_pairs, 8, {256, 21, 12, 2, 12288}},
    {sort_pairs, 16, {256, 33, 12, 2, 12288}},
});

// Swept on an H100 and an H200.
constexpr Table nvidia_table{
    .rows = nvidia_rows,
    .digit_bits = 8,
    .portion = (1 << 30) - 1,
    .few_keys = {.group_size = 512, .items = 32, .longest = 8192},
    .bitonic = {.group_size = 512, .items = 16, .unroll = 3},
    .lists = {.group_size = 128, .items = 4},
    .complex_lists = {.group_size = 128, .items = 1},
    .fill = {.group_size = 128, .items = 4, .unroll = 16},
    .normal_fill = {.group_size = 256, .items = 4, .groups_per_unit = 12, .unroll = 2},
    .top_k = {
        {{.group_size = 256, .longest = 64},
         {.group_size = 32, .items = 16, .room = 64, .longest = 4096},
         {.group_size = 128, .items = 32, .groups_per_unit = 4, .room = 512, .longest = any_length},
         {.group_size = 512, .items = 16, .groups_per_unit = 1, .room = 4096, .longest = any_length},
         {.group_size = 512, .items = 8, .groups_per_unit = 4, .digit_bits = 8, .room = 4096, .longest = any_length}}}};

// Not measured: tiles that leave room for two groups in 32 KiB of local memory.
constexpr auto other_gpu_rows = std::to_array<TableRow>({
    {map, 4, {.group_size = 256, .items = 4}},
    {reduce, 4, {.group_size = 256, .items = 8, .groups_per_unit = 16}},
    {scan, 4, {.group_size = 256, .items = 13}},
    {segmented_scan, 4, {.group_size = 256, .items = 9}},
    {select, 4, {.group_size = 256, .items = 10, .groups_per_unit = 16}},
    {sort, 4, {.group_size = 256, .items = 15, .groups_per_unit = 8}},
    {sort_pairs, 4, {.group_size = 256, .items = 15, .groups_per_unit = 8}},
});

constexpr Table other_gpu_table{
    .rows = other_gpu_rows,
    .digit_bits = 8,
    .few_keys = {.group_size = 256, .items = 32, .longest = 4096},
    .bitonic = {.group_size = 256, .items = 8, .unroll = 3},
    .lists = {.group_size = 256, .items = 4},
    .complex_lists = {.group_size = 64, .items = 1},
    .fill = {.group_size = 128, .items = 4, .unroll = 16},
    .normal_fill = {.group_size = 128, .items = 4, .groups_per_unit = 8, .unroll = 8},
    .top_k = {
        {{.group_size = 256, .longest = 64},
         {.group_size = 64, .items = 16, .room = 128, .longest = 2048},
         {.group_size = 256, .items = 16, .groups_per_unit = 4, .room = 512, .longest = any_length},
         {.group_size = 256, .items = 16, .groups_per_unit = 2, .room = 2048, .longest = any_length},
         {.group_size = 256, .items = 8, .groups_per_unit = 4, .digit_bits = 8, .room = 2048, .longest = any_length}}}};

// The GPU kernels run on a CPU only to be tested. Small tiles compile quickly, and short inputs cross many of them.
constexpr auto gpu_on_cpu_rows = std::to_array<TableRow>({
    {map, 4, {.group_size = 64, .items = 4}},
    {reduce, 4, {.group_size = 64, .items = 4, .groups_per_unit = 8}},
    {scan, 4, {.group_size = 64, .items = 5, .unroll = 16, .prefetch_per_unit = 4096}},
    {segmented_scan, 4, {.group_size = 64, .items = 5, .unroll = 16, .prefetch_per_unit = 4096}},
    {select, 4, {.group_size = 64, .items = 5, .groups_per_unit = 2, .unroll = 16, .prefetch_per_unit = 4096}},
    {sort, 4, {.group_size = 64, .items = 3, .groups_per_unit = 2, .unroll = 2, .prefetch_per_unit = 4096}},
    {sort_pairs, 4, {.group_size = 64, .items = 3, .groups_per_unit = 2, .unroll = 2, .prefetch_per_unit = 4096}},
});

constexpr Table gpu_on_cpu_table{
    .rows = gpu_on_cpu_rows,
    .digit_bits = 5,
    .portion = 4096,
    .few_keys = {.group_size = 16, .items = 4, .longest = 40},
    .bitonic = {.group_size = 16, .items = 8, .unroll = 2},
    .lists = {.group_size = 64, .items = 2},
    .complex_lists = {.group_size = 64, .items = 1},
    .fill = {.group_size = 16, .items = 4, .groups_per_unit = 2},
    .normal_fill = {.group_size = 16, .items = 4, .groups_per_unit = 2},
    .top_k = {
        {{.group_size = 32, .longest = 8},
         {},
         {.group_size = 8, .items = 6, .groups_per_unit = 16, .room = 16, .longest = any_length},
         {.group_size = 128, .items = 5, .groups_per_unit = 2, .room = 512, .longest = any_length},
         {.group_size = 32, .items = 2, .groups_per_unit = 2, .digit_bits = 4, .room = 256, .longest = any_length}}}};

// For a driver that cuts long loops short. With so many groups, no kernel nears its limit on an array that fits.
constexpr auto short_loop_rows = std::to_array<TableRow>({
    {map, 4, {.group_size = 256, .items = 4}},
    {reduce, 4, {.group_size = 256, .items = 4, .groups_per_unit = 256}},
    {scan, 4, {.group_size = 256, .items = 7}},
    {segmented_scan, 4, {.group_size = 256, .items = 7}},
    {select, 4, {.group_size = 256, .items = 5, .groups_per_unit = 512}},
    {sort, 4, {.group_size = 128, .items = 5, .groups_per_unit = 1024}},
    {sort_pairs, 4, {.group_size = 128, .items = 5, .groups_per_unit = 1024}},
});

constexpr Table short_loop_table{
    .rows = short_loop_rows,
    .digit_bits = 6,
    .few_keys = {.group_size = 64, .items = 8, .longest = 256},
    .bitonic = {.group_size = 64, .items = 8, .unroll = 2},
    .lists = {.group_size = 64, .items = 1},
    .complex_lists = {.group_size = 64, .items = 1},
    .fill = {.group_size = 64, .items = 4},
    .normal_fill = {.group_size = 64, .items = 4},
    .top_k = {
        {{.group_size = 64, .longest = 16},
         {},
         {.group_size = 32, .items = 4, .groups_per_unit = 4096, .room = 64, .longest = any_length},
         {.group_size = 128, .items = 4, .groups_per_unit = 4096, .room = 512, .longest = any_length},
         {.group_size = 64, .items = 2, .groups_per_unit = 256, .digit_bits = 4, .room = 256, .longest = any_length}}}};

}  // namespace

const Table& table_for(const Target& target) {
  if (target.strategy == Strategy::cpu) return cpu_table;
  if (target.device.has(Quirk::cuts_long_loops)) return short_loop_table;
  if (target.device.is_cpu) return gpu_on_cpu_table;
  return target.device.has(Quirk::takes_ptx) ? nvidia_table : other_gpu_table;
}

}  // namespace clsplice::detail
