// The radix passes: a stable sort of an array of keys, each with at most one payload. They see no snippet.
#pragma once

#include <cstddef>
#include <string>

#include "primitives/key_format.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

struct RadixForm {
  KeyFormat key;
  std::size_t payload_size;  ///< 0 for none.
  DType count_type;
  std::size_t most_digit_bits;  ///< 0 for no limit.
  bool sequential;
};

/// The last three arrays are the list's own.
struct RadixJob {
  Extent extent;
  std::size_t key_bits;
  bool descending;
  Array keys;
  bool may_overwrite_keys;  ///< If so, they are scratch memory, and `sorted_keys` is null.
  Array payloads{};         ///< Null for the indices.
  Array sorted_keys{};      ///< Null if they are not wanted.
  Array sorted_payloads{};
  Array idle_memory{};  ///< If not null, room for the payloads' spare.
};

/// With what `sort/common.cl` needs, and no kernel yet.
Recipe radix_recipe(const Target& target, const Policy& policy, const RadixForm& form);

class Radix {
 public:
  Radix(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices, RadixForm form);

  /// There is at least one key.
  void append(CommandList& commands, const RadixJob& job) const;

 private:
  RadixForm form_;
  KernelSet kernels_;
};

}  // namespace clsplice::detail
