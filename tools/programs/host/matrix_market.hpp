// Matrix Market files, read and written by CHOLMOD.
#pragma once

#include <string>

#include "problems.hpp"

namespace programs {

/// By columns, as in its file.
struct DenseMatrix {
  std::size_t rows, columns;
  std::vector<double> values;
};

struct MatrixEntry {
  std::size_t row, column;
  int value;
};

/// An entry in row i and column j is an edge from i to j, whatever its value.
SparseMatrix read_graph(const std::string& path);
/// No entry may be given twice. Each row's columns ascend.
SparseMatrix read_sparse(const std::string& path);
DenseMatrix read_dense(const std::string& path, std::size_t most_columns);

void save_dense(const std::string& path, const DenseMatrix& matrix);
void save_sparse(const std::string& path, std::size_t rows, std::size_t columns,
                 const std::vector<MatrixEntry>& entries);

}  // namespace programs
