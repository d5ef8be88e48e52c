// Arrays to and from the host, whatever their type. All of it waits for the device.
#pragma once

#include <string>
#include <string_view>

#include "runtime/memory/storage.hpp"

namespace clsplice::detail {

/// `offset` counts from the view's start.
void read_into(void* host, const ArrayView& array, std::size_t offset, std::size_t bytes, const QueuePtr& queue,
               const WaitList& wait_for);
std::string read_bytes(const ArrayView& array, std::size_t offset, std::size_t bytes, const QueuePtr& queue,
                       const WaitList& wait_for);
std::string read_bytes(const Array& array);

void write_all(const ArrayView& array, const void* host);
Array array_of_bytes(ContextState& state, const QueuePtr& queue, const DType& dtype, std::string_view bytes,
                     const Allocator& allocator);

}  // namespace clsplice::detail
