// The objects behind the public handles.
#pragma once

#include "clsplice/clsplice.hpp"

namespace clsplice::detail {

struct Inner {
  template <class Kernel>
  static const auto& of(const Kernel& kernel) {
    return *kernel.impl_;
  }
  static const ListedSpec& of(const ManifestEntry& entry) { return *entry.listed_; }
  static const ChoiceColumns& of(const ChoiceTable& table) { return *table.columns_; }
  static const GenericScanKernel& scan_of(const ArrayScanKernel& kernel) { return kernel.scan_; }
};

}  // namespace clsplice::detail
