// Copies between arrays. The driver makes those whose length the host knows, and a map the others.
#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/shortcuts/shortcuts.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice {
namespace detail {
namespace {

/// They do not overlap, and `to` has room.
void append_copy(CommandList& commands, const Array& from, const Array& to) {
  if (!from.count() && !to.count()) return commands.copy(from, to);
  const ShortcutTypes types{nameable(from.dtype())};
  const DType words = words_like(types.x_dtype);
  const auto copy = commands.state().shared<Elementwise>(commands.queue()->device, std::pair(&copy_spec, words),
                                                         [&] { return copy_spec(types); });
  commands.state().record("copy", types);
  copy->append(commands, {}, arguments(retyped(from, words), retyped(to, words)));
}

}  // namespace

ElementwiseSpec copy_spec(const ShortcutTypes& types) {
  return {.arguments = "const T* x, T* out",
          .operation = "out[i] = x[i]",
          .name = "copy",
          .type_aliases = {{"T", words_like(complete_type(types.x_dtype))}}};
}

}  // namespace detail

Array Array::copy(const Call& call) const {
  detail::CommandList commands(*this, call);
  const Array result = commands.allocate_like(*this);
  detail::append_copy(commands, *this, result);
  commands.submit();
  return count() ? result : result.reshape(shape());
}

cl::Event Array::assign(const Array& source, const Call& call) const {
  using namespace detail;
  const ArrayView& to = view_of(*this);
  const ArrayView& from = view_of(source);
  if (&from.storage->state() != &to.storage->state()) refuse("assign: the source belongs to another context");
  if (!is_usable_as(from.dtype, to.dtype))
    refuse("assign: the array holds {}, but the source holds {}", describe(to.dtype), describe(from.dtype));
  if (from.count ? from.size > to.size : from.size != to.size)
    refuse("assign: the array has room for {} elements, but the source {} {}", to.size, from.count ? "may have" : "has",
           from.size);
  CommandList commands(*this, call);
  if (from.overlaps(to)) {
    const Array held = with_count(commands.scratch(from.dtype, from.size), from.count ? from.count : to.count);
    append_copy(commands, source, held);
    append_copy(commands, held, *this);
  } else {
    append_copy(commands, source, *this);
  }
  return commands.submit();
}

}  // namespace clsplice
