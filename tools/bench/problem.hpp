// What is measured.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace bench {

enum class Operation {
  copy,
  axpy,
  sum,
  scan,
  scan_in_place,
  scan_shifted,
  scan_reversed,  ///< In place, of an array that holds `x` backwards.
  scan_storing,   ///< Its input is a function of the preamble, which also stores a byte.
  segmented_scan,
  copy_if,
  partition,  ///< The result is the kept elements, then the others.
  unique,
  sort,
  sort_pairs,  ///< The result is the keys, then the values.
  bitonic_sort,
  lists,   ///< Object i appends i % 4 entries, each of that value. The result is the starts, then the entries.
  top_k,   ///< The largest. The result is the keys, then their indices.
  stores,  ///< Zeros. This and the rest read nothing, and take only their size from `x`.
  random_words,
  uniform,
  normal,
};

const char* name_of(Operation operation);

enum class Element { u8, u32, f32, u64, f64, u32x4 };

/// In OpenCL C.
const char* name_of(Element element);
std::size_t size_of(Element element);

/// The host's and CUDA's `uint4`.
struct alignas(16) Quad {
  std::uint32_t x, y, z, w;
};

#ifdef __CUDACC__
#define BENCH_EVERYWHERE __host__ __device__
#else
#define BENCH_EVERYWHERE
#endif

BENCH_EVERYWHERE inline Quad operator+(Quad a, Quad b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }

/// Calls `function` with a zero of the element's type. Only fills have doubles, and need no such call.
template <class Function>
auto with_type(Element element, Function function) {
  if (element == Element::u8) return function(std::uint8_t{});
  if (element == Element::f32) return function(float{});
  if (element == Element::u64) return function(std::uint64_t{});
  if (element == Element::u32x4) return function(Quad{});
  return function(std::uint32_t{});
}

/// The bits of an array, with zeros up to a whole word.
using Words = std::vector<std::uint32_t>;

inline Words words_for(std::size_t bytes) { return Words((bytes + 3) / 4); }

/// A selection keeps the elements below this: of random bits, half. A vector is judged by its first lane.
template <class T>
constexpr T select_limit = T{1} << (8 * sizeof(T) - 1);

struct IsKept {
  template <class T>
  BENCH_EVERYWHERE bool operator()(T x) const {
    return x < select_limit<T>;
  }
  BENCH_EVERYWHERE bool operator()(Quad quad) const { return (*this)(quad.x); }
};

constexpr int axpy_factor = 2;
constexpr std::uint64_t fill_seed = 2026;

enum class Data {
  small_floats,  ///< This and the next are so small that sums are exact in any order.
  other_small_floats,
  long_runs,   ///< One element in a hundred differs from the one before.
  short_runs,  ///< Every other one does.
  random_bits,
  other_random_bits,
  low_bits,       ///< Only the low 20 bits vary.
  wide_low_bits,  ///< The same of each 64.
  random_floats,  ///< Uniform between -1 and 1.
  indices,
  rising_floats,
  falling_floats,
  constant,
  skewed,  ///< The number of significant bits is uniform.
};

struct Problem {
  Operation operation;
  Element element;  ///< Of `x`; in a sort of pairs, of the values.
  std::size_t size;
  std::span<const std::uint32_t> x{};
  std::span<const std::uint32_t> y{};  ///< axpy's other operand, the keys whose changes start segments, or the values.
  std::size_t offset = 0;    ///< On a device, each array that the caller supplies starts at this element of its buffer.
  std::size_t segments = 0;  ///< Of a top-k.
  std::size_t k = 0;
  std::size_t capacity = 0;  ///< Unless it is 0, our arrays have that many elements, and `x` is a counted view.

  Element x_element() const { return operation == Operation::sort_pairs ? Element::u32 : element; }
  Element y_element() const { return operation == Operation::segmented_scan ? Element::u32 : element; }
  /// What every peer can do: whole buffers, and elements of four bytes.
  bool is_plain() const { return offset == 0 && size_of(element) == 4; }
  bool fills() const { return operation >= Operation::stores; }
  std::size_t bytes() const { return x.size_bytes(); }
  /// Whether this selects, sorts or builds lists. The rest compute numbers, in a result that exists beforehand.
  bool rearranges() const { return operation >= Operation::copy_if; }
  /// Of one that computes numbers.
  std::size_t result_size() const { return operation == Operation::sum ? 1 : size; }
  /// What that result must hold before each run; empty if it is only written.
  std::span<const std::uint32_t> initial_result() const;
};

/// Makes seeded data, and keeps it.
class Inputs {
 public:
  /// Valid until a longer one is asked for.
  Problem problem(Operation operation, Element element, Data data, std::size_t size);

 private:
  std::span<const std::uint32_t> words(Data data, std::size_t count);

  std::map<Data, Words> made_;
};

}  // namespace bench
