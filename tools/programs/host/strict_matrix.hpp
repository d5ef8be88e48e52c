// Holds a Matrix Market file to its own header, where CHOLMOD's reader would guess. That reader counts from 0 if any
// index is 0, infers the field from the first entry, reads "1,5" as 1, ignores entries past the stated number, and
// takes a lone triangle with no banner for a symmetric matrix.
#pragma once

#include <string>

namespace programs {

struct MatrixNeeds {
  bool is_sparse = false;  ///< And then square.
  bool has_values = true;
  std::size_t most_columns = 0;  ///< Of a dense one.
};

struct StrictMatrix {
  std::string text;     ///< With no comments or blank lines.
  std::size_t entries;  ///< With the mirror images of a symmetric matrix's.
};

/// The matrix is real, has rows and columns, and its values are finite as floats.
StrictMatrix read_strictly(const std::string& path, const MatrixNeeds& needs);

}  // namespace programs
