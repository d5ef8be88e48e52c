#include "algorithms/scan/scan_support.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

/// The first HostArray goes while its transfer may be under way.
bool starts_transfers(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints values = random_values(n, seed, -9, 9);
  const Array x = empty<int>(queue, n);
  {
    const HostArray<int> sent(queue, n);
    std::ranges::copy(values, sent.begin());
    x.start_assign(sent);
  }
  const Array sums = cumsum(x).value;
  sums.slice(1, n).assign(sums.slice(0, n - 1));  // No kernel follows: Oclgrind takes a part that is copied for unset.
  const HostArray<int> received(queue, n);
  const cl::Event done = sums.start_copy_to(received);
  if (const cl_int status = clWaitForEvents(1, &done()); status != CL_SUCCESS)
    throw DeviceError("clWaitForEvents", status);
  return std::ranges::equal(received, shifted(running_sums(values), values[0]));
}

}  // namespace

std::vector<Exercise> transfers_exercises() { return {{"started transfers", starts_transfers}}; }

}  // namespace clsplice::test
