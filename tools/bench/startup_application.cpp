// The application of the start-up rows: a scan, a sort and a sum. If all is right, it writes the milliseconds that it
// took after it had a queue, as a double. Its argument may be:
//   bare     only move the data to the device and back
//   warmed   fail if anything is built from source
//   lengths  the same, at many lengths
#include <algorithm>
#include <chrono>
#include <clsplice/clsplice.hpp>
#include <cstdio>
#include <numeric>

using namespace clsplice;

namespace {

bool round_trip(const cl::CommandQueue& queue, std::vector<int> host) {
  const std::size_t bytes = host.size() * sizeof(int);
  const cl::Buffer buffer(queue.getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_READ_WRITE, bytes);
  return queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, host.data()) == CL_SUCCESS &&
         queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, host.data()) == CL_SUCCESS;
}

bool first_results(const cl::CommandQueue& queue, std::vector<int> host) {
  const cl::Context context = context_of(queue);
  const InclusiveScanKernel scan(context, {.dtype = "int", .scan_expr = "a + b", .neutral = "0"});
  const RadixSort by_value(context, {.arguments = "const int* x", .key_expr = "x[i]", .sort_arg_names = {"x"}});
  const ReductionKernel add(context, {.dtype = "int", .reduce_expr = "a + b", .neutral = "0"});
  const Array x = to_device(queue, host);
  const Array sums = empty<int>(queue, host.size());
  scan(x, sums);
  const Array in_order = by_value(x).sorted.front();
  const Array total = add(x).value;

  std::vector<int> host_sums(host.size());
  std::partial_sum(host.begin(), host.end(), host_sums.begin());
  std::ranges::sort(host);
  return sums.to_vector<int>() == host_sums && in_order.to_vector<int>() == host &&
         total.item<int>() == host_sums.back();
}

std::vector<int> numbers(std::size_t count) {
  std::vector<int> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<int>(i * 7919 % 1001) - 500;
  return values;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string mode = argc > 1 ? argv[1] : "";
  const cl::CommandQueue queue = default_queue();
  const auto start = std::chrono::steady_clock::now();
  const Runtime runtime(context_of(queue));
  bool is_right = mode == "bare" ? round_trip(queue, numbers(1024)) : first_results(queue, numbers(1024));
  for (std::size_t count = 1; mode == "lengths" && count < 10'000'000; count *= 13)
    is_right &= first_results(queue, numbers(count));
  const double took = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  if (!is_right) throw std::runtime_error("a result is wrong");
  if (!mode.empty() && runtime.statistics().source_builds > 0)
    throw std::runtime_error("a program was built from source");
  std::fwrite(&took, sizeof took, 1, stdout);
  std::fflush(stdout);
} catch (const std::exception& error) {
  std::fprintf(stderr, "clsplice-startup: %s\n", error.what());
  return 1;
}
