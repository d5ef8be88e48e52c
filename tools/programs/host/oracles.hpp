// The problems solved by plain loops, and when two answers are the same.
#pragma once

#include "problems.hpp"

namespace programs {

Search::Answer solve_on_host(const Search& problem);
/// In doubles.
LinearSystem::Answer solve_on_host(const LinearSystem& problem);
Sales::Answer solve_on_host(const Sales& problem);
/// With sums in doubles.
Clustering::Answer solve_on_host(const Clustering& problem);
Cloud::Answer solve_on_host(const Cloud& problem);

bool agree(const Search::Answer& one, const Search::Answer& other);
/// To a thousandth of the largest number, after as many iterations, give or take one round of ten.
bool agree(const LinearSystem::Answer& one, const LinearSystem::Answer& other);
bool agree(const Sales::Answer& one, const Sales::Answer& other);
/// To a thousandth of the largest number. A point that is almost between two centres may go to either.
bool agree(const Clustering::Answer& one, const Clustering::Answer& other);
bool agree(const Cloud::Answer& one, const Cloud::Answer& other);

/// The length of b - A x, as a fraction of b's.
double relative_residual(const LinearSystem& problem, const std::vector<float>& x);

}  // namespace programs
