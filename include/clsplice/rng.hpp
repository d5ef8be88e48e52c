// The Tandem8x32 random stream on the host. A value depends only on the key, the chunk length and the position, and has
// the same bits here, in a fill and in a snippet. It is not for cryptography.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iosfwd>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clsplice/array.hpp"

namespace clsplice {

namespace detail {
/// The snippets' `tandem_rng`.
struct TandemRng {
  std::uint64_t position, cached;
  std::array<std::uint32_t, 4> key, block;
  std::uint64_t log_length;
};
struct RngAccess;
struct ChoiceColumns;
const DType& tandem_rng_type();
}  // namespace detail

/// A setting of the type `T`, from an integer of any type. One that does not fit, or is negative, is an ArgumentError.
template <std::integral T>
struct Natural {
  template <std::integral Given>
  Natural(Given given) : value(static_cast<T>(given)) {
    if (std::cmp_less(+given, 0) || !std::in_range<T>(+given)) {
      throw ArgumentError("expected a number from 0 to " + std::to_string(std::numeric_limits<T>::max()) + ", got " +
                          std::to_string(given));
    }
  }

  T value;
};

/// Draws the indices of some weights, each in proportion to its own. Cheap to copy, safe to share between threads.
class ChoiceTable {
 public:
  /// @throws ArgumentError for no weights or 2^32 of them, one that is negative or not finite, or all zero.
  explicit ChoiceTable(std::span<const double> weights);
  explicit ChoiceTable(std::initializer_list<double> weights)
      : ChoiceTable(std::span<const double>(weights.begin(), weights.size())) {}

  template <std::ranges::input_range Weights>
  explicit ChoiceTable(const Weights& weights)
      : ChoiceTable(
            std::span<const double>(std::vector<double>(std::ranges::begin(weights), std::ranges::end(weights)))) {}
  ChoiceTable(const ChoiceTable&) = default;  // With no move, a table is never empty.
  ChoiceTable& operator=(const ChoiceTable&) = default;

  std::size_t size() const;
  /// The alias table: of a column's `capacity`, its own index has `cut`, and its `alias` the rest.
  std::uint64_t capacity() const;
  std::uint64_t cut(std::size_t column) const;
  std::uint32_t alias(std::size_t column) const;

  /// For a snippet's `const ulong*` argument, which `tandem_choice` takes. Never write it. It is copied to each context
  /// once, with no wait.
  Array array(const cl::CommandQueue& queue) const;

 private:
  friend class Rng;
  friend struct detail::Inner;

  std::shared_ptr<detail::ChoiceColumns> columns_;
};

/// A small value. Passed to a snippet, it is a `tandem_rng`, and is not advanced. A draw that would end at bit 2^64 or
/// later is an ArgumentError, and moves nothing.
class Rng {
 public:
  using Key = std::array<std::uint32_t, 4>;

  /// From a seed of up to 128 bits. The chunk length is part of the stream: a power of two up to 65536, or 0 for 32.
  explicit Rng(std::uint64_t seed_low, std::uint64_t seed_high = 0, Natural<std::uint32_t> chunk_length = 32);
  Rng() : Rng(0) {}
  /// @throws ArgumentError for a position of 2^63 or more.
  static Rng from_key(const Key& key, std::uint64_t position = 0, Natural<std::uint32_t> chunk_length = 32);

  Key key() const { return state_.key; }
  /// In bits.
  std::uint64_t position() const { return state_.position; }
  std::uint32_t chunk_length() const { return std::uint32_t{1} << state_.log_length; }
  /// For 2^63 or more, returns false and changes nothing.
  bool set_position(std::uint64_t position);

  /// The whole state as one word of text, which every later release reads. The stream operators use it too.
  std::string save() const;
  static Rng restore(std::string_view saved);

  bool bit();
  /// `width` is 1, 8, 16, 32 or 64.
  std::uint64_t bits(int width);
  std::uint32_t urand();
  std::uint64_t urand64();
  /// Not negative.
  std::int32_t rand();
  std::int64_t rand64();
  /// In [0, 1). The first gives the bits of a `half`.
  std::uint16_t f16_bits();
  float frand();
  double drand();

  /// In [0, range), or in [start, end). The draws have 32 or 64 bits as the name says.
  std::uint32_t urand(Natural<std::uint32_t> range) { return urand(0, range.value); }
  std::uint32_t urand(std::uint32_t start, std::uint32_t end);
  std::uint64_t urand64(Natural<std::uint64_t> range) { return urand64(0, range.value); }
  std::uint64_t urand64(std::uint64_t start, std::uint64_t end);
  std::int32_t rand(Natural<std::int32_t> range) { return rand(0, range.value); }
  std::int32_t rand(std::int32_t start, std::int32_t end);
  std::int64_t rand64(Natural<std::int64_t> range) { return rand64(0, range.value); }
  std::int64_t rand64(std::int64_t start, std::int64_t end);
  /// From draws of 32 bits for a range up to 2^32, and else of 64.
  std::uint64_t below(Natural<std::uint64_t> range);
  /// A uniform draw, scaled. Rounding may give the end itself.
  float frand(float range);
  float frand(float start, float end);
  double drand(double range);
  double drand(double start, double end);

  double normal();
  double normal(double mean, double deviation);
  std::array<double, 2> normal2();
  /// The first of a pair; it uses up the draws of both.
  float normalf();
  std::array<float, 2> normalf2();
  double exponential();
  float exponentialf();
  std::uint32_t choice(const ChoiceTable& table);

  /// Element `i` of the fill that would begin now.
  std::uint32_t at_urand(std::uint64_t i) const;
  std::uint64_t at_urand64(std::uint64_t i) const;
  float at_frand(std::uint64_t i) const;
  double at_drand(std::uint64_t i) const;

  /// Independent streams that depend on the key alone: one for each task, or for each purpose.
  Rng split(std::uint64_t i) const;
  Rng sub(std::uint64_t purpose) const;
  /// Up to 2^33 streams that depend on the position too, which then moves to the next block.
  void fork(Rng* children, std::uint64_t count);
  std::vector<Rng> fork(std::uint64_t count);

  /// As a standard uniform random bit generator, it gives `urand64`.
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  result_type operator()() { return urand64(); }

  static constexpr std::uint32_t MAX_URAND = UINT32_MAX;
  static constexpr std::uint64_t MAX_URAND64 = UINT64_MAX;
  static constexpr std::int32_t MAX_RAND = INT32_MAX;
  static constexpr std::int64_t MAX_RAND64 = INT64_MAX;

  friend bool operator==(const Rng& left, const Rng& right) {
    return left.key() == right.key() && left.position() == right.position() &&
           left.chunk_length() == right.chunk_length();
  }

 private:
  friend struct detail::RngAccess;

  explicit Rng(const detail::TandemRng& state) : state_(state) {}

  detail::TandemRng state_;
};

std::ostream& operator<<(std::ostream& stream, const Rng& rng);
/// Sets `failbit`, and changes nothing, if the next word is no saved state.
std::istream& operator>>(std::istream& stream, Rng& rng);

inline DType clsplice_describe(detail::StructTag<Rng> /*tag*/) { return detail::tandem_rng_type(); }

/// `tandem_rng` and its functions, to put before your own kernels. They take an Rng's bytes as that type.
std::string tandem_source();

}  // namespace clsplice
