// The structs that CLSPLICE_STRUCT describes: their layout, and finding them by name.
#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <numeric>

#include "clsplice/struct.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

using Describe = const DType& (*)();

struct Registry {
  std::mutex mutex;
  std::map<std::string, std::vector<Describe>, std::less<>> by_name;
};

Registry& registry() {
  static auto& instance = *new Registry;  // Outlives users' static objects.
  return instance;
}

std::string unqualified(std::string_view name) { return std::string(name.substr(name.find_last_of(": ") + 1)); }

}  // namespace

DType describe_struct(std::string_view name, std::size_t size, std::size_t alignment,
                      std::vector<StructMember> members) {
  std::size_t end = 0;
  std::string misplaced;
  for (const StructMember& member : members) {
    const std::size_t offset = round_up(end, member.dtype.alignment());
    if (offset != member.offset && misplaced.empty()) {
      misplaced =
          fmt::format(", with '{}' at byte {} on the host and {} on the device", member.name, member.offset, offset);
    }
    end =
        offset + std::accumulate(member.extents.begin(), member.extents.end(), member.dtype.size(), std::multiplies());
    alignment = std::max(alignment, member.dtype.alignment());
  }
  if (const std::size_t device_size = round_up(end, alignment); device_size != size || !misplaced.empty()) {
    refuse("struct {} has {} bytes on the host and {} on the device{}: list every member in order, and do not pack it",
           name, size, device_size, misplaced);
  }
  return DType(TypeInfo{Kind::structure, unqualified(name), size, alignment, 1, std::move(members)});
}

bool register_struct(std::string_view name, Describe describe) {
  const std::scoped_lock lock(registry().mutex);
  registry().by_name[unqualified(name)].push_back(describe);
  return true;
}

std::vector<DType> registered_structs(std::string_view name) {
  std::vector<Describe> describers;
  {
    const std::scoped_lock lock(registry().mutex);
    if (const auto found = registry().by_name.find(name); found != registry().by_name.end()) describers = found->second;
  }
  std::vector<DType> structs;
  for (const Describe describe : describers) {
    if (std::ranges::find(structs, describe()) == structs.end()) structs.push_back(describe());
  }
  return structs;
}

}  // namespace clsplice::detail
