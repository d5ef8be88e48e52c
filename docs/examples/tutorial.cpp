// The program of tutorial.md: billing the riders of a city's hire bicycles. Plain loops check each step.
#include <algorithm>
#include <clsplice/clsplice.hpp>
#include <iostream>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

using namespace clsplice;

namespace {

constexpr int all_riders = 5000;
constexpr int most_trips = 20'000;

struct Day {
  std::vector<int> rider;
  std::vector<int> minutes;
};

/// Made-up trips, of another number each day.
Day read_day(unsigned number) {
  std::mt19937 random(number);
  Day day;
  for (auto trips = random() % most_trips; trips > 0; --trips) {
    day.rider.push_back(static_cast<int>(random() % all_riders));
    day.minutes.push_back(static_cast<int>(random() % 90));
  }
  return day;
}

int flat_fare_on_host(int minutes) { return minutes < 2 ? 0 : 100 + 10 * minutes; }

int fare_on_host(int minutes) {
  int cents = 100;
  for (int minute = 0; minute < minutes; ++minute) cents += minute < 30 ? 10 : minute < 60 ? 15 : 25;
  return cents;
}

/// What each trip costs after the cap, for each rider.
std::vector<std::vector<int>> charges_on_host(const Day& day, int cap) {
  std::vector<std::vector<int>> charges(all_riders);
  for (std::size_t trip = 0; trip < day.rider.size(); ++trip) {
    if (day.minutes[trip] < 2) continue;
    std::vector<int>& own = charges[static_cast<std::size_t>(day.rider[trip])];
    own.push_back(std::min(fare_on_host(day.minutes[trip]), cap - std::reduce(own.begin(), own.end())));
  }
  return charges;
}

void check(const std::string& what, const Array& array, const std::vector<int>& expected) {
  if (array.to_vector<int>() != expected) throw std::runtime_error(what + " differs from the host's");
}

void check_flat_fares(const Day& day, const Array& takings, const Array& flat_fares) {
  std::vector<int> fares(day.minutes.size());
  std::ranges::transform(day.minutes, fares.begin(), flat_fare_on_host);
  check("takings", takings, {std::reduce(fares.begin(), fares.end())});
  check("flat_fares", flat_fares, fares);
}

void check_fares(const Day& day, const Array& all_fares, const Array& highest) {
  std::vector<int> fares(day.minutes.size());
  std::ranges::transform(day.minutes, fares.begin(), fare_on_host);
  check("fares", all_fares, fares);
  check("highest", highest, {std::ranges::max(fares)});
}

void check_real_trips(const Day& day, const Array& rider, const Array& fare) {
  std::vector<int> riders;
  std::vector<int> fares;
  for (std::size_t trip = 0; trip < day.rider.size(); ++trip) {
    if (day.minutes[trip] < 2) continue;
    riders.push_back(day.rider[trip]);
    fares.push_back(fare_on_host(day.minutes[trip]));
  }
  check("the real trips' riders", rider, riders);
  check("the real trips' fares", fare, fares);
}

void check_bills(const Day& day, int cap, const Array& rider, const Array& charge, const Array& owed) {
  std::vector<int> riders;
  std::vector<int> charges;
  std::vector<int> totals;
  int number = 0;
  for (const std::vector<int>& own : charges_on_host(day, cap)) {
    if (!own.empty()) {
      riders.push_back(number);
      charges.insert(charges.end(), own.begin(), own.end());
      totals.push_back(std::reduce(own.begin(), own.end()));
    }
    ++number;
  }
  check("the bills' riders", rider, riders);
  check("charge", charge, charges);
  check("owed", owed, totals);
}

void check_week(const Array& balance) {
  std::vector<int> totals(all_riders);
  for (unsigned number = 0; number < 7; ++number) {
    auto total = totals.begin();
    for (const std::vector<int>& own : charges_on_host(read_day(number), number < 5 ? 1500 : 1000)) {
      *total++ += std::reduce(own.begin(), own.end());
    }
  }
  check("balance", balance, totals);
}

}  // namespace

int main() try {
  // 1. Arrays

  const Day sample{.rider = {7, 3, 7, 5, 3, 7, 3, 9}, .minutes = {45, 10, 70, 1, 20, 15, 0, 30}};

  const cl::CommandQueue queue = default_queue();
  const Array rider = to_device(queue, sample.rider);
  const Array minutes = to_device(queue, sample.minutes);
  std::cout << name_of(device_of(queue)) << '\n' << minutes << '\n';

  // 2. An expression

  const Expr flat_fare = where(minutes < 2, 0, 100 + 10 * minutes);
  const Array flat_fares = evaluate(flat_fare);
  const Array takings = sum(flat_fare).value;
  std::cout << flat_fares << '\n';           // [550, 200, 800, 0, 300, 250, 0, 400]
  std::cout << takings.item<int>() << '\n';  // 2500
  check_flat_fares(sample, takings, flat_fares);

  // 3. A snippet

  const std::string tariff = R"(
      constant int band_start[] = {0, 30, 60, INT_MAX};
      constant int band_rate[] = {10, 15, 25};

      int time_charge(int minutes) {
        int cents = 0;
        for (int band = 0; band_start[band] < minutes; ++band)
          cents += band_rate[band] * (min(minutes, band_start[band + 1]) - band_start[band]);
        return cents;
      })";
  const cl::Context context = context_of(queue);
  const ElementwiseKernel price(context, {.arguments = "const int* minutes, int unlock, int* fare",
                                          .operation = "fare[i] = unlock + time_charge(minutes[i])",
                                          .preamble = tariff,
                                          .name = "price"});

  const Array fares = empty_like(minutes);
  price(minutes, 100, fares);
  std::cout << fares << '\n';  // [625, 200, 1100, 110, 300, 250, 100, 400]

  const ReductionKernel dearest(context, {.arguments = "const int* minutes, int unlock",
                                          .dtype = "int",
                                          .map_expr = "unlock + time_charge(minutes[i])",
                                          .reduce_expr = "max(a, b)",
                                          .neutral = "0",
                                          .preamble = tariff});
  const Array highest = dearest(minutes, 100).value;
  std::cout << highest.item<int>() << '\n';  // 1100
  check_fares(sample, fares, highest);

  // 4. A length on the device

  struct Trips {
    Array rider, fare;
  };
  const auto real_trips = [&](const Array& who, const Array& how_long) {
    const std::vector<Array> kept = compress({who, how_long}, how_long >= 2).kept();
    const Array fare = empty_like(kept[1]);
    price(kept[1], 100, fare);
    return Trips{kept[0], fare};
  };

  const Trips trips = real_trips(rider, minutes);
  std::cout << trips.fare.capacity() << '\n';  // 8
  std::cout << trips.fare << '\n';             // [625, 200, 1100, 300, 250, 400]
  check_real_trips(sample, trips.rider, trips.fare);

  // 5. Segments

  const GenericScanKernel apply_cap(context, {.arguments = "const int* fare, int cap, int* charge",
                                              .dtype = "int",
                                              .input_expr = "fare[i]",
                                              .scan_expr = "a + b",
                                              .neutral = "0",
                                              .output_statement = "charge[i] = min(item, cap) - min(prev_item, cap)"});

  struct Bills {
    Array rider, charge, owed;
  };
  const auto bill = [&](const Trips& priced, const Array& cap) {
    const Array order = argsort(priced.rider).indices;
    const Array fare = take(priced.fare, order);
    const Runs riders = find_runs(take(priced.rider, order));

    const Array charge = empty_like(fare);
    apply_cap({.segments = riders.groups}, fare, cap, charge);
    return Bills{riders.keys, charge, sum(charge, {.segments = riders.groups}).value};
  };

  const Array daily_cap = full(queue, 1, 1500);
  const Bills bills = bill(trips, daily_cap);
  std::cout << bills.rider << '\n';  // [3, 7, 9]
  std::cout << bills.owed << '\n';   // [500, 1500, 400]
  check_bills(sample, 1500, bills.rider, bills.charge, bills.owed);

  // 6. A graph

  const Array day_rider = empty<int>(queue, most_trips);
  const Array day_minutes = empty<int>(queue, most_trips);
  const Array day_count = zeros<int>(queue, 1);
  const Array balance = zeros<int>(queue, all_riders);

  const Graph close_day = capture(queue, [&] {
    const Bills today = bill(real_trips(day_rider.first(day_count), day_minutes.first(day_count)), daily_cap);
    bincount(today.rider, all_riders, {.weights = today.owed, .out = balance, .accumulate = true});
  });

  for (unsigned number = 0; number < 7; ++number) {
    const Day day = read_day(number);
    day_rider.first(day.rider.size()).assign(day.rider);
    day_minutes.first(day.minutes.size()).assign(day.minutes);
    day_count.assign(static_cast<int>(day.rider.size()));
    daily_cap.assign(number < 5 ? 1500 : 1000);  // Less at the weekend.
    close_day();
  }
  const TopKeys best = top_k(balance, 3);
  std::cout << "riders " << best.indices << " owe " << best.keys << '\n';
  check_week(balance);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
