#include "algorithms/scan/part.hpp"

#include "primitives/map.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice::detail {

ScanPart::ScanPart(const Scan& scan, const ScanCall& call, std::span<const Argument> args)
    : scan_(scan),
      call_(call),
      binding_(scan.kernels_, args),
      size_(scan.checked_indices(binding_, call).count),
      queue_(scan.kernels_.queue_for(call.queue, args)),
      target_(scan.kernels_.target_for(*queue_)),
      is_staged_(!scan.hazard_of(binding_).allows_direct()),
      variant_(is_staged_ ? Scan::Variant::staged_part : Scan::Variant::direct_part) {
  binding_.require_fit_for_ranks();
  require_undivided(call, scan.code().name, "a call across ranks");
  scan.program(target_, variant_, binding_.dispatch());
  for (const ScanSnippets::Fetch& fetch : scan.snippets_.fetches)
    binding_.require_room(fetch.parameter, {.count = size_});
}

std::size_t ScanPart::total_bytes() const {
  const DType& dtype = scan_.kernels_.code().dtype;
  return scan_.snippets_.is_segmented ? round_up(dtype.size() + 1, dtype.alignment()) : dtype.size();
}

std::string ScanPart::halo() const {
  std::string bytes(halo_bytes(), '\0');
  for (const ScanSnippets::Fetch& fetch : scan_.snippets_.fetches) {
    if (fetch.offset == 0) continue;
    const std::string last =
        read_bytes(flat_slice(binding_[fetch.parameter], size_ - 1, 1), {queue_->handle, call_.wait_for});
    bytes.replace(fetch.halo_at, last.size(), last);
  }
  return bytes;
}

void ScanPart::place(const Placement& placement, std::string_view halo_before) {
  ContextState& state = scan_.kernels_.state();
  binding_.place(placement);
  if (halo_bytes() > 0) halo_ = array_of_bytes(state, queue_, dtype_of<cl_uchar>(), halo_before, call_.allocator);
  if (!is_staged_) return;
  staged_ = allocate(state, queue_, scan_.kernels_.code().dtype, size_ + 1, call_.allocator);
  if (scan_.snippets_.is_segmented)
    staged_starts_ = allocate(state, queue_, dtype_of<cl_uchar>(), size_, call_.allocator);
}

ScanLaunches ScanPart::launches(CommandList& commands, const Array& totals, std::size_t own) const {
  binding_.declare_arrays(commands);
  for (const Array& array : {own_totals_, halo_, staged_, staged_starts_, totals}) commands.use(array, Access::write);
  KernelArguments values;
  if (is_staged_) values = {buffer_argument(staged_), buffer_argument(staged_starts_)};
  values.insert(values.end(),
                {buffer_argument(halo_), buffer_argument(totals), KernelArgument::of(own), KernelArgument::of(parts_)});
  return scan_.launches(commands, variant_, binding_, binding_.extent(commands, {.count = size_}), values);
}

std::string ScanPart::begin(bool gives_total) {
  CommandList commands(scan_.kernels_.state(), queue_, call_);
  const ScanLaunches scan = launches(commands, {}, 0);
  own_totals_ = commands.allocate(dtype_of<cl_uchar>(), (scan.launch.tiles() + 1) * total_bytes());
  if (!gives_total) {
    scan.prepare(own_totals_);
    commands.submit();
    return {};
  }
  const std::size_t at = scan.find_total(own_totals_);
  commands.submit();
  return read_bytes(flat_slice(own_totals_, at * total_bytes(), total_bytes()));
}

cl::Event ScanPart::finish(std::string_view totals, std::size_t own) {
  CommandList commands(scan_.kernels_.state(), queue_, call_);
  // Not waited for: on a CPU this thread would queue up for a core behind the workers of the other parts.
  const auto sent = std::make_shared<const std::string>(totals);
  const Array carries = commands.allocate(dtype_of<cl_uchar>(), sent->size());
  commands.write(carries, sent->data());
  commands.keep_host_memory(sent);
  parts_ = totals.size() / total_bytes();
  const ScanLaunches scan = launches(commands, carries, own);
  if (parts_ > 1) scan.launch("accumulate", 1, carries, parts_);
  scan.find_items_after(own_totals_);
  if (scan_.ends_with_map(variant_)) launch_map(scan.launch);
  return commands.submit();
}

cl::Event ScanPart::finish_empty() const {
  CommandList commands(scan_.kernels_.state(), queue_, call_);
  binding_.declare_arrays(commands);
  return commands.submit();
}

}  // namespace clsplice::detail
