#include "host_rows.hpp"

#include <algorithm>
#include <numeric>

#include "opencl_trials.hpp"

namespace bench {
namespace {

using namespace clsplice;
using Queue = const cl::CommandQueue&;

std::vector<Timing> compare(Queue queue, const std::vector<std::pair<const char*, Step>>& runs, const Step& reset,
                            const std::function<Words()>& result, const Words& expected, int rounds) {
  std::vector<Contender> contenders;
  contenders.reserve(runs.size());
  for (const auto& [name, run] : runs)
    contenders.push_back({name, std::make_unique<StepTrial>(queue, reset, run, result)});
  return measure(contenders, expected, rounds);
}

constexpr std::size_t small_size = 1024;
constexpr int small_calls = 100;

std::vector<Timing> small_maps(Queue queue, bool is_graph, int rounds) {
  const Array x = to_device(queue, std::vector<float>(small_size, 1));
  const Array y = empty<float>(queue, small_size);
  const ElementwiseKernel axpy(context_of(queue),
                               {.arguments = "float s, const float* x, float* y", .operation = "y[i] += s * x[i]"});
  const Step calls = [&] {
    for (int call = 0; call < small_calls; ++call) axpy(axpy_factor, x, y);
  };
  const Graph graph = capture(queue, calls);
  const RawKernel raw(queue, Operation::axpy, small_size);
  const auto raw_calls = [&](bool makes_event) -> Step {
    return [&, makes_event, from = x.buffer(), to = y.buffer()] {
      for (int call = 0; call < small_calls; ++call) raw.launch(from, to, makes_event);
    };
  };
  const std::vector<float> expected(small_size, small_calls * axpy_factor);
  return compare(
      queue,
      {{"clsplice", is_graph ? Step(graph) : calls},
       {raw_name, raw_calls(false)},
       {raw_with_event_name, raw_calls(true)}},
      [&] { y.assign(std::vector<float>(small_size)); }, [&] { return download({y}); },
      reinterpreted<std::uint32_t>(expected.data(), small_size), rounds);
}

enum class Memory { pinned, ordinary, new_vector };

std::vector<Timing> transfer(Queue queue, std::size_t size, Access access, Memory memory, int rounds) {
  Words expected(size);
  std::iota(expected.begin(), expected.end(), 1);
  const Array x = to_device(queue, expected);
  const cl::Buffer buffer = x.buffer();
  const HostArray<cl_uint> pinned(queue, memory == Memory::pinned ? size : 0);
  Words ordinary(memory == Memory::pinned ? 0 : size);
  const auto host = [&] {
    return memory == Memory::pinned ? std::span<cl_uint>(pinned) : std::span<cl_uint>(ordinary);
  };
  std::ranges::copy(expected, host().begin());
  const std::size_t bytes = x.size_bytes();

  if (access == Access::write) {
    const Step ours = [&] {
      memory == Memory::pinned ? static_cast<void>(x.start_assign(pinned)) : x.assign(ordinary);
    };
    const Step raw = [&] { queue.enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes, host().data()); };
    return compare(
        queue, {{"clsplice", ours}, {raw_name, raw}}, [&] { queue.enqueueFillBuffer(buffer, cl_uint{0}, 0, bytes); },
        [&] { return download({x}); }, expected, rounds);
  }
  const auto make_vector = [&] {
    if (memory == Memory::new_vector) ordinary = Words(size);
  };
  const Step ours = [&] {
    if (memory == Memory::pinned) x.start_copy_to(pinned);
    if (memory == Memory::ordinary) x.copy_to(ordinary);
    if (memory == Memory::new_vector) ordinary = x.to_vector<cl_uint>();
  };
  const Step raw = [&] {
    make_vector();
    queue.enqueueReadBuffer(buffer, CL_FALSE, 0, bytes, host().data());
  };
  const Step native = [&] {
    make_vector();
    std::memcpy(host().data(), expected.data(), bytes);
  };
  const Step reset = [&] {
    if (memory == Memory::new_vector) ordinary = Words();
    std::ranges::fill(host(), 0);
  };
  std::vector<std::pair<const char*, Step>> runs{{"clsplice", ours}, {raw_name, raw}};
  if (is_cpu(queue)) runs.emplace_back(native_name, native);
  return compare(
      queue, runs, reset, [&] { return Words(host().begin(), host().end()); }, expected, rounds);
}

}  // namespace

std::vector<HostRow> host_rows(const Setting& setting) {
  Queue queue = setting.queue;
  const std::size_t size = setting.size;
  const auto moving = [&](const char* work, Access access, Memory memory) {
    return HostRow{std::string("transfer: ") + work, size, std::bind_front(transfer, queue, size, access, memory)};
  };
  return {{"100 maps: one by one", small_size, std::bind_front(small_maps, queue, false)},
          {"100 maps: as a graph", small_size, std::bind_front(small_maps, queue, true)},
          moving("start_assign, pinned", Access::write, Memory::pinned),
          moving("start_copy_to, pinned", Access::read, Memory::pinned),
          moving("assign", Access::write, Memory::ordinary),
          moving("copy_to", Access::read, Memory::ordinary),
          moving("to_vector", Access::read, Memory::new_vector)};
}

}  // namespace bench
