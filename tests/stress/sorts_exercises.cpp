#include "stress/exercises.hpp"

namespace clsplice::test {

std::vector<Exercise> sorts_exercises() { return {}; }

}  // namespace clsplice::test
