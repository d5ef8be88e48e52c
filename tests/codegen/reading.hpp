// Reading a spec with no device at hand.
#pragma once

#include <stdexcept>

#include "codegen/user_code.hpp"

namespace clsplice::test {

inline detail::UserCode read_on_host(detail::SpecText spec) {
  if (spec.name.empty()) spec.name = "test";
  return detail::read_spec(spec, [](const detail::UserCode&, const std::string& name) -> DType {
    throw std::logic_error("probed " + name);
  });
}

}  // namespace clsplice::test
