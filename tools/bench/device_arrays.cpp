#include <array>
#include <stdexcept>

#include "opencl_trials.hpp"

namespace bench {
namespace {

using clsplice::Array;

void require(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

/// The words as an array of at least that `capacity`, `offset` elements into its buffer.
Array upload(const cl::CommandQueue& queue, Element element, std::span<const std::uint32_t> words, std::size_t offset,
             std::size_t capacity = 0) {
  const std::size_t size = words.empty() ? 0 : std::max(words.size_bytes() / size_of(element), capacity);
  const Array whole = clsplice::empty(queue, name_of(element), offset + size);
  if (size > 0) {
    require(
        queue.enqueueWriteBuffer(whole.buffer(), CL_TRUE, offset * size_of(element), words.size_bytes(), words.data()));
  }
  return whole.slice(offset, offset + size);
}

std::size_t start_of(const Array& array) { return array.offset() * array.dtype().size(); }

}  // namespace

Array upload_input(const Problem& problem, const cl::CommandQueue& queue) {
  const Array x = upload(queue, problem.x_element(), problem.x, problem.offset, problem.capacity);
  return problem.capacity == 0 ? x : x.first(clsplice::to_device(queue, std::array{static_cast<int>(problem.size)}));
}

Array upload_other(const Problem& problem, const cl::CommandQueue& queue) {
  return upload(queue, problem.y_element(), problem.y, problem.offset, problem.capacity);
}

Words download(const std::vector<Array>& arrays) {
  Words words;
  for (const Array& given : arrays) {
    const Array array = given.resolve();
    if (array.size() == 0) continue;
    const std::size_t known = words.size();
    words.resize(known + (array.size_bytes() + 3) / 4);
    require(
        array.queue().enqueueReadBuffer(array.buffer(), CL_TRUE, start_of(array), array.size_bytes(), &words[known]));
  }
  return words;
}

DeviceArrays::DeviceArrays(const Problem& problem, const cl::CommandQueue& queue) {
  x = upload_input(problem, queue);
  if (problem.operation == Operation::segmented_scan) y = upload_other(problem, queue);
  if (problem.operation == Operation::scan_shifted) {
    const Array both = empty(queue, x.dtype(), problem.size + 1);
    initial_ = x;
    x = overwritten_ = both.slice(0, problem.size);
    result = both.slice(1, problem.size + 1);
  } else if (problem.operation == Operation::scan_reversed) {
    initial_ = upload(queue, problem.element, Words(problem.x.rbegin(), problem.x.rend()), 0);
    result = overwritten_ = x;
  } else {
    const bool is_counted = x.count() && problem.operation != Operation::sum;
    const std::size_t end = problem.offset + (is_counted ? problem.capacity : problem.result_size());
    const Array whole = empty(queue, x.dtype(), end);
    // So that an element left unwritten shows.
    require(queue.enqueueFillBuffer(whole.buffer(), cl_uchar{0xff}, 0, whole.size_bytes()));
    result = overwritten_ = whole.slice(problem.offset, end);
    if (is_counted) result = result.first(x.count());
    if (!problem.initial_result().empty()) initial_ = upload(queue, problem.element, problem.initial_result(), 0);
  }
  if (problem.operation == Operation::scan_in_place) x = result;
}

void DeviceArrays::reset() const {
  if (initial_)
    require(x.queue().enqueueCopyBuffer(initial_.buffer(), overwritten_.buffer(), 0, start_of(overwritten_),
                                        initial_.size_bytes()));
  require(x.queue().finish());
}

}  // namespace bench
