// The structs that CLSPLICE_STRUCT describes: their layout, and finding them by name.
#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <utility>

#include "clsplice/struct.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"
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

std::size_t struct_depth(const DType& dtype) {
  std::size_t depth = 0;
  for (const StructMember& member : dtype.members()) depth = std::max(depth, 1 + struct_depth(member.dtype));
  return depth;
}

std::size_t size_of_member(const StructMember& member) {
  if (member.name.size() > longest_name)
    refuse("the name of the member '{}...' has more than {} bytes", member.name.substr(0, 20), longest_name);
  if (member.extents.size() > most_dimensions)
    refuse("the member '{}' has more than {} dimensions", member.name, most_dimensions);
  std::size_t bytes = member.dtype.size();
  for (const std::size_t extent : member.extents) {
    if (bytes > 0 && extent > largest_struct / bytes)
      refuse("the member '{}' has more than {} bytes", member.name, largest_struct);
    bytes *= extent;
  }
  return bytes;
}

}  // namespace

StructScope::StructScope(const std::vector<DType>& structs, bool hides_registered)
    : structs_(structs),
      outer_(std::exchange(innermost_scope, this)),
      hides_registered_(hides_registered || (outer_ != nullptr && outer_->hides_registered_)) {}

StructScope::~StructScope() { innermost_scope = outer_; }

std::size_t member_total(const DType& dtype) {
  std::size_t total = 0;
  for (const StructMember& member : dtype.members()) total += 1 + member_total(member.dtype);
  return total;
}

DType lay_out_struct(std::string name, std::vector<StructMember> members, std::size_t alignment) {
  if (name.size() > longest_name) refuse("the name '{}...' has more than {} bytes", name.substr(0, 20), longest_name);
  std::size_t end = 0;
  std::size_t total = 0;
  for (StructMember& member : members) {
    total += 1 + member_total(member.dtype);
    if (total > most_members) refuse("{} has more than {} members, with those of its structs", name, most_members);
    if (struct_depth(member.dtype) >= deepest_structs)
      refuse("{} holds structs more than {} deep", name, deepest_structs);
    member.offset = round_up(end, member.dtype.alignment());
    end = member.offset + size_of_member(member);
    alignment = std::max(alignment, member.dtype.alignment());
  }
  const std::size_t size = round_up(end, alignment);
  if (size > largest_struct) refuse("{} has more than {} bytes", name, largest_struct);
  return DType(TypeInfo{Kind::structure, std::move(name), size, alignment, 1, std::move(members)});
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
