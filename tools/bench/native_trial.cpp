// Native parallel C++: std::execution::par_unseq on oneTBB, compiled for this machine.
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_scan.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <execution>
#include <numeric>

#include "host_items.hpp"

namespace bench {
namespace {

using std::execution::par_unseq;

template <class T>
class NativeTrial : public Trial {
 public:
  explicit NativeTrial(const Problem& problem) : problem_(problem), x_(problem.size), result_(problem.result_size()) {
    std::memcpy(x_.data(), problem.x.data(), problem.bytes());
  }

  double time() override {
    const auto initial = problem_.initial_result();
    std::memcpy(result_.data(), initial.data(), initial.size_bytes());
    return milliseconds_of([&] { run(); });
  }

  Words result() override {
    Words words(result_.size());
    std::memcpy(words.data(), result_.data(), result_.size() * sizeof(T));
    return words;
  }

 private:
  void run() {
    const auto out = result_.begin();
    if (problem_.operation == Operation::copy) {
      std::copy(par_unseq, x_.begin(), x_.end(), out);
    } else if (problem_.operation == Operation::axpy) {
      std::transform(par_unseq, x_.begin(), x_.end(), out, out,
                     [](T x, T y) { return static_cast<T>(axpy_factor) * x + y; });
    } else if (problem_.operation == Operation::sum) {
      *out = std::reduce(par_unseq, x_.begin(), x_.end());
    } else if (problem_.operation == Operation::scan_in_place) {
      std::inclusive_scan(par_unseq, out, result_.end(), out);
    } else if (problem_.operation == Operation::scan) {
      std::inclusive_scan(par_unseq, x_.begin(), x_.end(), out);
    } else {
      scan_segments();
    }
  }

  /// The standard library has no segmented scan, so this is oneTBB's own.
  void scan_segments() {
    struct Partial {
      T sum = 0;
      bool has_start = false;
    };
    const auto visit = [x = x_.data(), key = problem_.y.data(), out = result_.data()](
                           const tbb::blocked_range<std::size_t>& range, Partial partial, bool is_final) {
      auto [sum, has_start] = partial;
      for (std::size_t i = range.begin(); i < range.end(); ++i) {
        const bool starts = i == 0 || key[i] != key[i - 1];
        sum = starts ? x[i] : sum + x[i];
        has_start |= starts;
        if (is_final) out[i] = sum;
      }
      return Partial{sum, has_start};
    };
    const auto join = [](Partial a, Partial b) { return b.has_start ? b : Partial{a.sum + b.sum, a.has_start}; };
    tbb::parallel_scan(tbb::blocked_range<std::size_t>(0, x_.size()), Partial{}, visit, join);
  }

  Problem problem_;
  std::vector<T> x_;
  std::vector<T> result_;
};

/// `T` is the element; for a sort of pairs, a key in the high half and its value in the low.
template <class T>
class NativeRearranging : public Trial {
 public:
  explicit NativeRearranging(const Problem& problem)
      : operation_(problem.operation),
        x_(host_items<T>(problem)),
        out_(x_.size()),
        rejected_(operation_ == Operation::partition ? x_.size() : 0) {}

  double time() override {
    if (operation_ >= Operation::sort) out_ = x_;
    return milliseconds_of([&] { run(); });
  }

  Words result() override {
    if (operation_ == Operation::partition) std::copy_n(rejected_.begin(), out_.end() - end_, end_);
    const auto end = operation_ == Operation::copy_if || operation_ == Operation::unique ? end_ : out_.end();
    return host_result<T>(operation_, {out_.begin(), end});
  }

 private:
  void run() {
    if constexpr (std::same_as<T, std::uint32_t>) {
      const IsKept is_kept;
      if (operation_ == Operation::copy_if) end_ = std::copy_if(par_unseq, x_.begin(), x_.end(), out_.begin(), is_kept);
      if (operation_ == Operation::unique) end_ = std::unique_copy(par_unseq, x_.begin(), x_.end(), out_.begin());
      if (operation_ == Operation::partition) {
        end_ = std::partition_copy(par_unseq, x_.begin(), x_.end(), out_.begin(), rejected_.begin(), is_kept).first;
      }
    }
    if (operation_ >= Operation::sort) std::sort(par_unseq, out_.begin(), out_.end());
  }

  Operation operation_;
  std::vector<T> x_;
  std::vector<T> out_;
  std::vector<T> rejected_;
  typename std::vector<T>::iterator end_;
};

/// std::partial_sort of each segment's keys with their indices, the segments shared among the cores.
class NativeTopK : public Trial {
 public:
  explicit NativeTopK(const Problem& problem) : problem_(problem), result_(2 * problem.segments * problem.k) {}

  double time() override {
    return milliseconds_of([&] {
      tbb::parallel_for(tbb::blocked_range<std::size_t>(0, problem_.segments), [&](const auto& range) { run(range); });
    });
  }

  Words result() override { return result_; }

 private:
  struct Item {
    float key;
    std::uint32_t index;
  };

  void run(const tbb::blocked_range<std::size_t>& segments) {
    const std::size_t length = problem_.size / problem_.segments;
    thread_local std::vector<Item> items;
    items.resize(length);
    for (std::size_t segment = segments.begin(); segment < segments.end(); ++segment) {
      for (std::uint32_t j = 0; j < length; ++j) items[j] = {std::bit_cast<float>(problem_.x[segment * length + j]), j};
      std::partial_sort(items.data(), items.data() + problem_.k, items.data() + length,
                        [](Item a, Item b) { return a.key > b.key || (a.key == b.key && a.index < b.index); });
      for (std::size_t rank = 0, at = segment * problem_.k; rank < problem_.k; ++rank, ++at) {
        result_[at] = std::bit_cast<std::uint32_t>(items[rank].key);
        result_[result_.size() / 2 + at] = items[rank].index;
      }
    }
  }

  Problem problem_;
  Words result_;
};

}  // namespace

std::unique_ptr<Trial> native_trial(const Problem& problem) {
  if (problem.operation == Operation::top_k) return std::make_unique<NativeTopK>(problem);
  if (problem.operation == Operation::lists || problem.fills()) return nullptr;
  if (problem.rearranges()) return make_host_trial<NativeRearranging>(problem);
  return problem.is_plain() ? make_trial<NativeTrial>(problem) : nullptr;
}

}  // namespace bench
