// A tuning file that is accepted holds only allowed values, and reads the same after it is saved.
#include <fcntl.h>

#include "core/files.hpp"
#include "core/limits.hpp"
#include "harness.hpp"
#include "tuning/file.hpp"
#include "tuning/knobs.hpp"

namespace clsplice::detail {

void fuzz(std::string_view input) {
  const DeviceFacts device{.name = "a \"GPU\"\n[map] \xc2\xae",
                           .quirks = {detail::Quirk::takes_ptx},
                           .max_group_size = 1024,
                           .local_memory = 49152};
  for (const Strategy strategy : {Strategy::cpu, Strategy::gpu_portable, Strategy::gpu_single_pass}) {
    const Target target{device, strategy};
    Tuning tuning;
    try {
      tuning = parse_tuning(input, "t.toml", target);
    } catch (const ArgumentError& error) {
      EXPECT(std::string_view(error.what()).starts_with("t.toml:"));
      continue;
    }
    for (const TunedRow& row : tuned_rows()) {
      if (!tuning.policies.contains(row.key())) continue;
      for (const Knob& knob : row.kernel->knobs(target))
        EXPECT(std::ranges::count(knob.values, tuning.policies.at(row.key()).*knob.field) == 1);
    }
    save_tuning("./saved.toml", tuning, target);
    const std::string saved = File("saved.toml", O_RDONLY).read(largest_tuning_file);
    EXPECT(parse_tuning(saved, "saved.toml", target).policies == tuning.policies);
  }
}

}  // namespace clsplice::detail
