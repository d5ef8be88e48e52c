// CLSPLICE_RECORD: adds each spec that a process uses to a manifest.
#include <fcntl.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>

#include "core/check.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"
#include "manifest/reading.hpp"
#include "manifest/writing.hpp"

namespace clsplice::detail {
namespace {

/// A wrong entry is for whoever warms to mend, and is no reason to stop recording.
bool lists_entry(std::string_view manifest, const std::string& file, const SpecKind& kind, const std::string& entry) {
  const std::vector<DType> none;
  const StructScope as_in_another_process(none, /*hides_registered=*/true);
  return std::ranges::any_of(read_manifest(manifest, file, [](const ArgumentError&) {}), [&](const ListedSpec& listed) {
    const StructScope scope(listed.structs);
    try {
      return listed.kind == &kind && entry_text(kind, listed.spec) == entry;
    } catch (const Error&) {
      return false;
    }
  });
}

std::string with_entry(std::string manifest, const std::filesystem::path& path, const SpecKind& kind,
                       const std::string& entry) {
  if (manifest.empty()) manifest = fmt::format("version = {}\n", manifest_version);
  manifest += (manifest.ends_with('\n') ? "\n" : "\n\n") + entry;
  const std::string grown = "with the new entry, " + path.string();
  // An entry with structs of its own does not see the file's, which might give one of its names another meaning.
  if (!lists_entry(manifest, grown, kind, entry)) manifest += "structs = {}\n";
  if (!lists_entry(manifest, grown, kind, entry)) refuse("the new entry would not read back the same:\n{}", entry);
  return manifest;
}

void add_entry(const std::filesystem::path& path, const SpecKind& kind, const std::string& entry) {
  if (!std::filesystem::exists(path) && create_file(path, with_entry({}, path, kind, entry))) return;
  for (;;) {
    const File file(path, O_RDWR | O_CREAT, 0666);
    file.lock();
    const struct stat locked = file.status();
    if (!S_ISREG(locked.st_mode)) refuse("it is not a regular file");
    if (locked.st_ino != File(path, O_RDONLY).status().st_ino) continue;  // It was replaced while we waited.

    const std::string manifest = file.read(largest_manifest + 1);
    if (lists_entry(manifest, path.string(), kind, entry)) return;
    return replace_file(std::filesystem::canonical(path), with_entry(manifest, path, kind, entry),
                        locked.st_mode & 0777, &locked);
  }
}

}  // namespace

void record_spec(ContextState& state, std::string_view kind_name, std::any spec) {
  const auto kind = std::ranges::find(spec_kinds(), kind_name, &SpecKind::name);
  if (kind == spec_kinds().end()) throw std::logic_error(fmt::format("manifests have no kind '{}'", kind_name));
  const std::filesystem::path path = state.settings.record_path();
  if (path.empty()) return;
  const std::string entry = entry_text(*kind, std::move(spec));
  const std::scoped_lock lock(state.recording);
  if (state.recorded.contains(path.string() + entry)) return;
  try {
    read_manifest(entry, fmt::format("this {} cannot be written in TOML; at line", kind_name),
                  [](const ArgumentError&) {});
    add_entry(path, *kind, entry);
  } catch (const std::system_error& error) {
    refuse("cannot record into {}: {}", path.string(), error.code().message());
  } catch (const ArgumentError& error) {
    refuse("cannot record into {}: {}", path.string(), error.what());
  }
  state.recorded.insert(path.string() + entry);
}

}  // namespace clsplice::detail
