// FROZEN: see ../README.md. What the topics share.
#pragma once

#include <clsplice/clsplice.hpp>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../0.1.0/checks.hpp"

using namespace clsplice;

namespace frozen {

using Shape = std::vector<std::size_t>;
using Counts = std::vector<cl_uint>;
using Flags = std::vector<std::uint8_t>;

inline Longs longs(const Array& array) { return array.to_vector<cl_long>(); }
inline Floats floats(const Array& array) { return array.to_vector<float>(); }
inline Counts counts(const Array& array) { return array.to_vector<cl_uint>(); }
inline Flags flags(const Array& array) { return array.to_vector<std::uint8_t>(); }

struct Fixture {
  cl::CommandQueue queue = default_queue();
  cl::Context context = context_of(queue);
  cl::Device device = device_of(queue);
  Runtime runtime{context};
  Allocator allocator = [in = context](std::size_t bytes) { return cl::Buffer(in, CL_MEM_READ_WRITE, bytes); };
  Call call{.queue = queue, .wait_for = {}, .allocator = allocator};

  Array x = of({3, 1, 4, 1, 5, 9});
  Array grid = x.reshape({2, 3});
  Segments groups = Segments::from_starts(of({0, 2, 2, 6}));  // Of x: 3 1, nothing, and 4 1 5 9.

  Array of(const Ints& values) const { return to_device(queue, values); }
  Array of_floats(const Floats& values) const { return to_device(queue, values); }
};

}  // namespace frozen
