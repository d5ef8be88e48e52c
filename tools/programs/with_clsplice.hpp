// The programs of clsplice/, on the host's problems.
#pragma once

#include <clsplice/opencl.hpp>

#include "problems.hpp"

namespace programs {

Solver<Search> clsplice_solver(const Search& problem, const cl::CommandQueue& queue);
Solver<LinearSystem> clsplice_solver(const LinearSystem& problem, const cl::CommandQueue& queue);
Solver<Sales> clsplice_solver(const Sales& problem, const cl::CommandQueue& queue);
Solver<Clustering> clsplice_solver(const Clustering& problem, const cl::CommandQueue& queue);
Solver<Cloud> clsplice_solver(const Cloud& problem, const cl::CommandQueue& queue);

}  // namespace programs
