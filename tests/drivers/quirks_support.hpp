// For calls that some driver must refuse.
#pragma once

#include "support.hpp"

namespace clsplice::test {

using detail::Quirk;

struct QuirksFixture : DeviceFixture {
  /// Runs `check`, which a driver with the quirk must end with an error that gives the table's reason.
  template <class Check>
  void check_unless(Quirk quirk, Check check) const {
    if (!target.device.has(quirk)) return check();
    CHECK_FAILS(Error, detail::reason_for(quirk), check());
  }
};

}  // namespace clsplice::test
