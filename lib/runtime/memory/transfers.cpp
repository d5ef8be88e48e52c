// The public transfers between an array and the host.
#include <sys/mman.h>

#include <memory>

#include "clsplice/host_array.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "runtime/launch/command_list.hpp"
#include "runtime/memory/bytes.hpp"
#include "runtime/memory/pinned_staging.hpp"

namespace clsplice {
namespace detail {
namespace {

void require_host_type(const ArrayView& array, const DType& host_type) {
  const bool is_stand_in = (array.dtype.name() == "bool" && host_type.name() == "uchar") ||
                           (array.dtype.name().starts_with("half") && host_type.name().starts_with("ushort") &&
                            array.dtype.size() == host_type.size());
  if (!is_stand_in && !is_usable_as(host_type, array.dtype))
    refuse("the array holds {}, not {}", describe(array.dtype), describe(host_type));
}

void require_host_size(const Array& array, std::size_t size) {
  if (size != array.size()) refuse("the array has {} elements, not {}", array.size(), size);
}

}  // namespace

void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr)
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
#endif
}

std::shared_ptr<void> pinned_memory(const cl::CommandQueue& queue, const DType& dtype, std::size_t size) {
  // Not the context's state, which would then be held by its own backlog.
  struct Owner {
    Owner(const Queue& users, const cl::CommandQueue& own, std::size_t bytes)
        : context(users.context), pinned(own, bytes) {}
    cl::Context context;
    Pinned pinned;
  };
  const QueuePtr users = inspect_queue(queue());
  const std::shared_ptr<ContextState> state = ContextState::of(users->context());
  state->order->backlog.forget_ended();  // That may free the memory of an earlier one.
  const auto owner =
      make_shared_in_process<Owner>(*users, PinnedStaging::of(*state, *users)->queue(), checked_bytes(dtype, size));
  return {owner, owner->pinned.data()};
}

}  // namespace detail

std::size_t Array::download(const detail::HostRange& host, const Call& call) const {
  detail::require_host_type(detail::view_of(*this), host.dtype);
  const Array elements = detail::resolved(*this, call);
  if (!count() || elements.size() > host.size) detail::require_host_size(elements, host.size);
  detail::read_into(host.data, elements, call, /*is_pinned=*/host.owner != nullptr);
  return elements.size();
}

void Array::upload(const detail::HostRange& host) const {
  detail::require_host_type(detail::view_of(*this), host.dtype);
  const Array elements = resolve();
  detail::require_host_size(elements, host.size);
  detail::write_all(elements, host.data, /*is_pinned=*/host.owner != nullptr);
}

cl::Event Array::start_transfer(const detail::HostRange& host, Access access, const Call& call) const {
  detail::require_host_type(detail::uncounted_view_of(*this, "the array of a transfer that does not wait"), host.dtype);
  detail::require_host_size(*this, host.size);
  detail::CommandList commands(*this, call);
  access == Access::read ? commands.read(*this, host.data) : commands.write(*this, host.data);
  commands.keep_host_memory(host.owner);
  return commands.submit();
}

}  // namespace clsplice
