#include "host/strict_matrix.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <sstream>
#include <string_view>

#include "host/limits.hpp"
#include "host/text_files.hpp"

namespace programs {
namespace {

class StrictReader {
 public:
  StrictReader(const std::string& path, const MatrixNeeds& needs)
      : path_(path), needs_(needs), lines_(path, open_text(path)) {}

  StrictMatrix read() && {
    read_banner();
    const std::size_t stated = read_sizes();
    std::size_t found = 0, mirrored = 0;
    for (; next_line(); ++found) {
      if (found == stated) refuse(here(), "there are more entries than the {} that the header states", stated);
      if (needs_.is_sparse) {
        const auto [row, column, value] =
            is_pattern_ ? numbers(2, "a row and a column") : numbers(3, "a row, a column and a value");
        for (const double index : {row, column}) {
          if (!is_whole(index, 1, rows_)) refuse(here(), "the index {} is not from 1 to {}", index, rows_);
        }
        check_value(value);
        if (symmetry_ != "general" && row != column) ++mirrored;
      } else {
        check_value(numbers(1, "one value")[0]);
      }
    }
    if (found < stated) refuse(path_, "it ends after {} of {} entries", found, stated);
    return {std::move(text_), stated + mirrored};
  }

 private:
  static constexpr const char* spaces = " \t\r";
  static constexpr std::size_t longest_line = 1024;  // The format's limit, past which CHOLMOD splits a line.

  static bool is_whole(double number, std::size_t least, std::size_t most) {
    return number >= static_cast<double>(least) && number <= static_cast<double>(most) && number == std::floor(number);
  }

  std::string here() const { return fmt::format("{}:{}", path_, lines_.get_file_line()); }

  bool next_line(bool skips_comments = true) {
    while (const char* line = lines_.next_line()) {
      line_ = line + std::strspn(line, spaces);
      if (!line_.empty() && !(skips_comments && line_.starts_with('%'))) return true;
    }
    return false;
  }

  void read_banner() {
    std::string banner(next_line(/*skips_comments=*/false) ? line_ : ""), mark, object, format, field;
    for (char& letter : banner) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    std::istringstream(banner) >> mark >> object >> format >> field >> symmetry_;
    const std::string_view needed = needs_.is_sparse ? "coordinate" : "array";
    if (mark != "%%matrixmarket" || object != "matrix" || symmetry_.empty())
      refuse(path_, "it does not begin with a line such as '%%MatrixMarket matrix {} real general'", needed);
    if (format != needed) refuse(here(), "the format is '{}', and must be '{}'", format, needed);
    is_pattern_ = field == "pattern";
    if (field != "real" && field != "integer" && (!is_pattern_ || needs_.has_values))
      refuse(here(), "the field is '{}', and real or integer values are needed", field);
    if (symmetry_ != "general" && symmetry_ != "symmetric" && symmetry_ != "skew-symmetric")
      refuse(here(), "the symmetry '{}' is not general, symmetric or skew-symmetric", symmetry_);
    text_ = fmt::format("%%MatrixMarket matrix {} {} {}\n", format, field, symmetry_);
  }

  /// Returns how many entries must follow.
  std::size_t read_sizes() {
    if (!next_line()) refuse(path_, "it ends before the matrix's sizes");
    const auto [rows, columns, entries] = needs_.is_sparse ? numbers(3, "the numbers of rows, columns and entries")
                                                           : numbers(2, "the numbers of rows and columns");
    if (!is_whole(rows, 1, most_rows)) refuse(here(), "it has {} rows, and may have 1 to {}", rows, most_rows);
    if ((needs_.is_sparse || symmetry_ != "general") && rows != columns)
      refuse(here(), "the matrix is {} by {}, and must be square", rows, columns);
    if (!needs_.is_sparse && !is_whole(columns, 1, needs_.most_columns))
      refuse(here(), "it has {} columns, and may have 1 to {}", columns, needs_.most_columns);
    rows_ = static_cast<std::size_t>(rows);
    const double triangle = rows * (symmetry_ == "symmetric" ? rows + 1 : rows - 1) / 2;
    const double stated = needs_.is_sparse ? entries : symmetry_ == "general" ? rows * columns : triangle;
    if (!is_whole(stated, 0, most_entries)) refuse(here(), "it has {} entries, and may have {}", stated, most_entries);
    return static_cast<std::size_t>(stated);
  }

  /// Takes the line, which must have that many numbers and nothing else.
  std::array<double, 3> numbers(std::size_t count, std::string_view what) {
    if (line_.size() > longest_line) refuse(here(), "the line has more than {} characters", longest_line);
    std::array<double, 3> values{};
    const char* at = line_.data();
    for (std::size_t k = 0; k < count; ++k) {
      char* end = nullptr;
      values.at(k) = std::strtod(at, &end);
      const char* next = end + std::strspn(end, spaces);
      if (end == at || (k + 1 == count ? *next != '\0' : next == end))
        refuse(here(), "expected {}, but found '{:.60}'", what, line_);
      at = next;
    }
    text_.append(line_).push_back('\n');
    return values;
  }

  void check_value(double value) const {
    if (!std::isfinite(static_cast<float>(value))) refuse(here(), "{} is not finite as a float", value);
  }

  std::string path_;
  MatrixNeeds needs_;
  io::LineReader lines_;
  std::string_view line_;  // A zero byte follows it.
  std::string text_, symmetry_;
  bool is_pattern_ = false;
  std::size_t rows_ = 0;
};

}  // namespace

StrictMatrix read_strictly(const std::string& path, const MatrixNeeds& needs) {
  return StrictReader(path, needs).read();
}

}  // namespace programs
