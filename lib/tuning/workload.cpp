// The operator is exclusive or, which costs what a sum does and lets the host work on bytes, whatever the type.
#include "tuning/workload.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>

#include "algorithms/scan/scan.hpp"
#include "algorithms/select/select.hpp"
#include "algorithms/sort/sort.hpp"
#include "core/check.hpp"
#include "runtime/memory/bytes.hpp"
#include "tuning/knobs.hpp"

namespace clsplice::detail {
namespace {

constexpr std::size_t segment_length = 97;

using Arguments = std::vector<Argument>;

cl::Buffer sample_buffer(ContextState& state, const QueuePtr& queue, std::size_t bytes, const std::string& value) {
  const Array words = allocate(state, queue, dtype_of<cl_uint>(), bytes / sizeof(cl_uint), {});
  Elementwise(state, {.arguments = "uint* x",
                      .operation = "ulong z = (i + 1) * 0x9e3779b97f4a7c15UL; z ^= z >> 31; x[i] = " + value,
                      .name = "tune_samples"})
      .enqueue({}, Arguments{words});
  check(clFinish(queue->handle()), "clFinish");
  return words.buffer();
}

std::string element_at(std::string_view bytes, std::size_t size, std::size_t index) {
  return std::string(bytes.substr(index * size, size));
}

void fold_into(std::string& total, std::string_view element) {
  for (std::size_t at = 0; at < total.size(); ++at) total[at] = static_cast<char>(total[at] ^ element[at]);
}

/// The keys and the values, in the keys' stable order. Keys are little-endian.
std::vector<std::string> sorted_on_host(std::string_view keys, std::size_t key_size, std::string_view values,
                                        std::size_t value_size) {
  std::vector<std::pair<std::uint64_t, std::size_t>> order(keys.size() / key_size);
  for (std::size_t index = 0; index < order.size(); ++index) {
    std::memcpy(&order[index].first, &keys[index * key_size], key_size);
    order[index].second = index;
  }
  std::ranges::sort(order);
  std::vector<std::string> sorted(2);
  for (const auto& [key, index] : order) {
    sorted[0] += element_at(keys, key_size, index);
    sorted[1] += element_at(values, value_size, index);
  }
  return sorted;
}

}  // namespace

Samples::Samples(const ContextState& users, QueuePtr on_queue, std::size_t array_bytes)
    : state(users.aside()),
      queue(std::move(on_queue)),
      bytes(array_bytes),
      x(sample_buffer(*state, queue, bytes, "z * 0xbf58476d1ce4e5b9UL >> 32")),
      y(sample_buffer(*state, queue, bytes, "z * 0x94d049bb133111ebUL >> 32")),
      groups(sample_buffer(*state, queue, bytes, fmt::format("i / {}", segment_length))),
      differences(*state, {.arguments = "const uchar* x, const uchar* y",
                           .dtype = "int",
                           .map_expr = "x[i] != y[i]",
                           .reduce_expr = "a | b",
                           .neutral = "0",
                           .name = "tune_differences"}) {}

bool Samples::are_same(const Array& left, const Array& right) const {
  const auto as_bytes = [&](const Array& array) {
    return adopt(*state, queue, dtype_of<cl_uchar>(), array.buffer(), array.size_bytes());
  };
  return left.size() == right.size() &&
         differences.enqueue({}, Arguments{as_bytes(left), as_bytes(right)}).value.item<int>() == 0;
}

Workload::Workload(const Samples& samples, const Target& target, Tuning::Key key, const Policy& shape)
    : samples_(samples),
      state_(samples.state->aside()),
      kernel_(key.first),
      dtype_(unsigned_type(key.second)),
      key_dtype_(kernel_ == Tunable::sort_pairs && key.second > sizeof(cl_uint) ? dtype_of<cl_uint>() : dtype_),
      shape_(shape),
      length_(samples.bytes / std::max(key.second, sizeof(cl_uint))),
      x_(view(samples.x, key_dtype_, length_)),
      y_(view(samples.y, dtype_, length_)),
      groups_(view(samples.groups, dtype_of<cl_uint>(), length_)) {
  state_->tunings.impose(target, {.tuning = std::make_shared<const Tuning>(Tuning{{{key, shape}}})});
  run_ = make_run();
}

Array Workload::view(const cl::Buffer& buffer, const DType& dtype, std::size_t length) const {
  return adopt(*state_, samples_.queue, dtype, buffer, length);
}

Workload::Run Workload::make_run() const {
  const TypeAliases types{{"T", dtype_}, {"K", key_dtype_}};
  const std::vector devices{cl::Device(samples_.queue->device, /*retainObject=*/true)};
  const auto built = [&]<class Algorithm>(std::in_place_type_t<Algorithm>, auto spec) {
    spec.devices = devices;
    return std::make_shared<const Algorithm>(*state_, spec);
  };
  if (kernel_ == Tunable::reduce) {
    const auto fold =
        built(std::in_place_type<Reduction>, ReductionSpec{.dtype = dtype_, .reduce_expr = "a ^ b", .neutral = "0"});
    return [fold, this](std::size_t length, const Allocator& allocator) {
      return std::vector{fold->enqueue({.allocator = allocator}, Arguments{x_.slice(0, length)}).value};
    };
  }
  if (kernel_ == Tunable::select) {
    const auto select = built(std::in_place_type<Selector>,
                              SelectSpec{.dtype = dtype_, .test = dtype_.lanes() > 1 ? "ary[i].x & 1" : "ary[i] & 1"});
    return [select, this](std::size_t length, const Allocator& allocator) {
      const Partitioned parts = select->enqueue({.allocator = allocator}, Arguments{x_.slice(0, length)});
      return std::vector{parts.out_true, parts.count};
    };
  }
  if (kernel_ >= Tunable::sort) {
    SortSpec spec{
        {.arguments = "const K* x, const T* y", .key_expr = "x[i]", .sort_arg_names = {"x"}, .type_aliases = types}};
    if (kernel_ == Tunable::sort_pairs) spec.sort_arg_names.emplace_back("y");
    return [sort = built(std::in_place_type<Sort>, spec), this](std::size_t length, const Allocator& allocator) {
      return sort->enqueue({.allocator = allocator}, Arguments{x_.slice(0, length), y_.slice(0, length)}).sorted;
    };
  }
  const auto writing = [this](auto algorithm) -> Run {
    return [algorithm, this](std::size_t length, const Allocator& allocator) {
      const Array out = allocate(*state_, samples_.queue, dtype_, length, allocator);
      algorithm->enqueue({.allocator = allocator}, Arguments{out, x_, kernel_ == Tunable::map ? y_ : groups_});
      return std::vector{out};
    };
  };
  if (kernel_ == Tunable::map) {
    return writing(built(std::in_place_type<Elementwise>, ElementwiseSpec{.arguments = "T* out, const T* x, const T* y",
                                                                          .operation = "out[i] = x[i] ^ y[i]",
                                                                          .type_aliases = types}));
  }
  const bool is_segmented = kernel_ == Tunable::segmented_scan;
  return writing(built(std::in_place_type<Scan>,
                       ScanSpec{.arguments = "T* out, const T* x, const uint* group",
                                .dtype = "T",
                                .input_expr = "x[i]",
                                .scan_expr = is_segmented ? "across_seg_boundary ? b : a ^ b" : "a ^ b",
                                .neutral = "0",
                                .output_statement = "out[i] = item",
                                .is_segment_start_expr = is_segmented ? "i == 0 || group[i] != group[i - 1]" : "",
                                .type_aliases = types}));
}

std::vector<Array> Workload::checked_run(std::size_t length) const {
  std::vector<Array> results = run_(length, [&](std::size_t bytes) {
    const cl_uchar pattern = 0xa5;
    cl::Buffer buffer(
        create(CLSPLICE_NAMED(clCreateBuffer), state_->context(), cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr));
    detail::check(clEnqueueFillBuffer(samples_.queue->handle(), buffer(), &pattern, 1, 0, bytes, 0, nullptr, nullptr),
                  "clEnqueueFillBuffer");
    return buffer;
  });
  if (kernel_ != Tunable::select) return results;
  return {results[0].slice(0, std::min(static_cast<std::size_t>(results[1].item<int>()), length))};
}

std::vector<std::string> Workload::solve(std::size_t length) const {
  const std::size_t size = dtype_.size();
  const std::string x = read_bytes(x_.slice(0, length));
  const std::string y = read_bytes(y_.slice(0, length));
  if (kernel_ >= Tunable::sort) return sorted_on_host(x, key_dtype_.size(), y, size);
  std::string result;
  std::string total(size, '\0');
  for (std::size_t index = 0; index < length; ++index) {
    const bool starts_anew =
        kernel_ == Tunable::select || (kernel_ == Tunable::segmented_scan && index % segment_length == 0);
    if (starts_anew) total.assign(size, '\0');
    if (kernel_ == Tunable::map) total = element_at(y, size, index);
    fold_into(total, element_at(x, size, index));
    if (kernel_ != Tunable::select || (total.front() & 1) != 0) result += total;
  }
  return {kernel_ == Tunable::reduce ? total : result};
}

std::string Workload::check() const {
  const std::size_t tile = shape_.tile_size();
  for (const std::size_t wanted : {std::size_t{1}, tile - 1, tile, 9 * tile + 1}) {
    const std::size_t length = std::min(wanted, length_);
    const std::vector<Array> results = checked_run(length);
    const std::vector<std::string> expected = solve(length);
    for (std::size_t which = 0; which < results.size(); ++which) {
      if (read_bytes(results[which]) != expected[which]) return fmt::format("a wrong result for {} elements", length);
    }
  }
  return {};
}

double Workload::time() const {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds patience(15);
  std::chrono::duration<double, std::milli> total{};
  for (const std::size_t length : {length_, length_ / 16}) {
    auto least = Clock::duration::max();
    const Clock::time_point begun = Clock::now();
    for (int tries = 0; tries < 4 || (tries < 50 && Clock::now() - begun < patience); ++tries) {
      const Clock::time_point start = Clock::now();
      run_(length, {});
      detail::check(clFinish(samples_.queue->handle()), "clFinish");
      least = std::min(least, Clock::now() - start);
    }
    total += least;
  }
  state_->pool.trim();
  return total.count();
}

}  // namespace clsplice::detail
