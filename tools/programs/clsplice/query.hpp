// SELECT city, SUM(cents) FROM sales JOIN customers ON buyer = id WHERE day >= first AND day < last
// GROUP BY city ORDER BY 2 DESC LIMIT 10. The customers go into a hash table, and one pass over the sales filters,
// joins and sums.
#pragma once

#include <clsplice/clsplice.hpp>

namespace programs::with_clsplice {
using namespace clsplice;

struct Query {
  Array buyer, day, cents, id, city;
  cl::Context context = context_of(id.queue());
  // A slot has an id and a city, or -1 twice. The table is three times as long as its entries, and so never wraps.
  std::string slot = "#define FIRST_SLOT(id) (table + mul_hi((id) * 0x9e3779b1u, 2 * customers))\n";
  ElementwiseKernel insert{context,
                           {.arguments = "const int* id, const int* city, int2* table, uint customers",
                            .operation = R"(
      global int* slot = (global int*)FIRST_SLOT(id[i]);
      while (atomic_cmpxchg(slot, -1, id[i]) != -1) slot += 2;
      slot[1] = city[i])",
                            .preamble = slot}};
  HistogramKernel revenue{
      context,
      {.arguments =
           "const int* buyer, const int* day, const int* cents, int first, int last, const int2* table, uint customers",
       .dtype = "long",
       .bin_expr = "day[i] >= first && day[i] < last ? city_of(FIRST_SLOT(buyer[i]), buyer[i]) : -1",
       .weight_expr = "cents[i]",
       .preamble = slot + R"(int city_of(global const int2* slot, int id) {
        int2 seen = *slot;
        while (seen.x != id && seen.x != -1) seen = *++slot;
        return seen.y;
      })"}};

  /// The keys are the totals, and the indices the cities.
  TopKeys operator()(int first, int last, std::size_t cities) const {
    const Array table = full(id.queue(), 6 * id.size() + 2, -1).view<cl_int2>();
    insert(id, city, table, id.size());
    return top_k(revenue({.bins = cities}, buyer, day, cents, first, last, table, id.size()).value, 10);
  }
};

}  // namespace programs::with_clsplice
