#include "algorithms/distributed/shortcut_part.hpp"

#include "algorithms/distributed/distributed.hpp"
#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/exact/exact_sum.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice::detail {
namespace {

using MakeReductionSpec = ReductionSpec (*)(const ShortcutTypes&);

/// Its total is a value of the reduction.
class FoldedPart : public ShortcutPart {
 public:
  FoldedPart(const char* kind, MakeReductionSpec make_spec, const ShortcutCall& call, const Array& x, const Array& y)
      : call_(call), types_{x.dtype(), y ? y.dtype() : DType(), call.dtype}, args_{as_stored(x)} {
    if (y) args_.emplace_back(as_stored(y));
    const CommandList commands(x, call);
    reduction_ = shortcut<Reduction>(commands, kind, make_spec, types_);
    if (gives_halves(types_)) to_half_ = shortcut<Elementwise>(commands, {}, to_half_spec, {named_result(types_)});
  }

  bool is_exact() const override { return false; }
  const DType& dtype() const override { return shortcut_result(types_, reduction_->code()); }
  std::size_t total_bytes() const override { return reduction_->code().dtype.size(); }

  std::string total() const override { return read_bytes(reduction_->enqueue(call_with({}), args_).value); }

  Reduced finish(std::string_view totals) const override {
    if (!to_half_) return reduction_->fold(call_with(call_.out), args_, {}, totals);
    const Array whole = reduction_->fold(call_with({}), args_, {}, totals).value;
    CommandList commands(whole, call_);
    const Array out = call_.out ? call_.out : commands.allocate(dtype(), 1);
    to_half_->append(commands, {}, arguments(whole, as_stored(out)));
    return {out, commands.submit()};
  }

 private:
  ReductionCall call_with(const Array& out) const {
    return {.queue = call_.queue, .wait_for = call_.wait_for, .allocator = call_.allocator, .out = out};
  }

  const ShortcutCall& call_;
  ShortcutTypes types_;
  std::vector<Argument> args_;
  std::shared_ptr<const Reduction> reduction_;
  std::shared_ptr<const Elementwise> to_half_;  // Null unless the result is of halves.
};

/// Its total is a number in fixed point, whose form depends on nothing but the types.
class ExactPart : public ShortcutPart {
 public:
  ExactPart(const ShortcutCall& call, const Array& x, const Array& y)
      : call_(call), x_(x), y_(y), sum_(ExactSum::of(CommandList(x, call), call, x, y)) {}

  bool is_exact() const override { return true; }
  const DType& dtype() const override { return sum_->dtype(); }
  std::size_t total_bytes() const override { return sum_->words() * sizeof(cl_int); }

  std::string total() const override {
    CommandList commands(x_, call_);
    const Array words = sum_->append_part(commands, x_, y_);
    commands.submit();
    return read_bytes(words);
  }

  Reduced finish(std::string_view totals) const override {
    CommandList commands(x_, call_);
    const Array words = array_of_bytes(commands.state(), commands.queue(), dtype_of<cl_int>(), totals, call_.allocator);
    return {sum_->append_rounding(commands, words, call_.out, x_, y_), commands.submit()};
  }

 private:
  const ShortcutCall& call_;
  Array x_;
  Array y_;
  std::shared_ptr<const ExactSum> sum_;
};

}  // namespace

std::unique_ptr<const ShortcutPart> ShortcutPart::of(const char* kind, MakeReductionSpec make_spec,
                                                     const ShortcutCall& call, const Array& x, const Array& y) {
  std::unique_ptr<const ShortcutPart> part;
  if ((make_spec == sum_spec || make_spec == dot_spec) && is_summed_exactly(call, x, y)) {
    part = std::make_unique<ExactPart>(call, x, y);
  } else {
    part = std::make_unique<FoldedPart>(kind, make_spec, call, x, y);
  }
  require_fit_out(kind, call.out, part->dtype(), 1, x);
  return part;
}

}  // namespace clsplice::detail
