// Our side: the public API, with the snippets that anyone would write.
#include <functional>

#include "opencl_trials.hpp"

namespace bench {
namespace {

using namespace clsplice;

std::function<void()> make_call(Operation operation, const cl::Context& context, const DeviceArrays& arrays) {
  const TypeAliases types{{"T", arrays.x.dtype()}};
  switch (operation) {
    case Operation::copy: {
      const ElementwiseKernel copy(
          context, {.arguments = "const T* x, T* y", .operation = "y[i] = x[i]", .type_aliases = types});
      return [copy, &arrays] { copy(arrays.x, arrays.result); };
    }
    case Operation::axpy: {
      const DType scalar = arrays.x.dtype().lanes() > 1 ? "uint" : arrays.x.dtype();
      const ElementwiseKernel axpy(context, {.arguments = "S s, const T* x, T* y",
                                             .operation = "y[i] += s * x[i]",
                                             .type_aliases = {{"S", scalar}, {"T", arrays.x.dtype()}}});
      return [axpy, &arrays] { axpy(axpy_factor, arrays.x, arrays.result); };
    }
    case Operation::sum: {
      const ReductionKernel add(context, {.dtype = arrays.x.dtype(), .reduce_expr = "a + b", .neutral = "0"});
      return [add, &arrays] { add({.out = arrays.result}, arrays.x); };
    }
    case Operation::segmented_scan: {
      const GenericScanKernel scan(context, {.arguments = "const T* x, const uint* key, T* out",
                                             .dtype = "T",
                                             .input_expr = "x[i]",
                                             .scan_expr = "across_seg_boundary ? b : a + b",
                                             .neutral = "0",
                                             .output_statement = "out[i] = item",
                                             .is_segment_start_expr = "i == 0 || key[i] != key[i - 1]",
                                             .type_aliases = types});
      return [scan, &arrays] { scan(arrays.x, arrays.y, arrays.result); };
    }
    case Operation::scan_reversed: {
      const GenericScanKernel scan(context, {.arguments = "uint* x",
                                             .dtype = "uint",
                                             .input_expr = "x[N - 1 - i]",
                                             .scan_expr = "a + b",
                                             .neutral = "0",
                                             .output_statement = "x[i] = item"});
      return [scan, &arrays] { scan(arrays.x); };
    }
    case Operation::scan_storing: {
      const GenericScanKernel scan(context, {.arguments = "uint* x, uchar* octants, uint* out",
                                             .dtype = "uint",
                                             .input_expr = "classify(i, x, octants)",
                                             .scan_expr = "a + b",
                                             .neutral = "0",
                                             .output_statement = "out[i] = item",
                                             .preamble = R"(
          uint classify(int particle, global uint* x, global uchar* octants) {
            const uint place = x[particle];
            octants[particle] = place >> 29;
            return place;
          })"});
      const Array octants = empty<cl_uchar>(arrays.x.queue(), arrays.x.size());
      return [scan, octants, &arrays] { scan(arrays.x, octants, arrays.result); };
    }
    default: {
      const InclusiveScanKernel scan(context, {.dtype = arrays.x.dtype(), .scan_expr = "a + b", .neutral = "0"});
      return [scan, &arrays] { scan(arrays.x, arrays.result); };
    }
  }
}

class ClspliceTrial : public Trial {
 public:
  ClspliceTrial(const Problem& problem, const cl::CommandQueue& queue)
      : queue_(queue), arrays_(problem, queue), call_(make_call(problem.operation, context_of(queue), arrays_)) {}

  double time() override {
    arrays_.reset();
    return milliseconds_of([&] {
      call_();
      queue_.finish();
    });
  }

  Words result() override { return download({arrays_.result}); }

 private:
  cl::CommandQueue queue_;
  DeviceArrays arrays_;
  std::function<void()> call_;
};

/// These calls return new arrays, which come from the pool.
class RearrangingTrial : public Trial {
 public:
  RearrangingTrial(const Problem& problem, const cl::CommandQueue& queue)
      : operation_(problem.operation),
        queue_(queue),
        x_(upload_input(problem, queue)),
        y_(upload_other(problem, queue)) {
    if (operation_ == Operation::sort_pairs) {
      by_key_.emplace(context_of(queue), RadixSortSpec{.arguments = "const uint* key, const V* value",
                                                       .key_expr = "key[i]",
                                                       .sort_arg_names = {"key", "value"},
                                                       .type_aliases = {{"V", y_.dtype()}}});
    } else if (operation_ == Operation::lists) {
      builder_.emplace(context_of(queue), ListBuilderSpec{.lists = {{"own", "int"}}, .generate = R"(
          void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
            int count = i % 4;
            for (int j = 0; j < count; ++j) APPEND_own(count);
          })"});
    }
  }

  double time() override {
    results_.clear();
    if (operation_ == Operation::bitonic_sort) results_ = {x_.copy()};
    queue_.finish();
    return milliseconds_of([&] {
      run();
      queue_.finish();
    });
  }

  Words result() override { return download(results_); }

 private:
  SelectCall below_limit() const {
    if (x_.dtype().size() == 1) return {.extra_args = {{"limit", select_limit<cl_uchar>}}};
    if (x_.dtype().size() == 8) return {.extra_args = {{"limit", select_limit<cl_ulong>}}};
    return {.extra_args = {{"limit", select_limit<cl_uint>}}};
  }

  void run() {
    const char* predicate = x_.dtype().lanes() > 1 ? "ary[i].x < limit" : "ary[i] < limit";
    if (operation_ == Operation::copy_if || operation_ == Operation::unique) {
      const Selected selected = operation_ == Operation::unique ? unique(x_) : copy_if(x_, predicate, below_limit());
      results_ = {selected.kept()};
    } else if (operation_ == Operation::partition) {
      const Partitioned parts = partition(x_, predicate, below_limit());
      results_ = {parts.kept(), parts.dropped()};
    } else if (operation_ == Operation::bitonic_sort) {
      bitonic_(results_.front());
    } else if (by_key_) {
      results_ = (*by_key_)(x_, y_).sorted;
    } else if (builder_) {
      const BuiltList own = (*builder_)({.queue = queue_}, x_.size()).lists.at("own");
      results_ = {own.starts, own.lists};
    } else {
      results_ = {sort(x_).sorted};
    }
  }

  Operation operation_;
  cl::CommandQueue queue_;
  Array x_;
  Array y_;
  std::optional<RadixSort> by_key_;
  std::optional<ListOfListsBuilder> builder_;
  BitonicSort bitonic_{context_of(queue_)};
  std::vector<Array> results_;
};

class TopKTrial : public Trial {
 public:
  TopKTrial(const Problem& problem, const cl::CommandQueue& queue)
      : call_{.num_segments = problem.segments, .segment_sizes = problem.size / problem.segments, .k = problem.k},
        keys_(upload_input(problem, queue)),
        best_(context_of(queue), {.key_dtype = "float"}) {}

  double time() override {
    top_ = {};
    return milliseconds_of([&] {
      top_ = best_(keys_, call_);
      keys_.queue().finish();
    });
  }

  Words result() override { return download({top_.keys, top_.indices}); }

 private:
  BatchedTopKCall call_;
  Array keys_;
  BatchedTopK best_;
  TopKeys top_;
};

class FillTrial : public Trial {
 public:
  FillTrial(const Problem& problem, const cl::CommandQueue& queue)
      : operation_(problem.operation),
        out_(empty(queue, name_of(problem.element), problem.size)),
        store_(context_of(queue), {.arguments = "uint* x", .operation = "x[i] = 0"}) {}

  double time() override {
    return milliseconds_of([&] {
      if (operation_ == Operation::stores) {
        store_(out_);
      } else if (operation_ == Operation::normal) {
        fill_normal(out_, Rng(fill_seed));
      } else {
        fill(out_, Rng(fill_seed));
      }
      out_.queue().finish();
    });
  }

  Words result() override { return download({out_}); }

 private:
  Operation operation_;
  Array out_;
  ElementwiseKernel store_;
};

}  // namespace

std::unique_ptr<Trial> clsplice_trial(const Problem& problem, const cl::CommandQueue& queue) {
  if (problem.fills()) return std::make_unique<FillTrial>(problem, queue);
  if (problem.operation == Operation::top_k) return std::make_unique<TopKTrial>(problem, queue);
  if (problem.rearranges()) return std::make_unique<RearrangingTrial>(problem, queue);
  return std::make_unique<ClspliceTrial>(problem, queue);
}

}  // namespace bench
