// Highway's vectorised quicksort: in place, on one thread.
#include <hwy/contrib/sort/vqsort.h>

#include "host_items.hpp"

namespace bench {
namespace {

template <class T>
class VqsortTrial : public Trial {
 public:
  explicit VqsortTrial(const Problem& problem) : operation_(problem.operation), x_(host_items<T>(problem)) {}

  double time() override {
    sorted_ = x_;
    return milliseconds_of([&] { sorter_(sorted_.data(), sorted_.size(), hwy::SortAscending()); });
  }

  Words result() override { return host_result<T>(operation_, sorted_); }

 private:
  Operation operation_;
  std::vector<T> x_;
  std::vector<T> sorted_;
  hwy::Sorter sorter_;
};

}  // namespace

std::unique_ptr<Trial> vqsort_trial(const Problem& problem) {
  const bool sorts = problem.operation >= Operation::sort && problem.operation <= Operation::bitonic_sort;
  return sorts ? make_host_trial<VqsortTrial>(problem) : nullptr;
}

}  // namespace bench
