// The query's tables and its answer, as CSV files.
#pragma once

#include <string>

#include "problems.hpp"

namespace programs {

struct NamedSales {
  Sales sales;
  std::vector<std::string> city_names;
};

/// All days pass the filter. Cities are numbered by their names, so that ties do not depend on the rows' order.
NamedSales read_sales(const std::string& sales_path, const std::string& customers_path);

void save_top_cities(const std::string& path, const Sales::Answer& top, const std::vector<std::string>& city_names);

}  // namespace programs
