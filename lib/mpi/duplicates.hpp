// Duplicates of a user's communicator. Freeing one is collective, and ranks end their requests in any order, so they
// are kept with the user's, and freed when that is.
#pragma once

#include <memory>

#include "mpi/ranks.hpp"

namespace clsplice::detail {

/// Collective. One that no rank is using, until the last handle to it is dropped.
std::shared_ptr<const Communicator> borrow_duplicate(MPI_Comm comm);

}  // namespace clsplice::detail
