// The steps that all ranks take together. Each runs local work, then tells all ranks if that failed on any. So no rank
// is ever left waiting for one that has thrown.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "mpi/parts.hpp"

namespace clsplice::detail {

void check_mpi(int status, const char* call);
#define CLSPLICE_MPI(function, ...) ::clsplice::detail::check_mpi(function(__VA_ARGS__), #function)

bool is_done(MPI_Request& request);

/// Several texts as one, and back.
std::string pack_texts(const std::vector<std::string>& texts);
std::vector<std::string> unpack_texts(std::string_view packed);

/// What a rank brings to an operation.
struct Offer {
  std::string terms{};     ///< What all ranks must have alike, in words.
  std::uint64_t size = 0;  ///< Of its part.
  int root = 0;            ///< Whose terms count.
};

class Ranks {
 public:
  /// `operation` begins the messages. @throws ArgumentError if MPI is not running, or the communicator will not do.
  Ranks(MPI_Comm comm, std::string_view operation);

  MPI_Comm comm() const { return comm_; }
  std::size_t own() const { return own_; }
  std::size_t count() const { return count_; }

  /// The first step of every operation, so that ranks that call different ones notice.
  Parts meet(const std::function<Offer()>& work) const;
  void agree(const std::function<void()>& work) const;
  /// The same for work that has a result, which stays on its rank.
  template <class Work>
  auto agreed(const Work& work) const {
    decltype(work()) result;
    agree([&] { result = work(); });
    return result;
  }
  /// For work that may itself have collective calls. A rank that has left it answers each of those with an error, until
  /// all have left.
  void supervise(const std::function<void()>& work) const;
  /// Each rank's result, padded with zeros to `bytes`, one after another.
  std::string gather(std::size_t bytes, const std::function<std::string()>& work) const;

  /// `text` is the root's, of any size.
  std::string share(std::string text, std::size_t root) const;

  [[noreturn]] void refuse_for(std::size_t rank, std::string_view cause) const;

 private:
  // The two halves of `meet`.
  /// Returns whether all ranks are leaving supervised work.
  bool arrive(bool is_leaving) const;
  Parts compare(const std::function<Offer()>& work) const;
  [[noreturn]] void raise(std::size_t rank, const std::string& failure) const;

  MPI_Comm comm_;
  std::string operation_;
  std::size_t own_ = 0;
  std::size_t count_ = 0;
};

/// Owns a communicator.
class Communicator {
 public:
  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  MPI_Comm handle = MPI_COMM_NULL;
};

}  // namespace clsplice::detail
