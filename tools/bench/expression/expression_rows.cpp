// Expressions, beside the same work as a snippet, and on a GPU beside PyTorch.
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "host_rows.hpp"
#include "opencl_trials.hpp"

namespace bench {
namespace {

using namespace clsplice;
using Floats = std::vector<float>;

/// Three arrays of whole numbers from -3 to 3, so that sums are exact in any order.
struct ThreeArrays {
  ThreeArrays(const cl::CommandQueue& on, std::size_t count) : queue(on), size(count), host(3 * count) {
    std::minstd_rand random(5);
    for (float& value : host) value = static_cast<float>(random() % 7) - 3;
    const auto part = [&](std::size_t which) { return to_device(queue, std::span(host).subspan(which * size, size)); };
    x = part(0), y = part(1), z = part(2);
  }

  template <class Value>
  Words tabulated(Value value) const {
    Words words(size);
    for (std::size_t i = 0; i < size; ++i) words[i] = std::bit_cast<std::uint32_t>(static_cast<float>(value(i)));
    return words;
  }

  /// Each run leaves its result in `out`, which is wiped once that has been read.
  std::vector<Contender> contenders(const Array& out, Step expression, Step snippet) const {
    std::vector<Contender> both;
    for (auto [name, run] : {std::pair{"clsplice", std::move(expression)}, {plain_name, std::move(snippet)}}) {
      both.push_back({name, std::make_unique<StepTrial>(
                                queue, [] {}, std::move(run),
                                [out] {
                                  Words words = download({out});
                                  out.assign(9);
                                  return words;
                                })});
    }
    return both;
  }

  cl::CommandQueue queue;
  std::size_t size;
  Floats host;
  Array x, y, z;
};

/// A sine is rounded as the driver likes, so it is the snippet's result that the host checks.
std::vector<Timing> measure_sines(const cl::CommandQueue& queue, std::size_t size, int calls, int rounds) {
  const ThreeArrays data(queue, size);
  const ElementwiseKernel snippet(context_of(queue), {.arguments = "float* y, float s, const float* x, const float* z",
                                                      .operation = "y[i] = s * x[i] + sin(z[i])"});
  const auto repeated = [calls](auto call) -> Step {
    return [=] {
      for (int k = 0; k < calls; ++k) call();
    };
  };
  snippet(data.y, 2, data.x, data.z);
  const Floats found = data.y.to_vector<float>();
  const Words expected = data.tabulated([&](std::size_t i) {
    const float exact = 2 * data.host[i] + std::sin(data.host[2 * size + i]);
    return std::abs(found[i] - exact) < 1e-5F ? found[i] : exact;
  });
  data.y.assign(9);
  return measure(data.contenders(data.y, repeated([&] { data.y.assign(2.0F * data.x + sin(data.z)); }),
                                 repeated([&] { snippet(data.y, 2, data.x, data.z); })),
                 expected, rounds);
}

std::vector<Timing> measure_fused_sum(const Setting& setting, int rounds) {
  const ThreeArrays data(setting.queue, setting.size);
  const ReductionKernel snippet(context_of(setting.queue),
                                {.arguments = "const float* x, const float* y, const float* z",
                                 .dtype = "float",
                                 .map_expr = "x[i] * y[i] + z[i]",
                                 .reduce_expr = "a + b",
                                 .neutral = "0"});
  const Array out = empty<float>(setting.queue, 1);
  auto contenders = data.contenders(
      out, [&] { sum(data.x * data.y + data.z, {.out = out}); },
      [&] { snippet({.out = out}, data.x, data.y, data.z); });
  if (!setting.torch_python.empty())
    contenders.push_back({torch_name, torch_trial(setting.torch_python, "sum", data.host)});
  double total = 0;
  for (std::size_t i = 0; i < data.size; ++i)
    total += data.host[i] * data.host[data.size + i] + data.host[2 * data.size + i];
  return measure(contenders, {std::bit_cast<std::uint32_t>(static_cast<float>(total))}, rounds);
}

/// The plain map adds a scalar.
std::vector<Timing> measure_broadcast(const Setting& setting, bool is_column, int rounds) {
  const ThreeArrays data(setting.queue, setting.size);
  const std::size_t width = std::size_t{1} << std::countr_zero(data.size) / 2;
  const std::size_t height = data.size / width;
  const Array line = arange<float>(data.queue, is_column ? height : width);
  const Array other = is_column ? line.reshape({height, 1}) : line;
  const Array grid = data.x.reshape({height, width});
  const Array out = data.y.reshape({height, width});
  const ElementwiseKernel snippet(context_of(data.queue),
                                  {.arguments = "float* y, const float* x, float s", .operation = "y[i] = x[i] + s"});
  auto contenders = data.contenders(
      out, [&] { out.assign(grid + other); }, [&] { snippet(out, grid, 1); });
  contenders.back().expected = data.tabulated([&](std::size_t i) { return data.host[i] + 1; });
  return measure(contenders, data.tabulated([&](std::size_t i) {
    return data.host[i] + static_cast<float>(is_column ? i / width : i % width);
  }),
                 rounds);
}

std::vector<Timing> measure_nearest(const Setting& setting, int rounds) {
  constexpr std::size_t count = 64;
  Floats host(setting.size / count + count);
  std::minstd_rand random(6);
  for (float& value : host) value = static_cast<float>(random() % 4096);
  const std::span all_centres = std::span(host).last(count);
  const std::span values = std::span(host).first(host.size() - count);
  Words expected(values.size());
  std::ranges::transform(values, expected.begin(), [&](float value) {
    const auto distance = [&](float centre) { return std::abs(value - centre); };
    return std::ranges::min_element(all_centres, {}, distance) - all_centres.begin();
  });
  const Array points = to_device(setting.queue, values).reshape({values.size(), 1});
  const Array centres = to_device(setting.queue, all_centres);
  Array nearest;
  std::vector<Contender> contenders;
  contenders.push_back({"clsplice", std::make_unique<StepTrial>(
                                        setting.queue, [&] { nearest = {}; },
                                        [&] { nearest = argmin(square(points - centres), {.axis = 1}).index; },
                                        [&] { return download({nearest}); })});
  if (!setting.torch_python.empty())
    contenders.push_back({torch_name, torch_trial(setting.torch_python, "nearest", host)});
  return measure(contenders, expected, rounds);
}

}  // namespace

std::vector<HostRow> expression_rows(const Setting& setting) {
  constexpr std::size_t small = 16;  // So that the host is the limit.
  return {{"expression: 2x + sin(z)", setting.size, std::bind_front(measure_sines, setting.queue, setting.size, 1)},
          {"expression: 100 small ones", small, std::bind_front(measure_sines, setting.queue, small, 100)},
          {"expression: sum(x * y + z)", setting.size, std::bind_front(measure_fused_sum, setting)},
          {"expression: plus a row", setting.size, std::bind_front(measure_broadcast, setting, false)},
          {"expression: plus a column", setting.size, std::bind_front(measure_broadcast, setting, true)},
          {"expression: nearest of 64", setting.size / 64, std::bind_front(measure_nearest, setting)}};
}

}  // namespace bench
