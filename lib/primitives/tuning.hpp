// The shapes of the kernels, as data apart from the algorithms.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <utility>

#include "clsplice/dtype.hpp"
#include "codegen/prelude.hpp"
#include "core/device_facts.hpp"

namespace clsplice::detail {

/// How a kernel divides its indices. Under the `cpu` strategy a group is one work-item, and a tile is its block.
struct Policy {
  std::size_t group_size = 1;         ///< A power of two; for a radix sort, any multiple of 32 too.
  std::size_t items = 1;              ///< Elements for each work-item of a tile.
  std::size_t groups_per_unit = 0;    ///< The most groups to launch for each compute unit; 0 for one to each tile.
  std::size_t unroll = 1;             ///< What one turn of the inner loop handles: elements, states or steps.
  std::size_t prefetch_per_unit = 0;  ///< Look-back only: the bytes to fetch ahead, for each compute unit.
  std::size_t digit_bits = 0;         ///< Radix sort and top-k only.
  std::size_t portion = 0;            ///< Onesweep only: the most keys for one launch, below 2^30.
  std::size_t room = 0;     ///< Top-k only: the entries that a group holds; a power of two, from group_size to a tile.
  std::size_t longest = 0;  ///< The longest input or segment for this shape. For a top-k a power of two, or SIZE_MAX.

  friend auto operator<=>(const Policy&, const Policy&) = default;  // NOLINT(modernize-use-nullptr)
  std::size_t tile_size() const { return group_size * items; }
  /// At least one.
  std::size_t groups(std::size_t count, const DeviceFacts& device) const;
  /// How far ahead a tile prefetches, if that is `bytes_per_index` for each of its indices.
  cl_long tiles_ahead(std::size_t bytes_per_index, const DeviceFacts& device) const;
};

/// The kernels that have a shape for each size of element, and that `tune` sweeps.
enum class Tunable { map, reduce, scan, segmented_scan, select, sort, sort_pairs };

/// The element sizes that may have a shape of their own. Any other takes that of the next, or of the last, scaled.
inline constexpr std::array<std::size_t, 5> tuned_sizes{1, 2, 4, 8, 16};

/// What a tuning file holds. It overrides the built-in table.
struct Tuning {
  using Key = std::pair<Tunable, std::size_t>;  ///< With one of `tuned_sizes`.

  std::map<Key, Policy> shapes{};
};

/// A call takes the first that serves its segment size and its k.
enum class TopKMethod {
  counting,  ///< Several segments to a group.
  short_pool,
  small_pool,
  large_pool,
  digits,  ///< Serves all.
};

/// What a map or a reduction is tuned by: the size of its arrays' widest element, and at least four.
std::size_t streamed_size(const UserCode& code);

/// Whether a GPU's radix pass keeps payloads of this size out of local memory.
constexpr bool is_gathered(std::size_t payload_size) { return payload_size > sizeof(cl_ulong); }

/// The table's shapes, shrunk to fit the type and the device. @throws ArgumentError if the type is too large for any.
Policy map_policy(const Target& target, std::size_t element_size = 4);
Policy reduce_policy(const Target& target, const DType& dtype, std::size_t element_size);
Policy scan_policy(const Target& target, const DType& dtype, bool is_segmented);
Policy select_policy(const Target& target, const DType& dtype);
/// `payload_size` may be 0. So may `most_digit_bits`, for no limit.
Policy radix_policy(const Target& target, std::size_t key_size, std::size_t payload_size, std::size_t count_size,
                    std::size_t most_digit_bits);
/// For a sort in one launch. Its items are the keys that a group places.
Policy few_keys_policy(const Target& target, std::size_t key_size);
Policy bitonic_policy(const Target& target, std::size_t key_size, std::size_t payload_size);
Policy top_k_policy(const Target& target, TopKMethod method, std::size_t entry_size);
/// Its items are the rows of a run. A group of one means the CPU's kernel. `has_layers`: the ziggurat's table is
/// needed.
Policy fill_policy(const Target& target, bool has_layers);
/// For the map that runs `generate`.
Policy lists_policy(const Target& target, bool is_complex);

/// Gives the templates CLS_GROUP_SIZE, CLS_ITEMS and CLS_UNROLL.
void define_policy(Recipe& recipe, const Policy& shape);

/// An upper bound on the size of a scan's partial result, in values: the value, and for segments a flag.
constexpr std::size_t values_per_partial(bool is_segmented) { return is_segmented ? 2 : 1; }

}  // namespace clsplice::detail
