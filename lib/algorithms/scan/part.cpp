#include "algorithms/scan/part.hpp"

#include "core/types.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice::detail {

ScanPart::ScanPart(const Scan& scan, const ScanCall& call, std::span<const Argument> args)
    : scan_(scan),
      call_(call),
      binding_(scan.kernels_, args),
      size_(scan.checked_size(binding_, call)),
      queue_(binding_.queue(call.queue)),
      target_(scan.kernels_.target_for(*queue_)),
      is_staged_(!scan.hazard_of(binding_).empty()),
      variant_(is_staged_ ? Scan::Variant::staged_across : Scan::Variant::direct_across),
      program_(scan.program(target_, variant_)) {
  for (const ScanSnippets::Fetch& fetch : scan.snippets_.fetches)
    binding_.require_room(fetch.parameter, {.count = size_});
  binding_.require_available();
  if (scan.mode_ == Scan::Mode::parallel) scan.kernels_.state().record("mpi_scan", scan.spec_);
}

std::size_t ScanPart::total_bytes() const {
  const DType& dtype = scan_.kernels_.code().dtype;
  return scan_.snippets_.is_segmented ? round_up(dtype.size() + 1, dtype.alignment()) : dtype.size();
}

bool ScanPart::needs_own_total() const {
  return is_staged_ || scan_.snippets_.uses_last_item || scan_.method(target_, variant_).launch_after_total != nullptr;
}

std::string ScanPart::halo() const {
  std::string bytes(halo_bytes(), '\0');
  for (const ScanSnippets::Fetch& fetch : scan_.snippets_.fetches) {
    if (fetch.offset == 0) continue;
    const ArrayView& array = *binding_.array(fetch.parameter);
    const std::size_t element = array.dtype.size();
    bytes.replace(fetch.halo_at, element, read_bytes(array, (size_ - 1) * element, element, queue_, call_.wait_for));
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

/// Also declares the arrays. Null `totals` mean the first step.
RawArguments ScanPart::across_values(Submission& submission, const Array& totals, std::size_t own) const {
  binding_.declare_arrays(submission);
  for (const Array& array : {own_totals_, halo_, staged_, staged_starts_, totals}) {
    if (array) submission.use(view_of(array), Access::write);
  }
  RawArguments values;
  if (is_staged_) values = {buffer_argument(staged_), buffer_argument(staged_starts_)};
  values.insert(values.end(), {buffer_argument(halo_), buffer_argument(totals), RawArgument::of(cl_ulong{own}),
                               RawArgument::of(cl_ulong{parts_})});
  return values;
}

ScanLaunch ScanPart::launch_of(Submission& submission, const RawArguments& values) const {
  return scan_.launch_of(submission, target_, variant_, binding_, size_, values);
}

std::string ScanPart::total() {
  Submission submission(scan_.kernels_.state(), queue_, call_);
  const RawArguments values = across_values(submission, {}, 0);
  const ScanLaunch launch = launch_of(submission, values);
  own_totals_ = submission.allocate(dtype_of<cl_uchar>(), (launch.tiles() + 1) * total_bytes());
  const std::size_t at = scan_.method(target_, variant_).launch_total(launch, view_of(own_totals_).buffer());
  submission.finish();
  return read_bytes(view_of(own_totals_), at * total_bytes(), total_bytes(), queue_, {});
}

cl::Event ScanPart::finish(std::string_view totals, std::size_t own) {
  ContextState& state = scan_.kernels_.state();
  const Array carries = array_of_bytes(state, queue_, dtype_of<cl_uchar>(), totals, call_.allocator);
  parts_ = totals.size() / total_bytes();
  if (parts_ > 1) {
    Submission folding(state, queue_, call_);
    const RawArguments values = across_values(folding, carries, own);
    launch_of(folding, values).run("accumulate", 1, view_of(carries).buffer(), cl_ulong{parts_});
    folding.finish();
  }
  Submission submission(state, queue_, call_);
  const RawArguments values = across_values(submission, carries, own);
  scan_.run(launch_of(submission, values), target_, variant_, own_totals_ ? view_of(own_totals_).buffer() : nullptr);
  return submission.finish();
}

cl::Event ScanPart::finish_empty() const {
  Submission submission(scan_.kernels_.state(), queue_, call_);
  binding_.declare_arrays(submission);
  return submission.finish();
}

}  // namespace clsplice::detail
