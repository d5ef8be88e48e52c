#include "tuning/trial.hpp"

#include <chrono>

#include "algorithms/elementwise/elementwise.hpp"
#include "core/check.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice::detail {
namespace {

constexpr char unwritten = '\xa5';

cl::Buffer sample_buffer(ContextState& state, const QueuePtr& queue, std::size_t bytes, const std::string& value) {
  const Array words = allocate(state, queue, dtype_of<cl_uint>(), bytes / sizeof(cl_uint), {});
  Elementwise(state, {.arguments = "uint* x",
                      .operation = "ulong z = (i + 1) * 0x9e3779b97f4a7c15UL; z ^= z >> 31; x[i] = " + value,
                      .name = "tune_samples"})
      .enqueue({}, arguments(words));
  check(clFinish(queue->handle()), "clFinish");
  return words.buffer();
}

}  // namespace

Samples::Samples(const ContextState& users, QueuePtr on_queue, std::size_t array_bytes)
    : state(users.aside()),
      queue(std::move(on_queue)),
      bytes(array_bytes),
      x(sample_buffer(*state, queue, bytes, "z * 0xbf58476d1ce4e5b9UL >> 32")),
      y(sample_buffer(*state, queue, bytes, "z * 0x94d049bb133111ebUL >> 32")),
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
         differences.enqueue({}, arguments(as_bytes(left), as_bytes(right))).value.item<int>() == 0;
}

Trial::Trial(const Samples& samples, const Target& target, TunedRow row, const Policy& policy)
    : samples_(samples), state_(samples.state->aside()), policy_(policy) {
  const Target tuned = with_policy(target, row, policy);
  state_->tunings.impose(target, {.tuning = tuned.tuning});
  // Policies are compared on the same work, so that follows the built-in row.
  const Policy built_in = row.kernel->table->row({target.device, target.strategy}, row.size).policy;
  workload_ =
      row.kernel->workload({*state_, cl::Device(target.device.id, /*retainObject=*/true), row.dtype(), built_in});
  const std::size_t length = std::min(samples.bytes / std::max(row.size, sizeof(cl_uint)), workload_.longest);
  const auto view = [&](const cl::Buffer& buffer, const DType& dtype) {
    return adopt(*state_, samples.queue, dtype.kind() != Kind::none ? dtype : row.dtype(), buffer, length);
  };
  x_ = view(samples.x, workload_.x_dtype);
  y_ = view(samples.y, workload_.y_dtype);
}

std::vector<Array> Trial::run(std::size_t length, const Allocator& allocator) const {
  const Call call{.allocator = allocator};
  CommandList commands(x_, call);
  std::vector<Array> results = workload_.append(commands, x_.slice(0, length), y_.slice(0, length));
  commands.submit();
  return results;
}

std::vector<Array> Trial::checked_run(std::size_t length) const {
  return run(length, [&](std::size_t bytes) {
    cl::Buffer buffer(
        create(CLSPLICE_NAMED(clCreateBuffer), state_->context(), cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr));
    detail::check(clEnqueueFillBuffer(samples_.queue->handle(), buffer(), &unwritten, 1, 0, bytes, 0, nullptr, nullptr),
                  "clEnqueueFillBuffer");
    return buffer;
  });
}

std::string Trial::check() const {
  const std::size_t tile = policy_.tile_size();
  for (const std::size_t wanted : {std::size_t{1}, tile - 1, tile, 9 * tile + 1, std::size_t{40'001}}) {
    const std::size_t length = std::clamp<std::size_t>(wanted, 1, x_.size());
    const std::vector<Array> results = checked_run(length);
    Workload::Results expected = workload_.solve(read_bytes(x_.slice(0, length)), read_bytes(y_.slice(0, length)));
    for (std::size_t which = 0; which < results.size(); ++which) {
      expected[which].resize(std::max(expected[which].size(), results[which].size_bytes()), unwritten);
      if (read_bytes(results[which]) != expected[which]) return fmt::format("a wrong result for {} elements", length);
    }
  }
  return {};
}

double Trial::time() const {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds patience(15);
  std::chrono::duration<double, std::milli> total{};
  for (const std::size_t length : {x_.size(), ceil_div(x_.size(), 16)}) {
    auto least = Clock::duration::max();
    const Clock::time_point begun = Clock::now();
    for (int tries = 0; tries < 4 || (tries < 50 && Clock::now() - begun < patience); ++tries) {
      const Clock::time_point start = Clock::now();
      run(length, {});
      detail::check(clFinish(samples_.queue->handle()), "clFinish");
      least = std::min(least, Clock::now() - start);
    }
    total += least;
  }
  state_->pool.trim();
  return total.count();
}

}  // namespace clsplice::detail
