// A built kernel and its arguments.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "codegen/prelude.hpp"

namespace clsplice::detail {

/// The bytes of one kernel argument: a copy if they are few, else borrowed.
class RawArgument {
 public:
  template <class T>
  static RawArgument of(const T& value) {
    constexpr std::size_t size = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a handle.
    static_assert(std::is_trivially_copyable_v<T> && size <= sizeof(copy_));
    RawArgument argument(nullptr, size);
    std::memcpy(argument.copy_.data(), &value, size);
    argument.is_plain_ = !std::is_pointer_v<T>;
    return argument;
  }

  RawArgument(const void* borrowed, std::size_t size) : borrowed_(borrowed), size_(size) {}

  const void* data() const { return borrowed_ != nullptr ? borrowed_ : copy_.data(); }
  std::size_t size() const { return size_; }

  bool may_be_null_buffer() const;
  /// Never true of buffers: a released one's handle may come back as another.
  bool is_surely(const RawArgument& other) const { return is_plain_ && other.is_plain_ && copy_ == other.copy_; }

 private:
  std::array<std::byte, 16> copy_{};
  const void* borrowed_;
  std::size_t size_;
  bool is_plain_ = false;
};

using RawArguments = std::vector<RawArgument>;

/// Its arguments are shared state: the context's ordering mutex guards them.
class Kernel {
 public:
  Kernel(cl_program program, std::string name, Stage stage, const DeviceFacts& device);

  cl_kernel handle() const { return handle_(); }
  const std::string& name() const { return name_; }
  const Stage& stage() const { return stage_; }
  /// The largest group that the compiler left registers for, and the local memory that it took.
  std::size_t group_limit() const { return group_limit_; }
  std::size_t local_bytes() const { return local_bytes_; }
  bool fits(const DeviceFacts& device) const {
    return stage_.group_size <= group_limit_ && local_bytes_ <= device.local_memory;
  }

  /// Sets the argument at `index`, and moves `index` past it. A value that the kernel already has costs no call.
  void set(cl_uint& index, const RawArgument& argument) const;
  void set(cl_uint& index, const RawArguments& arguments) const;
  template <class T>
  void set(cl_uint& index, const T& value) const {
    set(index, RawArgument::of(value));
  }

 private:
  cl_int set_placeholder(cl_uint index) const;

  cl::Kernel handle_;
  std::string name_;
  Stage stage_;
  std::size_t group_limit_ = SIZE_MAX;
  std::size_t local_bytes_ = 0;
  mutable RawArguments current_;
  mutable cl::Buffer placeholder_;
};

}  // namespace clsplice::detail
