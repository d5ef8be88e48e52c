#include "stress/exercises.hpp"

namespace clsplice::test {

std::vector<Exercise> merge_exercises() { return {}; }

}  // namespace clsplice::test
