#include "mpi/duplicates.hpp"

#include <algorithm>
#include <vector>

namespace clsplice::detail {
namespace {

using Duplicates = std::vector<std::shared_ptr<Communicator>>;

int free_duplicates(MPI_Comm /*comm*/, int /*key*/, void* duplicates, void* /*extra*/) {
  delete static_cast<Duplicates*>(duplicates);
  return MPI_SUCCESS;
}

Duplicates& duplicates_of(MPI_Comm comm) {
  static const int key = [] {
    int made = MPI_KEYVAL_INVALID;
    CLSPLICE_MPI(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, free_duplicates, &made, nullptr);
    return made;
  }();
  Duplicates* duplicates = nullptr;
  int is_found = 0;
  CLSPLICE_MPI(MPI_Comm_get_attr, comm, key, &duplicates, &is_found);
  if (is_found == 0) CLSPLICE_MPI(MPI_Comm_set_attr, comm, key, duplicates = new Duplicates);
  return *duplicates;
}

}  // namespace

std::shared_ptr<const Communicator> borrow_duplicate(MPI_Comm comm) {
  Duplicates& duplicates = duplicates_of(comm);
  std::vector<int> is_busy(duplicates.size() + 1);  // The last stands for a new one.
  std::ranges::transform(duplicates, is_busy.begin(), [](const auto& each) { return each.use_count() > 1; });
  CLSPLICE_MPI(MPI_Allreduce, MPI_IN_PLACE, is_busy.data(), static_cast<int>(is_busy.size()), MPI_INT, MPI_LOR, comm);
  const auto idle = static_cast<std::size_t>(std::ranges::find(is_busy, 0) - is_busy.begin());
  if (idle < duplicates.size()) return duplicates[idle];
  auto made = std::make_shared<Communicator>();
  CLSPLICE_MPI(MPI_Comm_dup, comm, &made->handle);
  return duplicates.emplace_back(std::move(made));
}

}  // namespace clsplice::detail
