// Arrays to and from the host, whatever their type. All of it waits for the device.
#pragma once

#include <string>
#include <string_view>

#include "runtime/memory/storage.hpp"

namespace clsplice::detail {

void read_into(void* host, const Array& array, const Call& call = {}, bool is_pinned = false);
std::string read_bytes(const Array& array, const Call& call = {});

/// `Array::resolve`.
Array resolved(const Array& array, const Call& call = {});

void write_all(const Array& array, const void* host, bool is_pinned = false);
Array array_of_bytes(ContextState& state, const QueuePtr& queue, const DType& dtype, std::string_view bytes,
                     const Allocator& allocator);

}  // namespace clsplice::detail
