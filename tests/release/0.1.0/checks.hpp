// FROZEN: see ../README.md. What the two programs share.
#pragma once

#include <clsplice/clsplice.hpp>
#include <filesystem>
#include <iostream>
#include <random>
#include <string>
#include <system_error>
#include <vector>

// The programs' own names are in a namespace, where they hide any that a later release adds.
namespace frozen {

using Ints = std::vector<int>;
using Longs = std::vector<cl_long>;
using Floats = std::vector<float>;

inline int checks = 0;
inline int failures = 0;

inline void expect(bool holds, const char* what, int line) {
  ++checks;
  if (holds) return;
  ++failures;
  std::cerr << "line " << line << ": FAILED: " << what << '\n';
}

template <class Exception, class Function>
bool throws(Function function) {
  try {
    function();
  } catch (const Exception&) {
    return true;
  }
  return false;
}

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __LINE__)
#define EXPECT_REFUSED(...) \
  expect(throws<clsplice::ArgumentError>([&] { static_cast<void>(__VA_ARGS__); }), #__VA_ARGS__, __LINE__)

inline bool mentions(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

inline Ints ints(const clsplice::Array& array) { return array.to_vector<int>(); }

inline bool ends(const cl::Event& event) { return event.wait() == CL_SUCCESS; }

/// The first `count` results of `draw`.
template <class Draw>
auto drawn(std::size_t count, Draw draw) {
  std::vector<decltype(draw())> values(count);
  for (auto& value : values) value = draw();
  return values;
}

/// Other devices may refuse float normals and exponentials.
inline bool divides_exactly(const cl::Device& device) {
  return (device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0 ||
         mentions(device.getInfo<CL_DEVICE_EXTENSIONS>(), "cl_khr_fp64");
}

struct Scratch {
  Scratch() { std::filesystem::create_directory(path); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("clsplice-release-" + std::to_string(std::random_device()()));
};

}  // namespace frozen
