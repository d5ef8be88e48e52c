// Finds places among sorted keys.
#pragma once

#include "primitives/key_format.hpp"
#include "primitives/map.hpp"

namespace clsplice::detail {

struct KeySearchSpec {
  KeyFormat key;
  DType count_type;
  Devices devices{};

  friend bool operator==(const KeySearchSpec&, const KeySearchSpec&) = default;
};

/// A probe is a key's code: its place among all values of `key_bits`, in the order of the sort.
struct KeyProbes {
  std::optional<cl_ulong> first{};  ///< Of consecutive ones. Without it, the counts hold the probes beforehand.
  bool is_inclusive = false;        ///< Whether the keys that equal a probe count.
  bool descending = false;
  std::size_t key_bits = 64;
};

class KeySearch {
 public:
  KeySearch(ContextState& state, const KeySearchSpec& spec);

  /// Sets each count to the number of keys before its probe. `counts` starts at its buffer's start.
  void append(CommandList& commands, const Array& keys, const KeyProbes& probes, const Array& counts) const;

 private:
  KeyFormat key_;
  KernelSet kernels_;
};

}  // namespace clsplice::detail
