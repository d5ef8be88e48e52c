#include "clsplice/mpi/broadcast.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <thread>

#include "core/text.hpp"
#include "core/types.hpp"
#include "mpi/pipeline.hpp"

namespace clsplice {
namespace detail {
namespace {

/// All its pieces are posted at once.
class HostTransfer : public Transfer {
 public:
  HostTransfer(const Ranks& ranks, HostData data, int root) : data_(std::move(data)) {
    constexpr std::size_t most = 1 << 30;  // MPI counts in an int.
    const std::size_t bytes =
        std::reduce(data_.shape.begin(), data_.shape.end(), data_.dtype.size(), std::multiplies<>());
    for (std::size_t done = 0; done < bytes; done += most) {
      CLSPLICE_MPI(MPI_Ibcast, static_cast<std::byte*>(data_.elements) + done,
                   static_cast<int>(std::min(most, bytes - done)), MPI_BYTE, root, ranks.comm(),
                   &requests_.emplace_back());
    }
  }

  bool advance() override {
    int done = 0;
    CLSPLICE_MPI(MPI_Testall, static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
    return done != 0;
  }

  void conclude() override {
    if (data_.unpack) data_.unpack();
  }

 private:
  HostData data_;
  std::vector<MPI_Request> requests_;
};

mpi::Request request_for(const std::shared_ptr<Transfer>& transfer) {
  UnderWay::instance().add(transfer);
  return mpi::Request(transfer);
}

std::string terms_of_type(const DType& dtype) {
  return dtype.members().empty() ? describe(dtype)
                                 : fmt::format("{}, digest {:.8}", describe(dtype), digest(fingerprint(dtype)));
}

mpi::Request start_pipeline(MPI_Comm comm, const Array& array, const mpi::BroadcastCall& call, bool is_split) {
  const Ranks ranks(comm, "mpi::broadcast");
  std::shared_ptr<Pipeline> pipeline;
  ranks.meet([&] {
    pipeline = std::make_shared<Pipeline>(ranks, array, call.queue, call.wait_for, call.root);
    return Offer{.terms = fmt::format("a device array of {} in the shape {{{}}}", terms_of_type(array.dtype()),
                                      fmt::join(array.shape(), ", ")),
                 .root = call.root};
  });
  if (is_split) pipeline->use_own_communicator();
  return request_for(pipeline);
}

}  // namespace

HostData host_data(std::vector<bool>& flags) {
  const auto bytes = std::make_shared<std::vector<cl_uchar>>(flags.begin(), flags.end());
  HostData data = host_data(*bytes);
  data.dtype = dtype_of<bool>();
  data.unpack = [&flags, bytes] { flags.assign(bytes->begin(), bytes->end()); };
  return data;
}

mpi::Request start_host_broadcast(MPI_Comm comm, const std::function<HostData()>& describe_data, int root) {
  constexpr std::uint64_t any_length = UINT64_MAX;
  const Ranks ranks(comm, "mpi::broadcast");
  HostData data;
  const Parts lengths = ranks.meet([&] {
    data = describe_data();
    if (data.is_ragged) refuse("the rows differ in length");
    const std::string type = terms_of_type(data.dtype);
    if (data.shape.empty()) return Offer{"one " + type, 0, root};
    if (data.shape.size() > 1)
      return Offer{fmt::format("{} host rows of {} {}", data.shape[0], data.shape[1], type), 0, root};
    return Offer{"a host array of " + type,
                 data.resize && std::cmp_not_equal(ranks.own(), root) ? any_length : data.shape[0], root};
  });

  const std::uint64_t length = lengths.sizes[static_cast<std::size_t>(root)];
  for (std::size_t rank = 0; rank < ranks.count(); ++rank) {
    if (lengths.sizes[rank] == length || lengths.sizes[rank] == any_length) continue;
    ranks.refuse_for(rank, fmt::format("it has {} elements, but the root has {}", lengths.sizes[rank], length));
  }
  if (std::ranges::count(lengths.sizes, any_length) != 0) {
    ranks.agree([&] {
      if (data.resize) data.elements = data.resize(data.shape[0] = length);
    });
  }
  return request_for(std::make_shared<HostTransfer>(ranks, std::move(data), root));
}

}  // namespace detail

namespace mpi {

Request& Request::operator=(Request&& other) noexcept {
  const Request replaced(std::exchange(transfer_, std::move(other.transfer_)));
  return *this;
}

Request::~Request() {
  try {
    wait();
  } catch (const std::exception&) {
    return;  // Those who want to know call `wait`.
  }
}

bool Request::test() {
  if (!transfer_) return true;
  int is_over = 0;
  MPI_Finalized(&is_over);
  if (is_over != 0) detail::refuse("mpi::broadcast: a request was unfinished at MPI_Finalize");
  if (!detail::UnderWay::instance().advance(transfer_.get())) return false;
  std::exchange(transfer_, nullptr)->conclude();
  return true;
}

void Request::wait() {
  while (!test()) std::this_thread::yield();
}

Request start_broadcast(MPI_Comm comm, const Array& array, const BroadcastCall& call) {
  return detail::start_pipeline(comm, array, call, /*is_split=*/true);
}

void broadcast(MPI_Comm comm, const Array& array, const BroadcastCall& call) {
  detail::start_pipeline(comm, array, call, /*is_split=*/false).wait();
}

}  // namespace mpi
}  // namespace clsplice
