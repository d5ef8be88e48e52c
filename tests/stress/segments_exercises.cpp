#include "stress/exercises.hpp"

namespace clsplice::test {

std::vector<Exercise> segments_exercises() { return {}; }

}  // namespace clsplice::test
