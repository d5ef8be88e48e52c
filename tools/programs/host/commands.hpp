// What clsplice-programs does for each program: it gets a problem, runs, reports, checks and saves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "problems.hpp"

namespace programs {

struct Options {
  std::vector<std::string> files;  ///< With none, the problem is made up.
  std::size_t size = 10'000;
  std::string out;
  std::optional<int> source;  ///< From 1, as in a file.
  float tolerance = LinearSystem().tolerance;
  int most_iterations = LinearSystem().most_iterations;
  std::optional<int> first_day, last_day;  ///< Both count.
  std::optional<int> k;
  int iterations = Clustering().iterations;
};

/// Each throws if the input is bad or the answer is wrong, and then saves nothing.
void run_search(const Options& options);
void run_gradients(const Options& options);
void run_query(const Options& options);
void run_k_means(const Options& options);
void run_octree(const Options& options);

}  // namespace programs
