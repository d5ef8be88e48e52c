// The right answers, by plain loops on the host.
#pragma once

#include "problem.hpp"

namespace bench {

Words solve(const Problem& problem);

/// For the fill of another generator: whether its mean and variance are within six standard errors of the right ones.
bool is_plausible(const Problem& problem, const Words& result);

}  // namespace bench
