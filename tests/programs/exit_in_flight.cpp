// Returns from main while the driver still compiles the launch. The test is that the process does not crash.
#include <clsplice/clsplice.hpp>

int main() { clsplice::sum(clsplice::arange<int>(clsplice::default_queue(), 100'000)); }
