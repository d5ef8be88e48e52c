// PyOpenCL and PyTorch, each in a process of its own that times itself on request: see pyopencl_peer.py.
#include <algorithm>
#include <stdexcept>

#include "bench_sources.hpp"
#include "child.hpp"
#include "opencl_trials.hpp"

namespace bench {
namespace {

class PythonTrial : public Trial {
 public:
  PythonTrial(const Problem& problem, std::vector<std::string> command) : child_(std::move(command)) {
    require(child_.write(problem.x.data(), problem.bytes()) && child_.write(problem.y.data(), problem.y.size_bytes()));
  }

  PythonTrial(std::span<const float> data, std::vector<std::string> command) : child_(std::move(command)) {
    require(child_.write(data.data(), data.size_bytes()));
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
    if (!is_alive) throw std::runtime_error("a Python peer has ended");
  }

  Child child_;
};

class TorchTrial : public PythonTrial {
 public:
  using PythonTrial::PythonTrial;

  /// It breaks ties as it likes, so its script checks the indices against the keys, and sends the keys alone.
  bool is_right(const Words& expected) override {
    return std::ranges::equal(result(), std::span(expected).first(expected.size() / 2));
  }
};

}  // namespace

std::unique_ptr<Trial> pyopencl_trial(const Problem& problem, const std::string& python,
                                      const std::string& device_name) {
  // It cannot sort float keys by radix, and would take a minute for wide ones.
  if (problem.operation == Operation::top_k || !(problem.is_plain() || problem.fills()) ||
      (problem.operation == Operation::sort && problem.element == Element::f32))
    return nullptr;
  const std::vector<std::string> command{python,
                                         "-W",
                                         "ignore",
                                         "-c",
                                         pyopencl_peer_source,
                                         device_name,
                                         name_of(problem.operation),
                                         name_of(problem.element),
                                         std::to_string(problem.x.size()),
                                         std::to_string(problem.y.size())};
  if (!problem.fills()) return std::make_unique<PythonTrial>(problem, command);
  return problem.operation >= Operation::uniform ? std::make_unique<PeerFill<PythonTrial>>(problem, problem, command)
                                                 : nullptr;
}

std::unique_ptr<Trial> torch_trial(const Problem& problem, const std::string& python) {
  if (problem.operation != Operation::top_k) return nullptr;
  return std::make_unique<TorchTrial>(
      problem,
      std::vector<std::string>{python, "-W", "ignore", "-c", torch_peer_source, "top_k", std::to_string(problem.size),
                               std::to_string(problem.segments), std::to_string(problem.k)});
}

std::unique_ptr<Trial> torch_trial(const std::string& python, const char* work, std::span<const float> data) {
  return std::make_unique<PythonTrial>(data, std::vector<std::string>{python, "-W", "ignore", "-c", torch_peer_source,
                                                                      work, std::to_string(data.size())});
}

std::string find_python_with(const char* package) {
  for (const char* python : {"python3", "/usr/bin/python3"}) {  // Debian's package serves only the second.
    const Child child(
        {python, "-c",
         "import importlib.util as u, os, sys; os.write(1, b'y' if all(map(u.find_spec, sys.argv[1:])) else b'n')",
         "numpy", package});
    if (char answer = 0; child.read(&answer, 1) && answer == 'y') return python;
  }
  return {};
}

}  // namespace bench
