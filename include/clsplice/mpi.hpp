// The same kernel objects across MPI ranks. Link clsplice::mpi.
//
// Every function is collective. An array's consecutive parts lie on the ranks in order, and may be uneven or empty.
// If one rank makes a mistake, all throw an error that names it and the cause.
#pragma once

#include "clsplice/clsplice.hpp"
#include "clsplice/mpi/algorithms.hpp"
#include "clsplice/mpi/broadcast.hpp"
#include "clsplice/mpi/functions.hpp"
#include "clsplice/mpi/setup.hpp"
#include "clsplice/mpi/together.hpp"
