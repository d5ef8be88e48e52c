#include "host/matrix_problems.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/matrix_market.hpp"
#include "host/text_files.hpp"

namespace programs {
namespace {

// Between these, squares and sums of 16 squared differences are ordinary floats.
constexpr double least_length = 1e-12, most_length = 1e18;

float entry_at(const SparseMatrix& a, std::size_t row, std::size_t column) {
  const auto end = a.columns.begin() + a.starts[row + 1];
  const auto found = std::lower_bound(a.columns.begin() + a.starts[row], end, static_cast<int>(column));
  return found != end && std::cmp_equal(*found, column) ? a.entries.begin()[found - a.columns.begin()] : 0;
}

void require_symmetry(const std::string& path, const SparseMatrix& a) {
  for (std::size_t row = 0, k = 0; row < a.rows(); ++row) {
    for (; std::cmp_less(k, a.starts[row + 1]); ++k) {
      const auto column = static_cast<std::size_t>(a.columns[k]);
      const float entry = a.entries[k], mirrored = entry_at(a, column, row);
      if (std::abs(entry - mirrored) > 1e-6F * std::abs(entry))  // The two may have been rounded apart.
        refuse(path, "the matrix is not symmetric: ({0}, {1}) is {2}, but ({1}, {0}) is {3}", row + 1, column + 1,
               entry, mirrored);
    }
  }
}

std::vector<float> read_right_side(const std::string& path, std::size_t rows) {
  const DenseMatrix b = read_dense(path, 1);
  if (b.rows != rows) refuse(path, "it has {} rows, but the matrix has {}", b.rows, rows);
  const double length = std::sqrt(std::inner_product(b.values.begin(), b.values.end(), b.values.begin(), 0.0));
  if (length < least_length || length > most_length)
    refuse(path, "its length is {:g}, and must be from {} to {} to be squared in floats", length, least_length,
           most_length);
  return {b.values.begin(), b.values.end()};
}

}  // namespace

LinearSystem read_system(const std::string& matrix_path, const std::optional<std::string>& right_side_path) {
  LinearSystem system{read_sparse(matrix_path), {}};
  require_symmetry(matrix_path, system.a);
  const std::size_t rows = system.a.rows();
  system.b = right_side_path ? read_right_side(*right_side_path, rows) : std::vector(rows, 1.0F);
  return system;
}

Points read_points(const std::string& path, std::size_t most_columns, std::size_t lanes) {
  const DenseMatrix matrix = read_dense(path, most_columns);
  Points points{std::vector<float>(matrix.rows * lanes), matrix.columns};
  double spread = 0;
  for (std::size_t column = 0; column < matrix.columns; ++column) {
    const double* values = &matrix.values[column * matrix.rows];
    for (std::size_t row = 0; row < matrix.rows; ++row) {
      if (std::abs(values[row]) > most_length)
        refuse(path, "{} in row {} is beyond {}; scale the points down", values[row], row + 1, most_length);
      spread = std::max(spread, std::abs(values[row] - values[0]));
      points.padded[row * lanes + column] = static_cast<float>(values[row]);
    }
  }
  if (spread > 0 && spread < least_length)
    refuse(path, "all points are within {} of the first; scale them up", least_length);
  return points;
}

void save_centres(const std::string& path, const Clustering::Answer& answer, std::size_t columns) {
  DenseMatrix matrix{answer.centres.size() / Clustering::dimensions, columns, {}};
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < matrix.rows; ++row)
      matrix.values.push_back(answer.centres[row * Clustering::dimensions + column]);
  }
  save_dense(path, matrix);
}

void save_octree(const std::string& path, const Cloud::Answer& tree) {
  const std::size_t first_box_column = 6, first_point_column = first_box_column + tree.boxes.size();
  std::vector<MatrixEntry> entries;
  for (std::size_t row = 0; row < tree.boxes.size(); ++row) {
    const Cloud::Box& box = tree.boxes[row];
    std::size_t column = 0;
    for (const int value : {box.x, box.y, box.z, box.side, box.begin + 1, box.end})
      entries.push_back({row, column++, value});
    if (!is_leaf(tree, row)) continue;
    for (int k = tree.near_starts[row]; k < tree.near_starts[row + 1]; ++k)
      entries.push_back({row, first_box_column + static_cast<std::size_t>(tree.near.begin()[k]), 1});
    for (int k = box.begin; k < box.end; ++k)
      entries.push_back({row, first_point_column + static_cast<std::size_t>(tree.order.begin()[k]), k + 1});
  }
  save_sparse(path, tree.boxes.size(), first_point_column + tree.order.size(), entries);
}

}  // namespace programs
