// The five programs' problems and answers, as the host holds them.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace programs {

/// Square, and by rows.
struct SparseMatrix {
  std::vector<int> starts{0};
  std::vector<int> columns{};
  std::vector<float> entries{};  ///< A graph has none.

  std::size_t rows() const { return starts.size() - 1; }
};

struct Search {
  struct Answer {
    std::vector<int> depths;  ///< -1 for a vertex that is not reached.
  };

  SparseMatrix graph;
  int source = 0;
};

struct LinearSystem {
  struct Answer {
    std::vector<float> x;
    int iterations;
  };

  SparseMatrix a;
  std::vector<float> b;
  float tolerance = 1e-4F;  ///< Of the residual's length, as a fraction of b's.
  int most_iterations = 100'000;
};

struct Sales {
  struct Answer {
    std::vector<int> cities;
    std::vector<std::int64_t> totals;
  };

  std::vector<int> buyer{}, day{}, cents{};  ///< Of each sale.
  std::vector<int> id{}, city{};             ///< Of each customer. No id is there twice.
  int cities = 0;
  int first_day = 0;
  int last_day = 0;  ///< The first that is left out.
};

struct Clustering {
  static constexpr std::size_t dimensions = 16;
  struct Answer {
    std::vector<float> centres;
  };

  std::vector<float> points;
  std::size_t k = 64;
  int iterations = 10;
};

struct Cloud {
  static constexpr std::size_t lanes = 4;
  struct Box {
    int x, y, z, side;  ///< In cells, of which the root has 2^21 along each axis.
    int begin, end;     ///< Its points, in the order.
    std::int64_t unused;

    friend bool operator==(const Box&, const Box&) = default;
  };
  struct Answer {
    std::vector<int> order;
    std::vector<Box> boxes;
    std::vector<int> near_starts, near;
  };

  std::vector<float> points;  ///< x, y, z and 0.
};

/// A program whose input is on its device, and whose kernels and memory are ready.
template <class Problem>
struct Solver {
  std::function<void()> run;                         ///< Waits until the answer is there, on the device.
  std::function<typename Problem::Answer()> answer;  ///< Of the latest run.
};

}  // namespace programs
