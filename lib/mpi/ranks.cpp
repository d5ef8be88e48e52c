#include "mpi/ranks.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <exception>
#include <mutex>
#include <set>
#include <thread>

#include "clsplice/mpi/together.hpp"
#include "core/check.hpp"
#include "core/text.hpp"
#include "mpi/transfer.hpp"
#include "runtime/launch/capture.hpp"

namespace clsplice::detail {
namespace {

/// The exception in flight: its class, its message, then its other fields. Empty if the work did not throw.
std::string failure_of(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const ArgumentError& error) {
    return pack_texts({"argument", error.what()});
  } catch (const BuildError& error) {
    return pack_texts({"build", error.what(), error.snippet(), std::to_string(error.line()), error.text(), error.log(),
                       error.source()});
  } catch (const DeviceError& error) {
    const std::string start = DeviceError("", error.code()).what();  // Which the copy will have again.
    const std::string cause = std::string(error.what()).substr(error.call().size() + start.size());
    return pack_texts(
        {"device", cause.empty() ? "it failed there" : cause.substr(2), error.call(), std::to_string(error.code())});
  } catch (const std::exception& error) {
    return pack_texts({"other", error.what()});
  } catch (...) {
    return pack_texts({"other", "an exception of an unknown type"});
  }
}

/// A DeviceError keeps only a pointer.
const char* lasting(const std::string& name) {
  static std::mutex mutex;
  static auto& names = *new std::set<std::string>;
  const std::scoped_lock lock(mutex);
  return names.insert(name).first->c_str();
}

struct Header {
  std::array<char, 16> terms;  // Their digest.
  std::uint64_t size;
  std::int64_t root;
};

}  // namespace

void check_mpi(int status, const char* call) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw Error(fmt::format("{}: {}", call, text.data()));
}

bool is_done(MPI_Request& request) {
  int done = 0;
  CLSPLICE_MPI(MPI_Test, &request, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

std::string pack_texts(const std::vector<std::string>& texts) {
  std::string packed;
  for (const std::string& text : texts) (packed += std::to_string(text.size()) + ':') += text;
  return packed;
}

std::vector<std::string> unpack_texts(std::string_view packed) {
  std::vector<std::string> texts;
  while (!packed.empty()) {
    const std::size_t begin = packed.find(':') + 1;
    texts.emplace_back(packed.substr(begin, std::stoull(std::string(packed.substr(0, begin)))));
    packed.remove_prefix(begin + texts.back().size());
  }
  return texts;
}

Ranks::Ranks(MPI_Comm comm, std::string_view operation) : comm_(comm), operation_(operation) {
  int is_started = 0;
  int is_over = 0;
  MPI_Initialized(&is_started);
  MPI_Finalized(&is_over);
  if (is_started == 0 || is_over != 0) refuse("{}: call it between MPI_Init and MPI_Finalize", operation);
  if (comm == MPI_COMM_NULL) refuse("{}: the communicator is null", operation);
  int is_inter = 0;
  int rank = 0;
  int size = 0;
  CLSPLICE_MPI(MPI_Comm_test_inter, comm, &is_inter);
  if (is_inter != 0) refuse("{}: an intercommunicator will not do", operation);
  CLSPLICE_MPI(MPI_Comm_rank, comm, &rank);
  CLSPLICE_MPI(MPI_Comm_size, comm, &size);
  own_ = static_cast<std::size_t>(rank);
  count_ = static_cast<std::size_t>(size);
}

Parts Ranks::meet(const std::function<Offer()>& work) const {
  arrive(/*is_leaving=*/false);
  return compare(work);
}

/// Some may still be waiting for a broadcast. Once all are here, the steps can block.
bool Ranks::arrive(bool is_leaving) const {
  MPI_Request arrival = MPI_REQUEST_NULL;
  std::uint8_t all_leave = is_leaving ? 1 : 0;
  CLSPLICE_MPI(MPI_Iallreduce, MPI_IN_PLACE, &all_leave, 1, MPI_UINT8_T, MPI_MIN, comm_, &arrival);
  while (!is_done(arrival)) {
    UnderWay::instance().advance();
    std::this_thread::yield();
  }
  return all_leave != 0;
}

Parts Ranks::compare(const std::function<Offer()>& work) const {
  std::string terms;
  std::vector<Header> headers(count_);
  const std::string gathered = gather(sizeof(Header), [&] {
    Capture::forbid("a call across ranks");
    const Offer offer = work();
    if (offer.root < 0 || std::cmp_greater_equal(offer.root, count_))
      refuse("the root is {}, but there are {} ranks", offer.root, count_);
    terms = fmt::format("{} of {}", operation_, offer.terms);
    Header header{{}, offer.size, offer.root};
    digest(terms).copy(header.terms.data(), header.terms.size());
    return std::string(reinterpret_cast<const char*>(&header), sizeof header);
  });
  std::memcpy(headers.data(), gathered.data(), gathered.size());

  Parts parts;
  const auto root = static_cast<std::size_t>(headers[0].root);
  for (std::size_t rank = 0; rank < count_; ++rank) {
    if (headers[rank].root == headers[0].root) continue;
    refuse_for(rank, fmt::format("its root is {}, but that of rank 0 is {}", headers[rank].root, root));
  }
  for (std::size_t rank = 0; rank < count_; ++rank) {
    parts.sizes.push_back(headers[rank].size);
    if (headers[rank].terms == headers[root].terms) continue;
    const std::string its_terms = share(terms, rank);
    refuse_for(rank, fmt::format("it calls {}, but rank {} calls {}", its_terms, root, share(terms, root)));
  }
  return parts;
}

void Ranks::agree(const std::function<void()>& work) const {
  const std::string failure = failure_of(work);
  std::uint64_t first_failed = failure.empty() ? count_ : own_;
  CLSPLICE_MPI(MPI_Allreduce, MPI_IN_PLACE, &first_failed, 1, MPI_UINT64_T, MPI_MIN, comm_);
  if (first_failed < count_) raise(first_failed, share(failure, first_failed));
}

void Ranks::supervise(const std::function<void()>& work) const {
  meet([] { return Offer{"some work"}; });
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  const auto report = [&] {
    if (failure) std::rethrow_exception(failure);
    return Offer{"work that has ended"};
  };
  bool left_early = false;
  for (; !arrive(/*is_leaving=*/true); left_early = true) failure_of([&] { compare(report); });
  // The others may have failed only because they were told.
  agree([&] {
    if (left_early) report();
  });
  agree(report);
}

std::string Ranks::gather(std::size_t bytes, const std::function<std::string()>& work) const {
  std::string sent;
  const std::string failure = failure_of([&] { sent = work(); });
  sent.resize(bytes);
  sent += failure.empty() ? '\0' : '\1';
  std::string received(count_ * sent.size(), '\0');
  const auto size = static_cast<int>(sent.size());
  CLSPLICE_MPI(MPI_Allgather, sent.data(), size, MPI_BYTE, received.data(), size, MPI_BYTE, comm_);
  std::string results;
  for (std::size_t rank = 0; rank < count_; ++rank) {
    if (received[rank * sent.size() + bytes] != 0) raise(rank, share(failure, rank));
    results.append(received, rank * sent.size(), bytes);
  }
  return results;
}

std::string Ranks::share(std::string text, std::size_t root) const {
  std::uint64_t size = text.size();
  CLSPLICE_MPI(MPI_Bcast, &size, 1, MPI_UINT64_T, static_cast<int>(root), comm_);
  text.resize(size);
  for (std::size_t done = 0; done < size; done += INT32_MAX) {
    CLSPLICE_MPI(MPI_Bcast, text.data() + done, static_cast<int>(std::min<std::size_t>(size - done, INT32_MAX)),
                 MPI_BYTE, static_cast<int>(root), comm_);
  }
  return text;
}

void Ranks::refuse_for(std::size_t rank, std::string_view cause) const {
  refuse("{}: rank {}: {}", operation_, rank, cause);
}

void Ranks::raise(std::size_t rank, const std::string& failure) const {
  const std::vector<std::string> fields = unpack_texts(failure);
  if (fields[0] == "argument") refuse_for(rank, fields[1]);
  const std::string message = fmt::format("{}: rank {}: {}", operation_, rank, fields[1]);
  if (fields[0] == "build")
    throw BuildError(message, {fields[2], std::stoi(fields[3]), fields[4], fields[5], fields[6]});
  if (fields[0] == "device") throw DeviceError(lasting(fields[2]), std::stoi(fields[3]), message);
  throw Error(message);
}

void run_together(MPI_Comm comm, const std::function<void()>& work) { Ranks(comm, "mpi::together").supervise(work); }

Communicator::~Communicator() {
  int is_over = 0;
  MPI_Finalized(&is_over);
  if (handle != MPI_COMM_NULL && is_over == 0) MPI_Comm_free(&handle);
}

}  // namespace clsplice::detail
