// A running balance for each account, from payments sorted by account.
#include <clsplice/clsplice.hpp>
#include <iostream>

using namespace clsplice;

int main() try {
  const cl::CommandQueue queue = default_queue();
  const GenericScanKernel balances(context_of(queue),
                                   {.arguments = "const int* account, const int* payment, int* balance",
                                    .dtype = "int",
                                    .input_expr = "payment[i]",
                                    .scan_expr = "across_seg_boundary ? b : a + b",
                                    .neutral = "0",
                                    .output_statement = "balance[i] = item",
                                    .is_segment_start_expr = "i == 0 || account[i] != account[i - 1]"});

  const Array balance = empty<int>(queue, 5);
  balances(to_device(queue, std::vector{7, 7, 7, 8, 8}), to_device(queue, std::vector{10, -3, 5, 20, 1}), balance);
  return balance.to_vector<int>() == std::vector{10, 7, 12, 20, 21} ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
