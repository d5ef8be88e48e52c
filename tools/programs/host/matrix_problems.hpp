// Problems from matrices' files, held to what the programs need, and their answers as such files.
#pragma once

#include <optional>
#include <string>

#include "problems.hpp"

namespace programs {

struct Points {
  std::vector<float> padded;  ///< One point after another, each filled up with zeros.
  std::size_t columns;        ///< Of the file.
};

/// With no file for it, the right-hand side is all ones.
LinearSystem read_system(const std::string& matrix_path, const std::optional<std::string>& right_side_path);
Points read_points(const std::string& path, std::size_t most_columns, std::size_t lanes);

void save_centres(const std::string& path, const Clustering::Answer& answer, std::size_t columns);
/// A row for each box: its six numbers, a column for each box that it may touch, and one for each point it may hold.
void save_octree(const std::string& path, const Cloud::Answer& tree);

/// The boxes are in depth-first order, so a box with children shares its first point with the next.
inline bool is_leaf(const Cloud::Answer& tree, std::size_t box) {
  return box + 1 == tree.boxes.size() || tree.boxes[box + 1].begin != tree.boxes[box].begin;
}

}  // namespace programs
