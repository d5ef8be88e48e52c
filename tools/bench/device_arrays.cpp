#include <stdexcept>

#include "opencl_trials.hpp"

namespace bench {
namespace {

using clsplice::Array;

void require(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

Array upload(const cl::CommandQueue& queue, const clsplice::DType& dtype, std::span<const std::uint32_t> words) {
  return wrap(queue, dtype, clsplice::to_device(queue, words).buffer(), words.size_bytes() / dtype.size());
}

}  // namespace

Array upload_input(const Problem& problem, const cl::CommandQueue& queue) {
  if (problem.operation == Operation::sort_wide) return upload(queue, "ulong", problem.x);
  return upload(queue, problem.is_float ? "float" : problem.rearranges() ? "uint" : "int", problem.x);
}

Words download(const std::vector<Array>& arrays) {
  Words words;
  for (const Array& array : arrays) {
    if (array.size() == 0) continue;
    const std::size_t known = words.size();
    words.resize(known + array.size_bytes() / sizeof(words[0]));
    require(array.queue().enqueueReadBuffer(array.buffer(), CL_TRUE, array.offset() * array.dtype().size(),
                                            array.size_bytes(), &words[known]));
  }
  return words;
}

DeviceArrays::DeviceArrays(const Problem& problem, const cl::CommandQueue& queue) {
  x = upload_input(problem, queue);
  const clsplice::DType dtype = x.dtype();
  if (problem.operation == Operation::segmented_scan) y = upload(queue, "int", problem.y);
  if (problem.operation == Operation::scan_shifted) {
    const Array both = empty(queue, dtype, problem.size() + 1);
    initial_ = x;
    x = overwritten_ = both.slice(0, problem.size());
    result = both.slice(1, problem.size() + 1);
  } else if (problem.initial_result().empty()) {
    result = upload(queue, dtype, Words(problem.result_size(), ~0U));  // So that an element left unwritten shows.
  } else {
    initial_ = upload(queue, dtype, problem.initial_result());
    result = overwritten_ = empty(queue, dtype, problem.size());
  }
  if (problem.operation == Operation::scan_in_place) x = result;
}

void DeviceArrays::reset() const {
  if (initial_)
    require(x.queue().enqueueCopyBuffer(initial_.buffer(), overwritten_.buffer(), 0, 0, initial_.size_bytes()));
  require(x.queue().finish());
}

}  // namespace bench
