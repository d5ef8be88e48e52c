// Prices a European call option by Monte Carlo, as one reduction. No random number is ever stored.
#include <clsplice/clsplice.hpp>
#include <cmath>
#include <iostream>

int main() {
  using namespace clsplice;
  const cl::CommandQueue queue = default_queue();
  const ReductionKernel total_payoff(context_of(queue), {.arguments = "tandem_rng rng, float volatility",
                                                         .dtype = "float",
                                                         .map_expr = "payoff(tandem_split(&rng, i), volatility)",
                                                         .reduce_expr = "a + b",
                                                         .neutral = "0",
                                                         .preamble = R"(
      // Of a share that costs 1 today, at a strike of 1 in a year, with no interest.
      float payoff(tandem_rng path, float volatility) {
        const float price = exp(volatility * tandem_normalf(&path) - volatility * volatility / 2);
        return fmax(price - 1, 0);
      })"});

  // Each path has its own stream, so it is the same on any device and however the work is divided.
  constexpr int paths = 1'000'000;
  constexpr float volatility = 0.2F;
  const Reduced total = total_payoff({.queue = queue, .range = Range{0, paths}}, Rng(2026), volatility);
  const float estimate = total.value.item<float>() / paths;

  const float exact = std::erf(volatility / std::sqrt(8.0F));  // By Black and Scholes.
  std::cout << "estimate " << estimate << ", exact " << exact << '\n';
  return std::abs(estimate - exact) < 5e-4F ? 0 : 1;  // Four standard errors.
}
