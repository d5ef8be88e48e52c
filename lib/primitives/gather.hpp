// Puts an array into a given order.
#pragma once

#include "primitives/map.hpp"

namespace clsplice::detail {

class Gather {
 public:
  Gather(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices, std::size_t element_size,
         const DType& source_type);

  /// `to[i] = from[sources[i]]`, over the extent. The other two are the list's own.
  void append(CommandList& commands, const Extent& extent, const Array& from, const Array& sources,
              const Array& to) const;

 private:
  KernelSet kernels_;
};

}  // namespace clsplice::detail
