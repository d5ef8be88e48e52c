// Finds each particle's neighbours within a radius: sorts the particles by cell, then builds a list for each.
#include <algorithm>
#include <clsplice/clsplice.hpp>
#include <iostream>
#include <random>

using namespace clsplice;

namespace {

// Whole coordinates make the distances exact, so the host and the device agree on every pair.
constexpr int radius = 100;
constexpr int cells_per_side = 12;

BuiltList find_neighbours(const Array& position) {
  const cl::CommandQueue& queue = position.queue();
  const cl::Context context = context_of(queue);
  const ElementwiseKernel locate(context, {.arguments = "const int4* position, int radius, int side, int* cell",
                                           .operation = R"(const int4 at = position[i] / radius;
                                                           cell[i] = (at.z * side + at.y) * side + at.x)"});
  const ListOfListsBuilder search(
      context, {.arguments = "const int4* position, int radius, int side, const int* cell_start, const int* member",
                .lists = {{"near", "int"}},
                .generate = R"(
    void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
      const int4 low = max(position[i] / radius - 1, 0), high = min(position[i] / radius + 1, side - 1);
      for (int z = low.z; z <= high.z; ++z) {
        for (int y = low.y; y <= high.y; ++y) {
          const int row = (z * side + y) * side;  // Its cells' members are consecutive.
          for (int k = cell_start[row + low.x]; k < cell_start[row + high.x + 1]; ++k) {
            const int4 d = position[member[k]] - position[i];
            if (member[k] != i && d.x * d.x + d.y * d.y + d.z * d.z <= radius * radius) APPEND_near(member[k]);
          }
        }
      }
    })",
                .complex_kernel = true});

  const Array cell = empty<int>(queue, position.size());
  locate(position, radius, cells_per_side, cell);
  const auto [cell_start, member, event] =
      KeyValueSorter(context)(cell, arange<int>(queue, cell.size()), cells_per_side * cells_per_side * cells_per_side);
  return search(position.size(), position, radius, cells_per_side, cell_start, member).lists.at("near");
}

std::vector<int> neighbours_on_host(const std::vector<cl_int4>& position, std::size_t i) {
  std::vector<int> near;
  for (std::size_t j = 0; j < position.size(); ++j) {
    const auto square = [&](int axis) {
      const int difference = position[i].s[axis] - position[j].s[axis];
      return difference * difference;
    };
    if (j != i && square(0) + square(1) + square(2) <= radius * radius) near.push_back(static_cast<int>(j));
  }
  return near;
}

}  // namespace

int main() try {
  std::mt19937 random(1);
  std::uniform_int_distribution<int> coordinate(0, radius * cells_per_side - 1);
  std::vector<cl_int4> position(3000);
  for (cl_int4& at : position) at = {{coordinate(random), coordinate(random), coordinate(random), 0}};

  const BuiltList near = find_neighbours(to_device(default_queue(), position));
  const std::vector<int> starts = near.starts.to_vector<int>();
  const std::vector<int> entries = near.lists.to_vector<int>();
  for (std::size_t i = 0; i < position.size(); ++i) {
    std::vector<int> found(entries.begin() + starts[i], entries.begin() + starts[i + 1]);
    std::ranges::sort(found);
    if (found != neighbours_on_host(position, i))
      throw std::runtime_error("wrong neighbours for particle " + std::to_string(i));
  }
  std::cout << position.size() << " particles have " << near.count << " neighbours, as on the host\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
