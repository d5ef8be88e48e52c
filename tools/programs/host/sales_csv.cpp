#include "host/sales_csv.hpp"

#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <climits>
#include <iomanip>
#include <map>
#include <sstream>
#include <tuple>
#include <unordered_set>

#include "host/limits.hpp"
#include "host/text_files.hpp"

namespace programs {
namespace {

/// A spreadsheet saves an empty row as commas.
struct EmptyRows {
  static bool is_comment(const char* line) { return line[std::strspn(line, ", \t\r")] == '\0'; }
};

/// Some columns of a file, as text: csv.h would read an empty cell or a lone sign as 0.
template <unsigned columns>
class Table {
 public:
  Table(const std::string& path, const std::array<const char*, columns>& names)
      : path_(path), names_(names), reader_(path, open_text(path)) {
    try {
      std::apply([&](auto... name) { reader_.read_header(io::ignore_extra_column, name...); }, names);
    } catch (const io::error::base& error) {
      refuse(path, "the first line must name the columns {}, in lower case and with commas between. {}",
             fmt::join(names, ", "), error.what());
    }
  }

  bool next_row() {
    if (!std::apply([&](auto&... cell) { return reader_.read_row(cell...); }, cells_)) {
      if (rows_ == 0) refuse(path_, "it has no rows below its header");
      return false;
    }
    if (++rows_ > most_rows) refuse(path_, "it has more than {} rows", most_rows);
    return true;
  }

  std::string_view text(std::size_t column) const {
    if (*cells_[column] == '\0') refuse(here(), "the cell for {} is empty", names_[column]);
    return cells_[column];
  }

  int number(std::size_t column, int least = INT_MIN, int most = INT_MAX) const {
    const std::string_view cell = text(column);
    int value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    const std::string_view rest = end;  // pandas writes 7.0 in a column that once had a gap.
    if (error != std::errc() || (!rest.empty() && rest != ".0") || value < least || value > most)
      refuse(here(), "{} is '{:.60}', and must be a whole number from {} to {}", names_[column], cell, least, most);
    return value;
  }

  std::string here() const { return fmt::format("{}:{}", path_, reader_.get_file_line()); }

 private:
  std::string path_;
  std::array<const char*, columns> names_, cells_{};
  io::CSVReader<columns, io::trim_chars<' ', '\t', '\r'>, io::double_quote_escape<',', '"'>, io::throw_on_overflow,
                EmptyRows>
      reader_;
  std::size_t rows_ = 0;
};

NamedSales read_customers(const std::string& path) {
  NamedSales named;
  std::unordered_set<int> ids;
  std::map<std::string, std::vector<int>> ids_by_city;
  for (Table<2> table(path, {"id", "city"}); table.next_row();) {
    const int id = table.number(0, /*least=*/0);  // The hash table marks a free slot with -1.
    if (!ids.insert(id).second) refuse(table.here(), "the id {} is there twice", id);
    ids_by_city[std::string(table.text(1))].push_back(id);
  }
  Sales& sales = named.sales;
  for (const auto& [name, residents] : ids_by_city) {
    named.city_names.push_back(name);
    sales.id.insert(sales.id.end(), residents.begin(), residents.end());
    sales.city.resize(sales.id.size(), sales.cities++);
  }
  return named;
}

}  // namespace

NamedSales read_sales(const std::string& sales_path, const std::string& customers_path) {
  Table<3> table(sales_path, {"buyer", "day", "cents"});
  NamedSales named = read_customers(customers_path);
  Sales& sales = named.sales;
  sales.first_day = INT_MIN;
  sales.last_day = INT_MAX;
  while (table.next_row()) {
    sales.buyer.push_back(table.number(0));
    sales.day.push_back(table.number(1, sales.first_day, sales.last_day - 1));
    sales.cents.push_back(table.number(2));
  }
  return named;
}

void save_top_cities(const std::string& path, const Sales::Answer& top, const std::vector<std::string>& city_names) {
  std::ostringstream text;
  text << "city,cents\n";
  for (std::size_t rank = 0; rank < top.cities.size(); ++rank) {
    const std::string& name = city_names.at(static_cast<std::size_t>(top.cities[rank]));
    text << std::quoted(name, '"', '"') << ',' << top.totals[rank] << '\n';
  }
  save_file(path, [&](std::FILE* file) { std::fputs(text.str().c_str(), file); });
}

}  // namespace programs
