#include "stress/exercises.hpp"

namespace clsplice::test {

std::vector<Exercise> histogram_exercises() { return {}; }

}  // namespace clsplice::test
