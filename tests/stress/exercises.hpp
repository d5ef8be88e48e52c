// A use of each algorithm that judges its own result. Together they launch every kernel of one process.
#pragma once

#include <cstdlib>
#include <functional>
#include <span>

#include "support.hpp"

namespace clsplice::test {

struct Exercise {
  std::string name;
  /// Builds what it needs, and compares whole results with host loops. Asserts nothing, so any thread may call it.
  std::function<bool(const cl::CommandQueue& queue, std::size_t n, unsigned seed)> is_right;
};

/// Only a long run has the last two families.
std::span<const Exercise> all_exercises();
// Some of those, each from a file of its own.
std::vector<Exercise> segments_exercises();
std::vector<Exercise> histogram_exercises();
std::vector<Exercise> merge_exercises();
std::vector<Exercise> sorts_exercises();
std::vector<Exercise> exact_exercises();
std::vector<Exercise> expression_exercises();
std::vector<Exercise> transfers_exercises();
/// Each step of steps.hpp as a graph of counted views, which runs with two counts. The names begin with "graph of ".
std::vector<Exercise> graph_exercises();

template <class T>
bool holds(const Array& array, const std::vector<T>& expected) {
  return comparison(array, expected) == "same";
}

/// Whether CLSPLICE_STRESS is set, which asks for the long form of each test.
inline bool is_long_run() { return std::getenv("CLSPLICE_STRESS") != nullptr; }

/// All in a long run; else the few whose names are given.
std::vector<Exercise> chosen_exercises(std::initializer_list<std::string_view> few);

}  // namespace clsplice::test
