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

thread_local const StructScope* innermost_scope = nullptr;

std::string unqualified(std::string_view name) { return std::string(name.substr(name.find_last_of(": ") + 1)); }

}  // namespace

StructScope::StructScope(const std::vector<DType>& structs, bool hides_registered)
    : structs_(structs),
      outer_(std::exchange(innermost_scope, this)),
      hides_registered_(hides_registered || (outer_ != nullptr && outer_->hides_registered_)) {}

StructScope::~StructScope() { innermost_scope = outer_; }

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

const DType& tandem_rng_type() {
  static const auto& dtype = *new DType(lay_out_struct(  // Outlives users' static objects.
      "tandem_rng",
      {{"position", "ulong"},
       {"cached", "ulong"},
       {"key", "uint", 0, {4}},
       {"block", "uint", 0, {4}},
       {"log_length", "ulong"}},
      1));
  return dtype;
}

std::vector<DType> registered_structs(std::string_view name) {
  if (name == "tandem_rng") return {tandem_rng_type()};
  if (const StructScope* scope = innermost_scope) {
    const auto found = std::ranges::find(scope->structs_, name, &DType::name);
    if (found != scope->structs_.end()) return {*found};
    if (scope->hides_registered_) return {};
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
