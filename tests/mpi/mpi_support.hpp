// Every rank runs every test, knows the whole of its data, and checks its own part. No test may end early on one rank.
#pragma once

#include <clsplice/mpi.hpp>

#include "support.hpp"

namespace clsplice::test {

inline constexpr std::size_t whole_size = 70'001;  // Parts of several blocks, on a CPU too.

inline constexpr const char* affine_preamble =
    "Affine then(Affine a, Affine b) { return (Affine){a.scale * b.scale, a.shift * b.scale + b.shift}; }";

inline Affine then(Affine a, Affine b) { return {a.scale * b.scale, a.shift * b.scale + b.shift}; }

/// Where each rank's part begins, then the end.
using Cuts = std::vector<std::size_t>;

struct RanksFixture : DeviceFixture {
  MPI_Comm comm = MPI_COMM_WORLD;
  int rank = ask(MPI_Comm_rank);
  int ranks = ask(MPI_Comm_size);
  int last = ranks - 1;
  /// How errors name the last rank.
  std::string on_last = "rank " + std::to_string(last) + ": ";

  /// Uneven and odd; then everything on the last rank, on the first, and with all between those two empty.
  std::vector<Cuts> divisions(std::size_t size) const {
    const auto count = static_cast<std::size_t>(ranks);
    std::vector<Cuts> all{Cuts(count + 1), Cuts(count + 1), Cuts(count + 1, size),
                          Cuts(count + 1, std::min<std::size_t>(size, 1))};
    for (std::size_t which = 0; which < count; ++which)
      all[0][which] = std::min(size, size * which * which / (count * count) | 1);
    for (Cuts& cuts : all) {
      cuts.front() = 0;
      cuts.back() = size;
    }
    return all;
  }

  /// Those of a sort's result.
  Cuts even_cuts(std::size_t size) const {
    const auto count = static_cast<std::size_t>(ranks);
    Cuts cuts(count + 1);
    for (std::size_t which = 0; which <= count; ++which)
      cuts[which] = size / count * which + std::min(size % count, which);
    return cuts;
  }

  template <class T>
  std::vector<T> part_of(const std::vector<T>& whole, const Cuts& cuts) const {
    return {whole.data() + cuts[static_cast<std::size_t>(rank)],
            whole.data() + cuts[static_cast<std::size_t>(rank) + 1]};
  }

  std::uint64_t sum_over_ranks(std::uint64_t own) const {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_SUM, comm);
    return own;
  }

 private:
  int ask(int (*function)(MPI_Comm, int*)) const {
    int answer = 0;
    function(comm, &answer);
    return answer;
  }
};

}  // namespace clsplice::test
