// A user's program, built against the installed package, with the bindings' exceptions switched on.
#define CL_HPP_ENABLE_EXCEPTIONS
#include <clsplice/clsplice.hpp>
#include <iostream>

int main() try {
  const clsplice::Array x = clsplice::to_device(clsplice::default_queue(), std::vector<int>{1, 2, 3});
  for (const int item : clsplice::cumsum(x).value.to_vector<int>()) std::cout << item << ' ';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
