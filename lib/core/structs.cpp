// The structs that CLSPLICE_STRUCT describes: their layout, and finding them by name.
#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>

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

thread_local const std::vector<DType>* scoped_structs = nullptr;

std::string unqualified(std::string_view name) { return std::string(name.substr(name.find_last_of(": ") + 1)); }

}  // namespace

StructScope::StructScope(const std::vector<DType>& structs) : outer_(std::exchange(scoped_structs, &structs)) {}

StructScope::~StructScope() { scoped_structs = outer_; }

DType lay_out_struct(std::string name, std::vector<StructMember> members, std::size_t alignment) {
  std::size_t end = 0;
  for (StructMember& member : members) {
    member.offset = round_up(end, member.dtype.alignment());
    end = member.offset +
          std::accumulate(member.extents.begin(), member.extents.end(), member.dtype.size(), std::multiplies());
    alignment = std::max(alignment, member.dtype.alignment());
  }
  return DType(TypeInfo{Kind::structure, std::move(name), round_up(end, alignment), alignment, 1, std::move(members)});
}

DType describe_struct(std::string_view name, std::size_t size, std::size_t alignment,
                      std::vector<StructMember> members) {
  DType dtype = lay_out_struct(unqualified(name), members, alignment);
  const auto [on_host, on_device] = std::ranges::mismatch(members, dtype.members());
  if (dtype.size() == size && on_host == members.end()) return dtype;
  const std::string misplaced = on_host == members.end()
                                    ? ""
                                    : fmt::format(", with '{}' at byte {} on the host and {} on the device",
                                                  on_host->name, on_host->offset, on_device->offset);
  refuse("struct {} has {} bytes on the host and {} on the device{}: list every member in order, and do not pack it",
         name, size, dtype.size(), misplaced);
}

bool register_struct(std::string_view name, Describe describe) {
  const std::scoped_lock lock(registry().mutex);
  registry().by_name[unqualified(name)].push_back(describe);
  return true;
}

std::vector<DType> registered_structs(std::string_view name) {
  if (scoped_structs != nullptr) {
    const auto found = std::ranges::find(*scoped_structs, name, &DType::name);
    if (found != scoped_structs->end()) return {*found};
  }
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
