// clsplice tune
#include <fmt/format.h>

#include <algorithm>
#include <clsplice/tune.hpp>
#include <cstdio>

#include "commands.hpp"
#include "output.hpp"

namespace cli {
namespace {

using clsplice::TunedKernel;

std::string label_of(const TunedKernel& tuned) { return fmt::format("{}, {}-byte", tuned.kernel, tuned.element_size); }

void print_tuned(const TunedKernel& tuned, bool as_text) {
  for (const std::string& rejection : tuned.rejected) print_error(label_of(tuned) + ": rejected " + rejection);
  if (!as_text) return;
  fmt::print("{:<24}{:8.3f} ->{:8.3f} ms  {:3} tried  {}\n", label_of(tuned), tuned.before_ms, tuned.after_ms,
             tuned.shapes_tried, tuned.shape);
  std::fflush(stdout);
}

Json to_json(const TunedKernel& tuned) {
  return {{"kernel", tuned.kernel},
          {"element_size", tuned.element_size},
          {"reached", tuned.is_finished},
          {"shape", tuned.shape},
          {"before_ms", tuned.before_ms},
          {"after_ms", tuned.after_ms},
          {"shapes_tried", tuned.shapes_tried},
          {"rejected", tuned.rejected}};
}

}  // namespace

bool tune_device(const Options& options) {
  const cl::Device device = options.chosen_device();
  const cl::Context context(device);
  const clsplice::Runtime runtime(context);
  const ProgressBar bar;
  const auto on_progress = [&](const TunedKernel& tuned, double progress) {
    if (!tuned.is_finished)
      return bar.show(progress, fmt::format("{}: {} policies tried", label_of(tuned), tuned.shapes_tried));
    bar.erase();
    print_tuned(tuned, !options.json);
  };
  const std::vector<TunedKernel> results =
      clsplice::tune(cl::CommandQueue(context, device),
                     {.budget = std::chrono::duration<double>(options.budget_seconds),
                      .kernels = options.kernels,
                      .element_sizes = options.element_sizes,
                      .bytes = options.array_size.empty()
                                   ? 0
                                   : std::max<std::size_t>(clsplice::DiskCache::parse_size(options.array_size), 1),
                      .on_progress = on_progress});

  const std::string path = runtime.tuning_file().path.string();
  if (options.json) {
    Json kernels = Json::array();
    for (const TunedKernel& tuned : results) kernels.push_back(to_json(tuned));
    print_json({{"device", clsplice::name_of(device)}, {"file", path}, {"kernels", kernels}});
    return true;
  }
  const auto reached = std::ranges::count_if(results, &TunedKernel::is_finished);
  fmt::print("{} of {} kernels tuned for {}, in {}\n", reached, results.size(), clsplice::name_of(device), path);
  if (reached < std::ssize(results))
    fmt::print("The budget ran out: give more with --budget, or choose with --kernel and --element-size.\n");
  return true;
}

}  // namespace cli
