// The clsplice command: its options, and which subcommand runs.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "commands.hpp"
#include "output.hpp"

namespace cli {
namespace {

constexpr int failure = 1;
constexpr int misuse = 2;

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "clsplice " CLSPLICE_VERSION);
    app_.require_subcommand(0, 1);
    add(app_, "devices", "List the OpenCL devices, with their strategies and limits", show_devices)
        .footer("Example:\n  CLSPLICE_DEVICE=gpu clsplice devices    which device would that pick?");
    add_warm();
    add_source();
    add_tune();
    add_cache();
    app_.footer(R"(Examples:
  CLSPLICE_RECORD=kernels.toml ./my_program   note the kernels that a program uses
  clsplice warm kernels.toml                  build them, so that it never compiles again
  clsplice cache list                         see what is stored

Exits with 0 if all is well, 1 if something failed or is cold, and 2 for a wrong command line.)");
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : misuse;
    }
    if (command_ != nullptr) return command_(options_) && std::fflush(stdout) == 0 ? 0 : failure;
    std::fputs(app_.help().c_str(), stderr);
    return misuse;
  }

 private:
  using Command = bool (*)(const Options&);

  CLI::App& add(CLI::App& parent, const char* name, const char* description, Command command) {
    CLI::App& added = *parent.add_subcommand(name, description);
    added.add_flag("--json", options_.json, "Print JSON");
    added.callback([this, command] { command_ = command; });
    return added;
  }

  CLI::Option* add_device(CLI::App& command) {
    return command.add_option("--device", options_.device,
                              "gpu, cpu, a number such as 0:1, or part of a name (default: CLSPLICE_DEVICE)");
  }

  CLI::App& with_folder(CLI::App& command) {
    command
        .add_option("--cache-dir", options_.cache_dir,
                    "The cache's folder (default: CLSPLICE_CACHE_DIR, else ~/.cache/clsplice)")
        ->check([](const std::string& folder) { return folder.empty() ? "the name is empty" : ""; });
    return command;
  }

  void add_max_size(CLI::App& command) {
    command.add_option("--max-size", options_.max_size,
                       "The cache's size limit, such as 500M (default: CLSPLICE_CACHE_SIZE, else 1G)");
  }

  void add_warm() {
    CLI::App& warm =
        with_folder(add(app_, "warm", "Build every kernel of some manifests into the disk cache", warm_manifests));
    warm.add_option("MANIFEST", options_.manifests, "TOML files")->required();
    warm.add_flag("--all-devices", options_.all_devices, "For every device")->excludes(add_device(warm));
    warm.add_flag("--check", options_.check, "Build nothing, and fail if anything is cold");
    add_max_size(warm);
    warm.footer(R"(Examples:
  clsplice warm kernels.toml
  clsplice warm --all-devices --cache-dir /opt/app/cache solver.toml io.toml
  clsplice warm --check kernels.toml || echo cold)");
  }

  void add_source() {
    CLI::App& source = add(app_, "source", "Print the OpenCL C of a manifest's kernels", show_sources);
    source.add_option("MANIFEST", options_.manifests, "TOML files")->required();
    add_device(source);
    source.footer("Example:\n  CLSPLICE_STRATEGY=gpu-portable clsplice source kernels.toml > kernels.cl");
  }

  void add_tune() {
    CLI::App& tune = add(app_, "tune", "Find the fastest policies for a device, and save them", tune_device);
    add_device(tune);
    tune.add_option("--budget", options_.budget_seconds, "Seconds")
        ->check(CLI::Range(0.1, 604800.0))
        ->capture_default_str();
    tune.add_option("--kernel", options_.kernels,
                    "Such as map, reduce, scan, select, sort, bitonic or fill; a wrong name lists all (default: all)");
    tune.add_option("--element-size", options_.element_sizes, "1, 2, 4, 8 or 16 bytes (default: all)");
    tune.add_option("--array-size", options_.array_size,
                    "What is timed, such as 256M (default: 64M on a CPU, else up to 1G)");
    tune.footer(
        R"(The file goes into CLSPLICE_TUNING_DIR, else ~/.config/clsplice. Warm afterwards: other policies are other programs.

Examples:
  clsplice tune
  clsplice tune --budget 60 --kernel scan sort --element-size 4 8)");
  }

  void add_cache() {
    CLI::App& cache = *app_.add_subcommand("cache", "Look after the disk cache");
    cache.require_subcommand(0, 1);
    cache.footer(
        "Examples:\n  clsplice cache verify --cache-dir /opt/app/cache\n  clsplice cache prune --max-size 200M");
    with_folder(add(cache, "info", "Show its folder and size", show_cache_info));
    with_folder(add(cache, "list", "List its entries, the most recently used first", list_cache));
    with_folder(add(cache, "verify", "Check every entry, and fail if one is damaged", verify_cache));
    add_max_size(with_folder(
        add(cache, "prune", "Delete damaged entries, and the least recently used beyond the size limit", prune_cache)));
    with_folder(add(cache, "clear", "Delete all its entries, and nothing else", clear_cache));
  }

  CLI::App app_{"Tunes clsplice's kernels, builds them ahead of time, and looks after its disk cache.", "clsplice"};
  Options options_;
  Command command_ = nullptr;
};

}  // namespace
}  // namespace cli

int main(int argc, char** argv) try { return cli::CommandLine().run(argc, argv); } catch (const std::exception& error) {
  std::fprintf(stderr, "clsplice: %s\n", error.what());
  return cli::failure;
}
