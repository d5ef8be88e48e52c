// The peer of a sort's exchange, with nothing overlapped: device to pinned memory, an all-to-all, pinned memory to
// device. Each rank sends every other an even share of each array, as a sort of evenly spread keys does.
#pragma once

#include <array>
#include <clsplice/mpi.hpp>
#include <span>
#include <vector>

class RawExchange {
 public:
  /// For up to two arrays of `size` uints.
  RawExchange(MPI_Comm comm, const cl::CommandQueue& queue, std::size_t size)
      : comm_(comm), queue_(queue), outgoing_(queue, size), incoming_(queue, size) {
    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &ranks);
    const int share = static_cast<int>(size) / ranks;
    for (int other = 0; other < ranks; ++other) {
      counts_.push_back(other == rank ? 0 : share);
      starts_.push_back(other * share);
    }
    for (cl::Buffer& buffer : arrived_)
      buffer = {clsplice::context_of(queue), CL_MEM_READ_WRITE, size * sizeof(cl_uint)};
  }

  void run(const std::vector<clsplice::Array>& arrays) {
    for (std::size_t which = 0; which < arrays.size(); ++which) {
      for_each_share([&](std::size_t start, std::size_t count) {
        arrays[which].slice(start, start + count).start_copy_to(std::span(outgoing_.data() + start, count));
      });
      queue_.finish();
      MPI_Alltoallv(outgoing_.data(), counts_.data(), starts_.data(), MPI_UNSIGNED, incoming_.data(), counts_.data(),
                    starts_.data(), MPI_UNSIGNED, comm_);
      for_each_share([&](std::size_t start, std::size_t count) {
        queue_.enqueueWriteBuffer(arrived_.at(which), CL_FALSE, start * sizeof(cl_uint), count * sizeof(cl_uint),
                                  incoming_.data() + start);
      });
    }
  }

  /// Collective. Whether the shares that arrived have the checksums of those that were sent.
  bool has_delivered(const std::vector<clsplice::Array>& arrays) const {
    std::uint64_t balance = 0;
    for (std::size_t which = 0; which < arrays.size(); ++which) {
      const std::vector<cl_uint> sent = arrays[which].to_vector<cl_uint>();
      for_each_share([&](std::size_t start, std::size_t count) {
        std::vector<cl_uint> got(count);
        queue_.enqueueReadBuffer(arrived_.at(which), CL_TRUE, start * sizeof(cl_uint), count * sizeof(cl_uint),
                                 got.data());
        for (std::size_t i = 0; i < count; ++i) balance += (i + 1) * sent[start + i] - (i + 1) * got[i];
      });
    }
    MPI_Allreduce(MPI_IN_PLACE, &balance, 1, MPI_UINT64_T, MPI_SUM, comm_);
    return balance == 0;
  }

 private:
  template <class Visit>
  void for_each_share(const Visit& visit) const {
    for (std::size_t other = 0; other < counts_.size(); ++other) {
      if (counts_[other] > 0) visit(static_cast<std::size_t>(starts_[other]), static_cast<std::size_t>(counts_[other]));
    }
  }

  MPI_Comm comm_;
  cl::CommandQueue queue_;
  clsplice::HostArray<cl_uint> outgoing_;
  clsplice::HostArray<cl_uint> incoming_;
  std::array<cl::Buffer, 2> arrived_;
  std::vector<int> counts_;
  std::vector<int> starts_;
};
