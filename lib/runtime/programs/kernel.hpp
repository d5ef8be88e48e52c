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

/// A kernel argument's bytes: a copy if they are few, else borrowed. Or a promise of what only a submission knows.
class KernelArgument {
 public:
  enum Kind : std::uint32_t { value, borrowed, buffer, scratch, tile_states, epoch };

  template <class T>
  static KernelArgument of(const T& given) {
    constexpr std::size_t size = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a handle.
    static_assert(std::is_trivially_copyable_v<T> && size <= sizeof(copy_));
    std::array<std::uint64_t, 2> words{};
    std::memcpy(words.data(), &given, size);
    return {words, size, std::is_pointer_v<T> ? buffer : value};
  }
  /// `number` tells which of the list's scratch requests or epochs.
  static KernelArgument promise(Kind kind, std::size_t number = 0) { return {{number}, sizeof number, kind}; }
  KernelArgument(const void* bytes, std::size_t size)
      : KernelArgument({std::bit_cast<std::uint64_t>(bytes)}, size, borrowed) {}

  Kind kind() const { return kind_; }
  const void* data() const { return kind_ == borrowed ? std::bit_cast<const void*>(copy_[0]) : copy_.data(); }
  std::size_t size() const { return size_; }
  std::size_t number() const { return copy_[0]; }
  cl_mem handle() const { return std::bit_cast<cl_mem>(copy_[0]); }

  /// Unless both are known to be held still, that is never so of memory: a released buffer's handle may come back as
  /// another.
  bool is_surely(const KernelArgument& other, bool are_held) const {
    return kind_ == other.kind_ && copy_ == other.copy_ && (kind_ == value || copy_[0] == 0 || are_held);
  }

 private:
  KernelArgument(std::array<std::uint64_t, 2> words, std::size_t size, Kind kind)
      : copy_(words), size_(static_cast<std::uint32_t>(size)), kind_(kind) {}

  std::array<std::uint64_t, 2> copy_;
  std::uint32_t size_;
  Kind kind_;
};

using KernelArguments = std::vector<KernelArgument>;

/// Its arguments are shared state: the context's ordering mutex guards them.
class Kernel {
 public:
  Kernel(cl_program program, std::string name, std::size_t group_size, const DeviceFacts& device);

  /// A kernel of the same code, for one launch of a graph. Its owner holds all memory that it is given, and so sets
  /// each argument only once.
  Kernel for_one_launch(const DeviceFacts& device) const;

  cl_kernel handle() const { return handle_(); }
  /// The same for all kernels of one code.
  cl_kernel origin() const { return origin_; }
  const std::string& name() const { return name_; }
  std::size_t group_size() const { return group_size_; }
  /// The largest group that the compiler left registers for, and the local memory that it took.
  std::size_t group_limit() const { return group_limit_; }
  std::size_t local_bytes() const { return local_bytes_; }
  bool fits(const DeviceFacts& device) const {
    return group_size_ <= group_limit_ && local_bytes_ <= device.local_memory;
  }

  /// In the order of the indices. A value that the kernel already has costs no call.
  void set(cl_uint index, const KernelArgument& argument) const {
    if (index == current_.size() || !argument.is_surely(current_[index], origin_ != handle_())) change(index, argument);
  }
  /// Whatever it has.
  void change(cl_uint index, const KernelArgument& argument) const;

 private:
  cl_int set_placeholder(cl_uint index) const;

  cl::Kernel handle_;
  cl_kernel origin_ = handle_();
  std::string name_;
  std::size_t group_size_;
  std::size_t group_limit_ = SIZE_MAX;
  std::size_t local_bytes_ = 0;
  mutable KernelArguments current_;
  mutable cl::Buffer placeholder_;
};

}  // namespace clsplice::detail
