// What the fuzzers share. Each defines `fuzz`, and catches only the errors that its reader may throw.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "clsplice/error.hpp"

#define EXPECT(...)                                                                       \
  do {                                                                                    \
    if (__VA_ARGS__) break;                                                               \
    std::fprintf(stderr, "%s:%d: does not hold: %s\n", __FILE__, __LINE__, #__VA_ARGS__); \
    std::abort();                                                                         \
  } while (false)

namespace clsplice::detail {

void fuzz(std::string_view input);

/// The input in `count` parts, split at lines that hold only `@`. Missing parts are empty.
inline std::vector<std::string> parts_of(std::string_view input, std::size_t count) {
  constexpr std::string_view divider = "\n@\n";
  std::vector<std::string> parts(count);
  for (std::string& part : parts) {
    part = input.substr(0, input.find(divider));
    input.remove_prefix(std::min(part.size() + divider.size(), input.size()));
  }
  return parts;
}

/// Reading a spec opens its headers. A fuzzer is to open only those in its working directory.
inline bool may_include_from_elsewhere(std::string text) {
  std::erase_if(text, [](char c) { return c == '\\' || c == '"' || static_cast<unsigned char>(c) <= ' '; });
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  return (has("include") || has("import")) && (has("/") || has(".."));
}

}  // namespace clsplice::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  clsplice::detail::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
