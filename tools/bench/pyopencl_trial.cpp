// PyOpenCL, in a process of its own that times itself on request: see pyopencl_peer.py.
#include <stdexcept>

#include "bench_sources.hpp"
#include "child.hpp"
#include "opencl_trials.hpp"

namespace bench {
namespace {

class PyOpenclTrial : public Trial {
 public:
  PyOpenclTrial(const Problem& problem, const std::string& python, const std::string& device_name)
      : child_({python, "-W", "ignore", "-c", pyopencl_peer_source, device_name, name_of(problem.operation),
                problem.is_float       ? "float"
                : problem.rearranges() ? "uint"
                                       : "int",
                std::to_string(problem.size()), std::to_string(problem.y.size())}) {
    require(child_.write(problem.x.data(), problem.bytes()) && child_.write(problem.y.data(), problem.y.size_bytes()));
  }

  double time() override {
    double milliseconds = 0;
    require(child_.write("t", 1) && child_.read(&milliseconds, sizeof milliseconds));
    return milliseconds;
  }

  Words result() override {
    std::uint64_t size = 0;
    require(child_.write("r", 1) && child_.read(&size, sizeof size));
    Words words(size);
    require(child_.read(words.data(), words.size() * sizeof(words[0])));
    return words;
  }

 private:
  static void require(bool is_alive) {
    if (!is_alive) throw std::runtime_error("the PyOpenCL process has ended");
  }

  Child child_;
};

}  // namespace

std::unique_ptr<Trial> pyopencl_trial(const Problem& problem, const std::string& python,
                                      const std::string& device_name) {
  // It cannot sort float keys by radix, and would take a minute for wide ones.
  if (problem.operation == Operation::sort_wide || (problem.operation == Operation::sort && problem.is_float))
    return nullptr;
  return std::make_unique<PyOpenclTrial>(problem, python, device_name);
}

std::string find_pyopencl() {
  for (const char* python : {"python3", "/usr/bin/python3"}) {  // Debian's package serves only the second.
    const Child child(
        {python, "-c", "import importlib.util as u, os; os.write(1, b'y' if u.find_spec('pyopencl') else b'n')"});
    if (char answer = 0; child.read(&answer, 1) && answer == 'y') return python;
  }
  return {};
}

}  // namespace bench
