// Stands between this program and the OpenCL loader, to count objects and to make calls fail.
#pragma once

#include <string>

namespace clsplice::test {

enum class Sabotage {
  one_call,       ///< That call fails.
  out_of_memory,  ///< That call and all later ones do.
  one_command,    ///< That launch, copy or fill is accepted, and then fails, as do those behind it until that is seen.
};

/// For as long as it lives. The turns of all threads count together.
class Saboteur {
 public:
  /// `turn` counts from 1.
  Saboteur(Sabotage sabotage, int turn);
  Saboteur(const Saboteur&) = delete;
  Saboteur& operator=(const Saboteur&) = delete;
  ~Saboteur();

  /// The function that was struck first; empty if there were fewer calls than the turn.
  static std::string victim();
};

/// From now on no buffer is released, so none gets the address of an earlier one; and fills are writes.
void keep_all_buffers();

/// The references to OpenCL objects that the program holds.
long held_references();

}  // namespace clsplice::test
