// A loop on all of the host's cores.
#pragma once

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

namespace programs {

/// Calls `work(begin, end)` for consecutive parts of [0, count).
template <class Work>
void in_parts(std::size_t count, const Work& work) {
  const std::size_t parts = std::clamp<std::size_t>(count >> 14, 1, std::max(std::thread::hardware_concurrency(), 1U));
  std::vector<std::future<void>> running;
  for (std::size_t part = 0; part < parts; ++part)
    running.push_back(std::async(std::launch::async, work, count * part / parts, count * (part + 1) / parts));
  for (std::future<void>& part : running) part.get();
}

/// The values `element(0)`, `element(1)` and so on.
template <class Element>
auto tabulate(std::size_t count, const Element& element) {
  std::vector<decltype(element(count))> values(count);
  in_parts(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) values[i] = element(i);
  });
  return values;
}

}  // namespace programs
