#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <istream>
#include <ostream>

#include "algorithms/random/choice_table.hpp"
#include "algorithms/random/tandem.hpp"
#include "codegen/tandem.hpp"
#include "core/check.hpp"
#include "core/text.hpp"

namespace clsplice {

using namespace detail;
using namespace detail::tandem;

namespace {

constexpr std::string_view saved_name = "tandem8x32:";
constexpr std::string_view saved_version = "1:";

std::uint32_t checked_length(std::uint32_t chunk_length) {
  if (chunk_length == 0 || (std::has_single_bit(chunk_length) && chunk_length <= 65536)) return chunk_length;
  refuse("Rng: the chunk length is {}, and must be a power of two from 1 to 65536", chunk_length);
}

/// Calls one of the shared functions, and undoes that if it ran past the stream's end.
template <class Function, class... Args>
auto advance(TandemRng& state, Function function, Args... args) {
  const std::uint64_t before = state.position;
  const auto value = function(&state, args...);
  if (state.position > before) return value;
  state.position = before;
  refuse("Rng: a draw from position {} would pass the stream's end at bit 2^64", before);
}

std::uint64_t checked_element(const TandemRng& state, std::uint64_t width, std::uint64_t i) {
  end_of_draws("Rng", end_of_draws("Rng", state.position, width, i), width, 1);
  return i;
}

void check_fork(const TandemRng& state, std::uint64_t count) {
  if (count > std::uint64_t{1} << 33) refuse("Rng: a fork has at most 2^33 children, not {}", count);
  end_of_draws("Rng", state.position / 128 * 128, 128, 1);
}

}  // namespace

std::uint64_t detail::end_of_draws(std::string_view who, std::uint64_t position, std::uint64_t width,
                                   std::uint64_t count) {
  const std::uint64_t start = tandem_align(position, width);
  if (start < position || count > (UINT64_MAX - start) / width) {
    refuse("{}: {} draws of {} bits from position {} would pass the stream's end at bit 2^64", who, count, width,
           position);
  }
  return start + width * count;
}

Rng::Rng(std::uint64_t seed_low, std::uint64_t seed_high, Natural<std::uint32_t> chunk_length)
    : state_(tandem_seed(seed_low, seed_high, checked_length(chunk_length.value))) {}

Rng Rng::from_key(const Key& key, std::uint64_t position, Natural<std::uint32_t> chunk_length) {
  Rng rng(tandem_from_key(key[0], key[1], key[2], key[3], checked_length(chunk_length.value)));
  if (!rng.set_position(position)) refuse("Rng: a start must be below 2^63, and {} is not", position);
  return rng;
}

bool Rng::set_position(std::uint64_t position) { return tandem_set_position(&state_, position); }

std::string Rng::save() const {
  return fmt::format("{}{}{:08x}:{}:{}", saved_name, saved_version, fmt::join(state_.key, ":"), chunk_length(),
                     position());
}

Rng Rng::restore(std::string_view saved) {
  saved = trimmed(saved);
  const auto reject = [&](std::string_view why) { refuse("Rng: cannot restore '{:.120}': {}", saved, why); };
  if (!saved.starts_with(saved_name)) reject("it is no saved state");
  if (!saved.substr(saved_name.size()).starts_with(saved_version)) reject("this release reads version 1");
  const char* at = saved.data() + saved_name.size() + saved_version.size() - 1;
  const char* const end = saved.data() + saved.size();
  const auto read = [&](auto& number, int base) {
    if (at != end) at = std::from_chars(at + 1, end, number, base).ptr;
  };
  Key key{};
  std::uint32_t chunk_length = 0;
  std::uint64_t position = 0;
  for (std::uint32_t& word : key) read(word, 16);
  read(chunk_length, 10);
  read(position, 10);
  Rng rng = from_key(key, 0, chunk_length);
  rng.state_.position = position;  // Draws may have taken it past what can be set.
  if (rng.save() != saved) reject("it is damaged");
  return rng;
}

std::ostream& operator<<(std::ostream& stream, const Rng& rng) { return stream << rng.save(); }

std::istream& operator>>(std::istream& stream, Rng& rng) {
  try {
    if (std::string word; stream >> word) rng = Rng::restore(word);
  } catch (const ArgumentError&) {
    stream.setstate(std::ios::failbit);
  }
  return stream;
}

std::uint64_t Rng::bits(int width) {
  if (width != 1 && width != 8 && width != 16 && width != 32 && width != 64)
    refuse("Rng: a draw has 1, 8, 16, 32 or 64 bits, not {}", width);
  return advance(state_, tandem_bits, static_cast<std::uint32_t>(width));
}

// clang-format off
bool Rng::bit() { return advance(state_, tandem_bit); }
std::uint32_t Rng::urand() { return advance(state_, tandem_urand); }
std::uint64_t Rng::urand64() { return advance(state_, tandem_urand64); }
std::int32_t Rng::rand() { return advance(state_, tandem_rand); }
std::int64_t Rng::rand64() { return advance(state_, tandem_rand64); }
std::uint16_t Rng::f16_bits() { return advance(state_, tandem_f16_bits); }
float Rng::frand() { return advance(state_, tandem_frand); }
double Rng::drand() { return advance(state_, tandem_drand); }

std::uint32_t Rng::urand(std::uint32_t start, std::uint32_t end) { return advance(state_, tandem_urand_between, start, end); }
std::uint64_t Rng::urand64(std::uint64_t start, std::uint64_t end) { return advance(state_, tandem_urand64_between, start, end); }
std::int32_t Rng::rand(std::int32_t start, std::int32_t end) { return advance(state_, tandem_rand_between, start, end); }
std::int64_t Rng::rand64(std::int64_t start, std::int64_t end) { return advance(state_, tandem_rand64_between, start, end); }
std::uint64_t Rng::below(Natural<std::uint64_t> range) { return advance(state_, tandem_below, range.value); }
float Rng::frand(float range) { return advance(state_, tandem_frand_below, range); }
float Rng::frand(float start, float end) { return advance(state_, tandem_frand_between, start, end); }
double Rng::drand(double range) { return advance(state_, tandem_drand_below, range); }
double Rng::drand(double start, double end) { return advance(state_, tandem_drand_between, start, end); }

double Rng::normal() { return advance(state_, tandem_normal); }
double Rng::normal(double mean, double deviation) { return advance(state_, tandem_normal_scaled, mean, deviation); }
std::array<double, 2> Rng::normal2() { return std::bit_cast<std::array<double, 2>>(advance(state_, tandem_normal2)); }
float Rng::normalf() { return advance(state_, tandem_normalf); }
std::array<float, 2> Rng::normalf2() { return std::bit_cast<std::array<float, 2>>(advance(state_, tandem_normalf2)); }
double Rng::exponential() { return advance(state_, tandem_exponential); }
float Rng::exponentialf() { return advance(state_, tandem_exponentialf); }
std::uint32_t Rng::choice(const ChoiceTable& table) { return advance(state_, tandem_choice, table.columns_->words.data()); }

std::uint32_t Rng::at_urand(std::uint64_t i) const { return tandem_at_urand(&state_, checked_element(state_, 32, i)); }
std::uint64_t Rng::at_urand64(std::uint64_t i) const { return tandem_at_urand64(&state_, checked_element(state_, 64, i)); }
float Rng::at_frand(std::uint64_t i) const { return tandem_at_frand(&state_, checked_element(state_, 32, i)); }
double Rng::at_drand(std::uint64_t i) const { return tandem_at_drand(&state_, checked_element(state_, 64, i)); }
// clang-format on

Rng Rng::split(std::uint64_t i) const { return Rng(tandem_split(&state_, i)); }
Rng Rng::sub(std::uint64_t purpose) const { return Rng(tandem_sub(&state_, purpose)); }

void Rng::fork(Rng* children, std::uint64_t count) {
  check_fork(state_, count);
  const TandemRng parent = state_;
  tandem_fork(&state_, nullptr, 0);
  for (std::uint64_t i = 0; i < count; ++i) children[i].state_ = tandem_at_fork(&parent, i);
}

std::vector<Rng> Rng::fork(std::uint64_t count) {
  check_fork(state_, count);
  std::vector<Rng> children(count, *this);
  fork(children.data(), count);
  return children;
}

std::string tandem_source() { return whole_tandem_source(); }

}  // namespace clsplice
