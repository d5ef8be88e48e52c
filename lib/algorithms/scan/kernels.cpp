// The public scan classes.
#include "algorithms/scan/scan.hpp"

namespace clsplice {
namespace {

ScanSpec generic_spec(const ArrayScanSpec& spec, const char* output_statement) {
  if (spec.dtype.kind() == DType::Kind::none) throw ArgumentError(spec.name + ": dtype is missing");
  // PyOpenCL's names, which no preamble written for it can have taken.
  return {.arguments = fmt::format("const {0}* input_ary, {0}* output_ary", spec.dtype.name()),
          .dtype = spec.dtype,
          .input_expr = "input_ary[i]",
          .scan_expr = spec.scan_expr,
          .neutral = spec.neutral,
          .output_statement = output_statement,
          .index_dtype = "long",
          .devices = spec.devices,
          .preamble = spec.preamble,
          .options = spec.options,
          .name = spec.name,
          .type_aliases = spec.type_aliases};
}

}  // namespace

using detail::Scan;

ScanSpec detail::offsets_spec(const DType& dtype) {
  return {.arguments = dtype.name() + "* sums",
          .dtype = dtype,
          .input_expr = "sums[i]",
          .scan_expr = "add_sat(a, b)",
          .neutral = "0",
          .output_statement = "sums[i] = prev_item",
          .index_dtype = "long",
          .name = "offsets"};
}

ScanSpec detail::inclusive_spec(const ArrayScanSpec& spec) { return generic_spec(spec, "output_ary[i] = item"); }
ScanSpec detail::exclusive_spec(const ArrayScanSpec& spec) { return generic_spec(spec, "output_ary[i] = prev_item"); }

GenericScanKernel::GenericScanKernel(const cl::Context& context, const ScanSpec& spec)
    : impl_(detail::make_algorithm<Scan>(context, "scan", spec)) {}

cl::Event GenericScanKernel::enqueue(const ScanCall& call, std::span<const Argument> args) const {
  if (detail::is_divided(call)) {
    const bool is_debug = impl_->mode() == Scan::Mode::sequential;
    impl_->kernels().state().record(is_debug ? "debug_scan_by_segments" : "scan_by_segments", impl_->spec());
  }
  return impl_->enqueue(call, args);
}

GenericDebugScanKernel::GenericDebugScanKernel(const cl::Context& context, const ScanSpec& spec)
    : GenericScanKernel(detail::make_algorithm<Scan>(context, "debug_scan", spec, Scan::Mode::sequential)) {}

cl::Event ArrayScanKernel::operator()(const Array& input, const Array& output, const Call& call) const {
  return scan_({.queue = call.queue, .wait_for = call.wait_for, .allocator = call.allocator}, input, output);
}

InclusiveScanKernel::InclusiveScanKernel(const cl::Context& context, const ArrayScanSpec& spec)
    : ArrayScanKernel(context, detail::inclusive_spec(spec)) {}

ExclusiveScanKernel::ExclusiveScanKernel(const cl::Context& context, const ArrayScanSpec& spec)
    : ArrayScanKernel(context, detail::exclusive_spec(spec)) {}

}  // namespace clsplice
