#include "host/matrix_market.hpp"

#include <cholmod.h>

#include <algorithm>

#include "host/strict_matrix.hpp"
#include "host/text_files.hpp"

namespace programs {
namespace {

/// CHOLMOD's state, for the work on one file.
class Cholmod {
 public:
  explicit Cholmod(std::string path) : path_(std::move(path)) {
    cholmod_start(&common);
    common.print = 0;
  }
  Cholmod(const Cholmod&) = delete;
  Cholmod& operator=(const Cholmod&) = delete;
  ~Cholmod() { cholmod_finish(&common); }

  template <class Matrix>
  auto own(Matrix* matrix, int (*release)(Matrix**, cholmod_common*)) {
    if (matrix == nullptr && common.status == CHOLMOD_OUT_OF_MEMORY) refuse(path_, "the matrix does not fit in memory");
    if (matrix == nullptr) refuse(path_, "CHOLMOD failed with the status {}", common.status);
    const auto deleter = [this, release](Matrix* owned) { release(&owned, &common); };
    return std::unique_ptr<Matrix, decltype(deleter)>(matrix, deleter);
  }

  /// A symmetric matrix gets both its triangles.
  template <class Matrix>
  auto read(std::string text, int (*release)(Matrix**, cholmod_common*)) {
    const File file(fmemopen(text.data(), text.size(), "r"), std::fclose);
    int type = 0;
    return own(static_cast<Matrix*>(cholmod_read_matrix(file.get(), /*prefer=*/1, &type, &common)), release);
  }

  cholmod_common common{};

 private:
  std::string path_;
};

SparseMatrix read_by_rows(const std::string& path, bool has_values) {
  StrictMatrix strict = read_strictly(path, {.is_sparse = true, .has_values = has_values});
  Cholmod cholmod(path);
  const auto by_columns = cholmod.read(std::move(strict.text), cholmod_free_sparse);
  const auto by_rows =
      cholmod.own(cholmod_transpose(by_columns.get(), has_values ? 1 : 0, &cholmod.common), cholmod_free_sparse);
  const auto *starts = static_cast<const int*>(by_rows->p), *columns = static_cast<const int*>(by_rows->i);
  const auto count = static_cast<std::size_t>(starts[by_rows->ncol]);
  SparseMatrix matrix{{starts, starts + by_rows->ncol + 1}, {columns, columns + count}};
  if (!has_values) return matrix;
  // CHOLMOD has added them up, which would double a symmetric matrix that is written out in full.
  if (count < strict.entries)
    refuse(path, "an entry is given twice; add up such entries, and give one triangle if the banner says symmetric");
  const auto* values = static_cast<const double*>(by_rows->x);
  matrix.entries.assign(values, values + count);
  return matrix;
}

}  // namespace

SparseMatrix read_graph(const std::string& path) { return read_by_rows(path, /*has_values=*/false); }

SparseMatrix read_sparse(const std::string& path) { return read_by_rows(path, /*has_values=*/true); }

DenseMatrix read_dense(const std::string& path, std::size_t most_columns) {
  Cholmod cholmod(path);
  const auto dense = cholmod.read(read_strictly(path, {.most_columns = most_columns}).text, cholmod_free_dense);
  const auto* values = static_cast<const double*>(dense->x);
  return {dense->nrow, dense->ncol, {values, values + dense->nrow * dense->ncol}};
}

void save_dense(const std::string& path, const DenseMatrix& matrix) {
  Cholmod cholmod(path);
  const auto dense =
      cholmod.own(cholmod_zeros(matrix.rows, matrix.columns, CHOLMOD_REAL, &cholmod.common), cholmod_free_dense);
  std::ranges::copy(matrix.values, static_cast<double*>(dense->x));
  save_file(path, [&](std::FILE* file) {
    if (cholmod_write_dense(file, dense.get(), nullptr, &cholmod.common) < 0)
      throw std::runtime_error(std::strerror(errno));
  });
}

void save_sparse(const std::string& path, std::size_t rows, std::size_t columns,
                 const std::vector<MatrixEntry>& entries) {
  Cholmod cholmod(path);
  const auto triplet =
      cholmod.own(cholmod_allocate_triplet(rows, columns, entries.size(), /*stype=*/0, CHOLMOD_REAL, &cholmod.common),
                  cholmod_free_triplet);
  for (const auto& [row, column, value] : entries) {
    static_cast<int*>(triplet->i)[triplet->nnz] = static_cast<int>(row);
    static_cast<int*>(triplet->j)[triplet->nnz] = static_cast<int>(column);
    static_cast<double*>(triplet->x)[triplet->nnz++] = value;
  }
  const auto sparse = cholmod.own(cholmod_triplet_to_sparse(triplet.get(), 0, &cholmod.common), cholmod_free_sparse);
  save_file(path, [&](std::FILE* file) {
    if (cholmod_write_sparse(file, sparse.get(), nullptr, nullptr, &cholmod.common) < 0)
      throw std::runtime_error(std::strerror(errno));
  });
}

}  // namespace programs
