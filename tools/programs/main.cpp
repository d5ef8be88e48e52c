// The clsplice-programs command: its options, and which program runs.
#include <CLI/CLI.hpp>
#include <climits>
#include <cmath>
#include <cstdio>
#include <filesystem>

#include "host/commands.hpp"
#include "host/limits.hpp"

namespace programs {
namespace {

constexpr int failure = 1;
constexpr int misuse = 2;

class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(0, 1);
    add_search();
    add_gradients();
    add_query();
    add_k_means();
    add_files(add("octree", "An octree of points, and the leaves that touch", run_octree, "points", "the tree"), 1, 1,
              "A dense Matrix Market file with a row for each point, and up to 3 columns");
    app_.footer(R"(With no file, a program makes up its problem. CLSPLICE_DEVICE picks the device.

Exits with 1 if the input is bad or the answer is wrong or has not converged, and 2 for a wrong command line.)");
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
      if (std::isnan(options_.tolerance)) throw CLI::ValidationError("--tolerance", "it is not a number");
      if (!options_.out.empty()) check_out();
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : misuse;
    }
    if (command_ == nullptr) {
      std::fputs(app_.help().c_str(), stderr);
      return misuse;
    }
    command_(options_);
    return std::fflush(stdout) == 0 ? 0 : failure;
  }

 private:
  using Command = void (*)(const Options&);

  CLI::App& add(const char* name, const char* description, Command command, const std::string& units,
                const std::string& answer, std::size_t most_size = most_rows) {
    CLI::App& added = *app_.add_subcommand(name, description);
    added.add_option("--size", options_.size, "About how many " + units + " to make up")
        ->check(CLI::Range(std::size_t{1}, most_size))
        ->capture_default_str();
    added.add_option("--out", options_.out, "A file for " + answer)->check([](const std::string& path) {
      return path.empty() ? "the name is empty" : "";
    });
    added.callback([this, command] { command_ = command; });
    return added;
  }

  void add_files(CLI::App& command, int least, int most, const char* description) {
    command.add_option("FILE", options_.files, description)->expected(least, most)->excludes("--size");
  }

  void add_search() {
    CLI::App& search =
        add("search", "Breadth-first search of a graph", run_search, "vertices", "the depths", most_made_up_vertices);
    add_files(search, 1, 1, "A sparse Matrix Market file, with an edge from each entry's row to its column");
    search.add_option("--source", options_.source, "The vertex to start from (default for a file: 1)")
        ->check(CLI::Range(1, INT_MAX));
  }

  void add_gradients() {
    CLI::App& gradients = add("gradients", "Conjugate gradients, in floats", run_gradients, "unknowns", "the solution");
    add_files(gradients, 1, 2,
              "Matrix Market files: a sparse, symmetric, positive definite matrix, and a dense column (default: ones)");
    gradients.add_option("--tolerance", options_.tolerance, "The residual's length, as a fraction of the column's")
        ->check(CLI::Range(1e-10, 1.0))
        ->capture_default_str();
    gradients.add_option("--most-iterations", options_.most_iterations, "Rounded up to tens")
        ->check(CLI::Range(1, 1'000'000'000))
        ->capture_default_str();
  }

  void add_query() {
    CLI::App& query = add("query", "The ten cities whose customers spent most", run_query, "sales", "the top ten");
    add_files(query, 2, 2, "CSV files with headers: the sales (buyer, day, cents), and the customers (id, city)");
    query.add_option("--first-day", options_.first_day, "Leave out earlier sales (default when made up: 1000)");
    query.add_option("--last-day", options_.last_day, "Leave out later sales (default when made up: 2824)")
        ->check(CLI::Range(INT_MIN, INT_MAX - 1));
  }

  void add_k_means() {
    CLI::App& k_means =
        add("k-means", "Lloyd's k-means, from the first k points", run_k_means, "points", "the centres");
    add_files(k_means, 1, 1, "A dense Matrix Market file with a row for each point, and up to 16 columns");
    k_means.add_option("-k", options_.k, "How many centres (default: 64, or as many as points)")
        ->check(CLI::Range(1, INT_MAX));
    k_means.add_option("--iterations", options_.iterations, "How many steps")
        ->check(CLI::Range(1, INT_MAX))
        ->capture_default_str();
  }

  /// Before the run, which may be long.
  void check_out() const {
    namespace fs = std::filesystem;
    const fs::path out = fs::absolute(options_.out);
    if (!fs::is_directory(out.parent_path())) throw CLI::ValidationError(options_.out, "its folder does not exist");
    if (!fs::exists(out)) return;
    if (!fs::is_regular_file(out)) throw CLI::ValidationError(options_.out, "it is not a regular file");
    for (const std::string& file : options_.files) {
      if (fs::exists(file) && fs::equivalent(file, out)) throw CLI::ValidationError(options_.out, "it is an input");
    }
  }

  CLI::App app_{"Runs a whole program on an OpenCL device, and checks its answer on the host.", "clsplice-programs"};
  Options options_;
  Command command_ = nullptr;
};

}  // namespace
}  // namespace programs

int main(int argc, char** argv) {
  try {
    return programs::CommandLine().run(argc, argv);
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "clsplice-programs: %s\n", error.what());
    return programs::failure;
  }
}
