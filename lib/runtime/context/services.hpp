// The two things that a context needs from the layers above it, since both take the list of all algorithms.
#pragma once

#include <any>

#include "runtime/context/tunings.hpp"

namespace clsplice::detail {

class ContextState;

struct Services {
  /// Adds the spec to the manifest that the settings name.
  void (*record_spec)(ContextState& state, std::string_view kind, std::any spec);
  LoadTuning load_tuning;
};

/// lib/services.cpp fills it in at compile time, so no user has to call anything first, in a static object either.
extern const Services installed_services;

}  // namespace clsplice::detail
