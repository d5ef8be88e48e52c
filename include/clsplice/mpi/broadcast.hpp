// Broadcast of device arrays and of host data, at once or as a start and a wait.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <ranges>
#include <vector>

#include "clsplice/array.hpp"

namespace clsplice {
namespace detail {

class Transfer;

/// Host data as contiguous, row-major elements.
struct HostData {
  DType dtype{};
  std::vector<std::size_t> shape{};
  void* elements = nullptr;
  bool is_ragged = false;
  std::function<void*(std::size_t)> resize{};  ///< Set for an empty vector or string.
  std::function<void()> unpack{};              ///< Set if `elements` is a copy, which this owns.
};

template <class Values>
concept HostRow = std::ranges::contiguous_range<Values> && Element<std::ranges::range_value_t<Values>>;

template <Element T>
HostData host_data(T& value) {
  return {dtype_of<T>(), {}, &value};
}

template <HostRow Values>
HostData host_data(Values& values) {
  HostData data{dtype_of<std::ranges::range_value_t<Values>>(), {std::ranges::size(values)}, std::ranges::data(values)};
  if constexpr (requires { values.resize(1); }) {
    if (!values.empty()) return data;
    data.resize = [&values](std::size_t size) -> void* {
      values.resize(size);
      return values.data();
    };
  }
  return data;
}

template <std::ranges::forward_range Rows>
requires HostRow<std::ranges::range_value_t<Rows>> HostData host_data(Rows& rows) {
  using T = std::ranges::range_value_t<std::ranges::range_value_t<Rows>>;
  const std::size_t height = std::ranges::size(rows);
  const std::size_t width = height == 0 ? 0 : std::ranges::size(*std::ranges::begin(rows));
  const auto packed = std::make_shared<std::vector<std::byte>>();
  HostData data{dtype_of<T>(), {height, width}};
  for (auto& row : rows) {
    const auto bytes = std::as_bytes(std::span(row));
    packed->insert(packed->end(), bytes.begin(), bytes.end());
    data.is_ragged |= std::ranges::size(row) != width;
  }
  data.elements = packed->data();
  data.unpack = [&rows, packed] {
    const std::byte* from = packed->data();
    for (auto& row : rows) {
      const auto bytes = std::as_writable_bytes(std::span(row));
      std::copy_n(from, bytes.size(), bytes.begin());
      from += bytes.size();
    }
  };
  return data;
}

HostData host_data(std::vector<bool>& flags);

}  // namespace detail

namespace mpi {

/// A scalar of any element type; a vector, a string, an array or a span of those; or equally long rows of them.
template <class T>
concept Broadcastable = requires(std::remove_reference_t<T>& data) {
  detail::host_data(data);
}
&&!std::is_const_v<std::remove_reference_t<T>> && (std::is_lvalue_reference_v<T> || std::ranges::borrowed_range<T>);

struct BroadcastCall {
  cl::CommandQueue queue{};  ///< Picks the device, for a device array.
  WaitList wait_for{};       ///< Likewise only for one.
  Allocator allocator{};
  int root = 0;
};

/// A broadcast under way. Its data may not be used until it is complete; for a device array that is an ArgumentError.
class Request {
 public:
  Request() = default;
  explicit Request(std::shared_ptr<detail::Transfer> transfer) : transfer_(std::move(transfer)) {}
  Request(Request&&) noexcept = default;
  /// This and the destructor complete the broadcast, but cannot report an error.
  Request& operator=(Request&& other) noexcept;
  ~Request();

  void wait();
  /// Moves the broadcast along without waiting, and says whether it is complete.
  bool test();

 private:
  std::shared_ptr<detail::Transfer> transfer_;
};

}  // namespace mpi

namespace detail {
mpi::Request start_host_broadcast(MPI_Comm comm, const std::function<HostData()>& describe, int root);
}

namespace mpi {

/// Returns once all ranks have called it and agree on the root, the type and the shape. An empty vector or string takes
/// the root's size.
Request start_broadcast(MPI_Comm comm, const Array& array, const BroadcastCall& call = {});

template <Broadcastable T>
Request start_broadcast(MPI_Comm comm, T&& data, const BroadcastCall& call = {}) {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): the data may be one.
  const auto describe = [&] { return detail::host_data(data); };
  return detail::start_host_broadcast(comm, describe, call.root);
}

void broadcast(MPI_Comm comm, const Array& array, const BroadcastCall& call = {});

template <Broadcastable T>
void broadcast(MPI_Comm comm, T&& data, const BroadcastCall& call = {}) {
  start_broadcast(comm, data, call).wait();
}

}  // namespace mpi
}  // namespace clsplice
