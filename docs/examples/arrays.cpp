// Runs a command of one's own on an array, in order with the library's calls.
#include <clsplice/clsplice.hpp>
#include <iostream>

using namespace clsplice;

int main() try {
  const cl::CommandQueue queue = default_queue();
  const Array whole = arange<int>(queue, 6);
  const Array tail = whole.slice(4, 6);

  const cl::CommandQueue own_queue(context_of(queue), device_of(queue));
  const std::vector<cl::Event> before = tail.dependencies(Access::write);
  cl::Event filled;
  own_queue.enqueueFillBuffer(tail.buffer(), 9, tail.offset() * sizeof(int), tail.size_bytes(), &before, &filled);
  tail.record(filled, Access::write);

  return whole.to_vector<int>() == std::vector<int>{0, 1, 2, 3, 9, 9} ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
