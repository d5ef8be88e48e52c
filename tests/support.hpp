// What the tests share.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <clsplice/clsplice.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "algorithms/reduction/policy.hpp"
#include "algorithms/scan/policy.hpp"
#include "core/device_facts.hpp"

namespace clsplice::test {

using Ints = std::vector<int>;

struct Hit {
  int id;
  cl_float2 at;
};
CLSPLICE_STRUCT(Hit, id, at);

/// The map x -> scale * x + shift. Composing these is associative, and far from commutative.
struct Affine {
  cl_uint scale;
  cl_uint shift;
  friend bool operator==(const Affine&, const Affine&) = default;
};
CLSPLICE_STRUCT(Affine, scale, shift);

/// The default queue, under the strategy that CLSPLICE_STRATEGY names. Programs stay built from test to test.
struct DeviceFixture {
  cl::CommandQueue queue = default_queue();
  cl::Context context = context_of(queue);
  Runtime runtime = [this] {
    static const Runtime kept(context);
    return kept;
  }();
  detail::Target target{detail::query_facts(device_of(queue)()), runtime.strategy()};

  Array ints(const Ints& values) const { return to_device(queue, values); }

  /// A view that starts three elements into its buffer and ends before the buffer does.
  template <class T>
  Array offset_view(std::vector<T> values) const {
    const std::size_t size = values.size();
    values.insert(values.begin(), 3, T{});
    values.resize(size + 5);
    return to_device(queue, values).slice(3, 3 + size);
  }
};

/// A context of its own, with empty caches and counters at zero.
struct FreshContextFixture {
  cl::Device device = device_of(default_queue());
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  Runtime runtime{context};

  FreshContextFixture() { runtime.set_disk_cache({}); }

  bool has_out_of_order_queues() const {
    return (device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
  }
  /// On a device that has none, another in-order queue.
  cl::CommandQueue out_of_order_queue() const {
    if (!has_out_of_order_queues()) return {context, device};
    return {context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE};
  }
};

class TemporaryFolder {
 public:
  TemporaryFolder() { std::filesystem::create_directory(path); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  void write(const std::string& name, const std::string& text) const { std::ofstream(path / name) << text; }

  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("clsplice-" + std::to_string(std::random_device()()));
};

template <class T>
std::vector<T> random_values(std::size_t count, unsigned seed, T low, T high) {
  std::mt19937 random(seed);
  std::conditional_t<std::is_integral_v<T>, std::uniform_int_distribution<std::int64_t>,
                     std::uniform_real_distribution<T>>
      draw(low, high);
  std::vector<T> values(count);
  std::ranges::generate(values, [&] { return static_cast<T>(draw(random)); });
  return values;
}

inline Ints counting(std::size_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// 0, 1, and both sides of each boundary.
inline std::vector<std::size_t> lengths_around(std::initializer_list<std::size_t> boundaries) {
  std::vector<std::size_t> lengths{0, 1};
  for (const std::size_t boundary : boundaries) lengths.insert(lengths.end(), {boundary - 1, boundary, boundary + 1});
  std::ranges::sort(lengths);
  lengths.erase(std::unique(lengths.begin(), lengths.end()), lengths.end());
  return lengths;
}

/// "same" if the vectors agree bit for bit, else where they first differ.
template <class T>
std::string comparison(const std::vector<T>& actual, const std::vector<T>& expected) {
  if (actual.size() != expected.size()) return "of size " + std::to_string(actual.size());
  const std::span left = std::as_bytes(std::span(actual));
  const std::span right = std::as_bytes(std::span(expected));
  if (left.empty() || std::memcmp(left.data(), right.data(), left.size()) == 0) return "same";
  return "different at " +
         std::to_string((std::ranges::mismatch(left, right).in1 - left.begin()) / std::ptrdiff_t{sizeof(T)});
}

template <class T>
std::string comparison(const Array& actual, const std::vector<T>& expected) {
  return comparison(actual.to_vector<T>(), expected);
}

template <class Exception, class Function>
std::string message_of(Function function) {
  try {
    function();
  } catch (const Exception& error) {
    return error.what();
  }
  return "nothing was thrown";
}

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

inline bool is_on_platform(std::string_view name) {
  return contains(cl::Platform(device_of(default_queue()).getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>(),
                  name);
}

inline bool is_complete(const cl::Event& event) {
  return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
}

}  // namespace clsplice::test

/// Compares a whole array or vector with the expected vector.
#define CHECK_SAME(actual, ...) CHECK(::clsplice::test::comparison(actual, __VA_ARGS__) == "same")

/// Checks that the statement throws that type, with `part` in its message.
#define CHECK_FAILS(Exception, part, ...)                                                                        \
  do {                                                                                                           \
    const std::string thrown = ::clsplice::test::message_of<Exception>([&] { static_cast<void>(__VA_ARGS__); }); \
    CHECK_MESSAGE(::clsplice::test::contains(thrown, part), thrown);                                             \
  } while (false)
#define CHECK_REFUSED(part, ...) CHECK_FAILS(::clsplice::ArgumentError, part, __VA_ARGS__)
