// FROZEN: see ../README.md. A user's program, written against release 0.2.0, that uses every public name that is new in
// it but MPI's. It runs the topics that its arguments name, or all. They are headers, so that it is one unit to
// compile.
#include <map>

#include "arrays.hpp"
#include "expressions.hpp"
#include "functions.hpp"
#include "reductions.hpp"
#include "segments.hpp"
#include "selections.hpp"
#include "sorted.hpp"

namespace frozen {

template <class Topic>
void run() {
  Topic().run();
}

void run_topics(std::vector<std::string> names) {
  const std::map<std::string, void (*)()> topics{
      {"arrays", run<Arrays>},         {"expressions", run<Expressions>}, {"functions", run<Functions>},
      {"histograms", run<Histograms>}, {"indexing", run<Indexing>},       {"orders", run<Orders>},
      {"promotion", run<Promotion>},   {"reductions", run<Reductions>},   {"segments", run<BySegments>},
      {"selections", run<Selections>}, {"sorted", run<SortedKeys>},       {"sums", run<Sums>},
  };
  if (names.empty()) {
    for (const auto& topic : topics) names.push_back(topic.first);
  }
  const Runtime kept(context_of(default_queue()));  // So that the topics share their programs.
  for (const std::string& name : names) {
    std::cerr << name << '\n';
    topics.at(name)();
  }
}

}  // namespace frozen

int main(int argc, char** argv) try {
  frozen::run_topics({argv + 1, argv + argc});
  std::cout << frozen::checks << " checks, " << frozen::failures << " failed\n";
  return frozen::failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "FAILED: " << error.what() << '\n';
  return 1;
}
