#include "tuning/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <system_error>

#include "core/check.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "manifest/toml.hpp"
#include "tuning/knobs.hpp"

namespace clsplice::detail {
namespace {

/// "nvidia-h200.gpu-single-pass.toml".
std::string tuning_file_name(const Target& target) {
  std::string name;
  for (const char letter : lower_case(target.device.name).substr(0, 160)) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      name += letter;
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return fmt::format("{}.{}.toml", name.empty() ? "device" : name, to_string(target.strategy));
}

class TuningReader {
 public:
  TuningReader(const std::string& file, const Target& target) : file_(file), target_{target.device, target.strategy} {}

  Tuning read(const toml::table& root) const {
    const std::optional<std::int64_t> version = root["version"].value_exact<std::int64_t>();
    if (!version) refuse("{}: it has no version, so it is no tuning file", file_);
    if (version != tuning_version)
      refuse("{}: it has version {}, and this release reads {}", file_, *version, tuning_version);
    require_match(root, "device", target_.device.name);
    require_match(root, "strategy", to_string(target_.strategy));
    Tuning tuning;
    for (const auto& [name, rows] : root) {
      if (name == "version" || name == "device" || name == "strategy") continue;
      if (const std::string objection = objection_to_kernel(name.str()); !objection.empty()) reject(rows, objection);
      for (const auto& [size, values] : table_of(rows)) {
        const TunedRow row = row_of(name.str(), size.str(), values);
        tuning.policies[row.key()] = policy_of(row, values);
      }
    }
    return tuning;
  }

 private:
  [[noreturn]] void reject(const toml::node& node, std::string_view complaint) const {
    refuse("{}:{}: {}", file_, node.source().begin.line, complaint);
  }

  const toml::table& table_of(const toml::node& node) const {
    if (!node.is_table()) reject(node, "expected a table");
    return *node.as_table();
  }

  void require_match(const toml::table& root, std::string_view field, std::string_view expected) const {
    const std::optional<std::string> given = root[field].value_exact<std::string>();
    if (!given) refuse("{}: it names no {}", file_, field);
    if (given != expected) refuse("{}: it is for the {} '{}', not '{}'", file_, field, *given, expected);
  }

  TunedRow row_of(std::string_view name, std::string_view size, const toml::node& values) const {
    for (const TunedRow& row : tuned_rows()) {
      if (row.name() == name && std::to_string(row.size) == size && !row.kernel->knobs(target_).empty()) return row;
    }
    reject(values, fmt::format("{} has no policy for elements of '{}' bytes", name, size));
  }

  Policy policy_of(TunedRow row, const toml::node& values) const {
    const Knobs knobs = row.kernel->knobs(target_);
    Policy policy = policy_in_use(target_, row);
    for (const auto& [name, node] : table_of(values)) {
      const auto knob = std::ranges::find(knobs, name.str(), &Knob::name);
      if (knob == knobs.end())
        reject(node, fmt::format("'{}' is not in a policy such as {}", name.str(), to_string(policy, knobs)));
      const auto value = static_cast<std::size_t>(node.value_exact<std::int64_t>().value_or(-1));
      if (std::ranges::count(knob->values, value) == 0)
        reject(node, fmt::format("{} must be one of {}", knob->name, fmt::join(knob->values, ", ")));
      policy.*knob->field = value;
    }
    return policy;
  }

  const std::string& file_;
  Target target_;  // With the built-in policies, which supply what a row leaves out.
};

}  // namespace

Tuning parse_tuning(std::string_view text, const std::string& file, const Target& target) try {
  if (text.size() > largest_tuning_file)
    refuse("{}: a tuning file may have at most {} bytes", file, largest_tuning_file);
  return TuningReader(file, target).read(parse_toml(without_byte_order_mark(text), file));
} catch (const toml::parse_error& error) {
  refuse("{}:{}: {}", file, error.source().begin.line, error.description());
}

FoundTuning load_tuning(const std::filesystem::path& directory, const Target& target) {
  FoundTuning found{{directory / tuning_file_name(target)}};
  const std::string path = found.file.path.string();
  try {
    const File file(path, O_RDONLY | O_NONBLOCK);  // Opening a pipe would wait.
    if (!S_ISREG(file.status().st_mode)) refuse("{}: it is not a regular file", path);
    found.tuning = std::make_shared<const Tuning>(parse_tuning(file.read(largest_tuning_file + 1), path, target));
    found.file.is_used = true;
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory && error.code() != std::errc::not_a_directory)
      found.file.complaint = fmt::format("{}: {}", path, error.code().message());
  } catch (const ArgumentError& error) {
    found.file.complaint = error.what();
  }
  return found;
}

void save_tuning(const std::filesystem::path& path, const Tuning& tuning, const Target& target) try {
  std::ostringstream text;
  text << "# Policies from `clsplice tune`, for each kernel by the bytes of an element. It keeps rows, not "
          "comments.\n"
       << "version = " << tuning_version << '\n'
       << toml::toml_formatter(toml::table{{"device", target.device.name}, {"strategy", to_string(target.strategy)}},
                               toml::format_flags::none)
       << '\n';
  std::string_view section;
  for (const Tunable& kernel : all_algorithms().tunables) {
    for (const auto& [key, policy] : tuning.policies) {
      if (key.first != kernel.table->name) continue;
      if (std::exchange(section, key.first) != key.first) text << "\n[" << section << "]\n";
      text << key.second << " = " << to_string(policy, kernel.knobs(target)) << '\n';
    }
  }
  std::filesystem::create_directories(path.parent_path());
  replace_file(std::filesystem::weakly_canonical(path), text.str(), 0644);
} catch (const std::system_error& error) {
  throw Error(fmt::format("cannot write {}: {}", path.string(), error.code().message()));
}

}  // namespace clsplice::detail
