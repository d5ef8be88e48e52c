// Builds Tandem's alias table, in exact integers.
#include "algorithms/random/choice_table.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <numeric>

#include "clsplice/rng.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "runtime/context/queue.hpp"

namespace clsplice {
namespace detail {
namespace {

using Masses = std::vector<std::uint64_t>;

int length_of(std::uint64_t number) { return 64 - std::countl_zero(number); }

/// significand * 2^exponent. By its bits, since a process may be set to flush subnormal numbers.
struct Weight {
  explicit Weight(double weight) {
    const auto bits = std::bit_cast<std::uint64_t>(weight);
    const int field = static_cast<int>(bits >> 52 & 0x7ff);
    significand = bits % (std::uint64_t{1} << 52) + (field != 0 ? std::uint64_t{1} << 52 : 0);
    exponent = std::max(field, 1) - 1075;
    is_valid = field != 0x7ff && (bits >> 63 == 0 || significand == 0);
  }

  /// The weight times 2^scale, rounded up.
  std::uint64_t mass(int scale) const {
    const int shift = exponent + scale;
    if (significand == 0) return 0;
    return shift >= 0 ? significand << shift : ceil_div(significand, std::uint64_t{1} << std::min(-shift, 63));
  }

  std::uint64_t significand;
  int exponent;
  bool is_valid;
};

/// Scaled so that their sum has 63 bits.
Masses masses_of(std::span<const double> weights) {
  if (weights.empty() || weights.size() > UINT32_MAX)
    refuse("ChoiceTable: there are {} weights, and must be from 1 to 2^32 - 1", weights.size());
  int top = INT_MIN;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const Weight weight(weights[index]);
    if (!weight.is_valid)
      refuse("ChoiceTable: weight {} is {}, and must be finite and not negative", index, weights[index]);
    if (weight.significand != 0) top = std::max(top, weight.exponent + length_of(weight.significand) - 1);
  }
  if (top == INT_MIN) refuse("ChoiceTable: all weights are zero");
  Masses masses(weights.size());
  const auto scale_by = [&](int scale) {
    std::ranges::transform(weights, masses.begin(), [&](double weight) { return Weight(weight).mass(scale); });
  };
  const int safe_scale = 63 - length_of(weights.size()) - top;
  scale_by(safe_scale);
  scale_by(safe_scale + 63 - length_of(std::reduce(masses.begin(), masses.end())));
  return masses;
}

/// Tops each short column up from the lowest that is not, and returns where each got its rest from.
Masses settle_columns(Masses& cuts, std::uint64_t capacity) {
  Masses aliases(cuts.size());
  std::iota(aliases.begin(), aliases.end(), 0);
  std::size_t donor = 0;
  const auto find_donor = [&] {
    while (cuts[donor] < capacity) ++donor;
  };
  find_donor();
  for (std::size_t visited = 0; visited < cuts.size(); ++visited) {
    // A donor that this leaves short is settled at once, if its own visit is past.
    for (std::size_t column = visited; column <= visited && cuts[column] < capacity;) {
      aliases[column] = donor;
      cuts[donor] -= capacity - cuts[column];
      column = donor;
      find_donor();
    }
  }
  return aliases;
}

}  // namespace
}  // namespace detail

using namespace detail;

ChoiceTable::ChoiceTable(std::span<const double> weights) : columns_(std::make_shared<ChoiceColumns>()) {
  Masses cuts = masses_of(weights);
  const std::uint64_t total = std::reduce(cuts.begin(), cuts.end());
  const std::uint64_t capacity = ceil_div(total, cuts.size());
  *std::ranges::max_element(cuts) += capacity * cuts.size() - total;
  const Masses aliases = settle_columns(cuts, capacity);
  std::vector<std::uint64_t>& words = columns_->words;
  words = {cuts.size(), capacity};
  words.reserve(2 * cuts.size() + 2);
  for (std::size_t column = 0; column < cuts.size(); ++column)
    words.insert(words.end(), {cuts[column], aliases[column]});
}

std::size_t ChoiceTable::size() const { return columns_->words[0]; }
std::uint64_t ChoiceTable::capacity() const { return columns_->words[1]; }

std::uint64_t ChoiceTable::cut(std::size_t column) const { return columns_->words[columns_->start_of(column)]; }

std::uint32_t ChoiceTable::alias(std::size_t column) const {
  return static_cast<std::uint32_t>(columns_->words[columns_->start_of(column) + 1]);
}

std::size_t ChoiceColumns::start_of(std::size_t column) const {
  if (column >= words[0]) refuse("ChoiceTable: there is no column {} among {}", column, words[0]);
  return 2 * column + 2;
}

Array ChoiceTable::array(const cl::CommandQueue& queue) const {
  cl_context context = inspect_queue(queue())->context();
  const std::scoped_lock lock(columns_->mutex);
  Array& array = columns_->on_devices[context];
  if (!array) {  // A write through the queue would wait for all that is in it.
    std::vector<std::uint64_t>& words = columns_->words;
    array =
        wrap<cl_ulong>(queue, cl::Buffer(create(CLSPLICE_NAMED(clCreateBuffer), context,
                                                cl_mem_flags{CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR},
                                                words.size() * sizeof(cl_ulong), static_cast<void*>(words.data()))));
  }
  return array.with_queue(queue);
}

}  // namespace clsplice
