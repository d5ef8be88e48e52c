// A built kernel and its arguments.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "core/device_facts.hpp"

namespace clsplice::detail {

/// The bytes of one kernel argument: a copy if they are few, else borrowed. Or a promise of what only a submission
/// knows.
class KernelArgument {
 public:
  enum Kind : std::uint8_t { value, buffer, scratch, tile_states, epoch };

  template <class T>
  static KernelArgument of(const T& given) {
    constexpr std::size_t size = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a handle.
    static_assert(std::is_trivially_copyable_v<T> && size <= sizeof(copy_));
    KernelArgument argument(nullptr, size);
    std::memcpy(argument.copy_.data(), &given, size);
    argument.kind_ = std::is_pointer_v<T> ? buffer : value;
    return argument;
  }
  /// `number` tells which of the list's scratch requests or epochs.
  static KernelArgument promise(Kind kind, std::size_t number = 0) {
    KernelArgument argument = of(number);
    argument.kind_ = kind;
    return argument;
  }
  KernelArgument(const void* borrowed, std::size_t size)
      : borrowed_(borrowed), size_(static_cast<std::uint32_t>(size)) {}

  Kind kind() const { return kind_; }
  bool is_borrowed() const { return borrowed_ != nullptr; }
  const void* data() const { return is_borrowed() ? borrowed_ : copy_.data(); }
  std::size_t size() const { return size_; }
  std::size_t number() const { return copy_[0]; }
  cl_mem handle() const { return std::bit_cast<cl_mem>(copy_[0]); }

  /// Never true of buffers: a released one's handle may come back as another.
  bool is_surely(const KernelArgument& other) const {
    return kind_ == value && !is_borrowed() && other.kind_ == value && !other.is_borrowed() && copy_ == other.copy_;
  }

 private:
  std::array<std::uint64_t, 2> copy_{};
  const void* borrowed_;
  std::uint32_t size_;
  Kind kind_ = value;
};

using KernelArguments = std::vector<KernelArgument>;

/// Its arguments are shared state: the context's ordering mutex guards them.
class Kernel {
 public:
  Kernel(cl_program program, std::string name, std::size_t group_size, const DeviceFacts& device);

  cl_kernel handle() const { return handle_(); }
  const std::string& name() const { return name_; }
  std::size_t group_size() const { return group_size_; }
  /// The largest group that the compiler left registers for, and the local memory that it took.
  std::size_t group_limit() const { return group_limit_; }
  std::size_t local_bytes() const { return local_bytes_; }
  bool fits(const DeviceFacts& device) const {
    return group_size_ <= group_limit_ && local_bytes_ <= device.local_memory;
  }

  /// In the order of the indices. A value that the kernel already has costs no call.
  void set(cl_uint index, const KernelArgument& argument) const;

 private:
  cl_int set_placeholder(cl_uint index) const;

  cl::Kernel handle_;
  std::string name_;
  std::size_t group_size_;
  std::size_t group_limit_ = SIZE_MAX;
  std::size_t local_bytes_ = 0;
  mutable KernelArguments current_;
  mutable cl::Buffer placeholder_;
};

}  // namespace clsplice::detail
