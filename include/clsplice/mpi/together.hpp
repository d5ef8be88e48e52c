// Your own code between calls across ranks, with their promise: what fails on one rank fails on all.
#pragma once

#include <mpi.h>

#include <concepts>
#include <functional>
#include <optional>
#include <type_traits>
#include <utility>

namespace clsplice::detail {
void run_together(MPI_Comm comm, const std::function<void()>& work);
}

namespace clsplice::mpi {

/// Runs `work` on each rank, and returns its result. It may make calls across ranks on `comm`. If it throws on one
/// rank, the others' next such call throws instead of waiting for that rank, and then this throws on all.
template <std::invocable Work>
auto together(MPI_Comm comm, Work&& work) {
  using Result = std::remove_cvref_t<std::invoke_result_t<Work>>;
  if constexpr (std::is_void_v<Result>) {
    detail::run_together(comm, std::ref(work));
  } else {
    std::optional<Result> result;
    detail::run_together(comm, [&] { result.emplace(work()); });
    return std::move(*result);
  }
}

}  // namespace clsplice::mpi
