// The query. The customers go into a hash table, and one pass over the sales filters, joins and sums.
#pragma once

#include <thrust/for_each.h>
#include <thrust/sequence.h>

#include <cub/device/device_radix_sort.cuh>

#include "cuda/support.cuh"

namespace programs::with_cuda {

__device__ unsigned first_slot(int id, unsigned customers) { return __umulhi(id * 0x9e3779b1U, 2 * customers); }

struct Query {
  device_vector<int> buyer, day, cents, id, city;
  int cities;
  device_vector<int2> table = device_vector<int2>(3 * id.size() + 1);
  device_vector<int> numbers = device_vector<int>(cities), top_city = numbers;
  device_vector<long> total = device_vector<long>(cities), top_total = total;
  Scratch scratch;

  /// Leaves the best cities and their totals at the start of top_city and top_total.
  void operator()(int first, int last) {
    const unsigned customers = id.size();
    const auto insert = [=, id = raw(id), city = raw(city), table = raw(table)] __device__(int i) {
      int2* slot = table + first_slot(id[i], customers);
      while (atomicCAS(&slot->x, -1, id[i]) != -1) ++slot;
      slot->y = city[i];
    };
    const auto add = [=, buyer = raw(buyer), day = raw(day), cents = raw(cents), table = raw(table),
                      total = raw(total)] __device__(int i) {
      const int when = day[i], who = buyer[i], paid = cents[i];
      if (when < first || when >= last) return;
      const int2* slot = table + first_slot(who, customers);
      int2 seen = *slot;
      while (seen.x != who && seen.x != -1) seen = *++slot;
      if (seen.y >= 0) atomicAdd(reinterpret_cast<unsigned long long*>(total + seen.y), paid);
    };
    thrust::fill(no_wait(), table.begin(), table.end(), int2{-1, -1});
    thrust::fill(no_wait(), total.begin(), total.end(), 0);
    thrust::for_each_n(no_wait(), thrust::counting_iterator<int>(0), customers, insert);
    thrust::for_each_n(no_wait(), thrust::counting_iterator<int>(0), buyer.size(), add);
    thrust::sequence(no_wait(), numbers.begin(), numbers.end());
    WITH_SCRATCH(scratch, cub::DeviceRadixSort::SortPairsDescending, raw(total), raw(top_total), raw(numbers),
                 raw(top_city), cities, 0, 64);
  }
};

}  // namespace programs::with_cuda
