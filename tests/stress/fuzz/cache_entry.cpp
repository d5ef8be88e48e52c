// An entry is either loaded or said to be damaged; what is loaded survives being stored, and a changed byte is noticed.
// The input: the first line, then the body. The checksum between them is computed here.
#include "runtime/programs/cache_entry.hpp"

#include <fstream>

#include "core/text.hpp"
#include "harness.hpp"

namespace clsplice::detail {

void fuzz(std::string_view input) {
  const DiskCache cache("cache");
  std::filesystem::create_directory(cache.directory());
  const std::string key = digest("key");
  const auto load = [&](std::string_view contents) {
    CacheEntry entry{.path = cache.directory() / (key + ".clsplice")};
    std::filesystem::remove(entry.path);  // Some file systems flush a file that is overwritten.
    std::ofstream(entry.path, std::ios::binary) << contents;
    std::string damage;
    std::optional<StoredProgram> program = load_entry(cache, key, &damage);
    inspect_entry(entry);
    EXPECT(program.has_value() == damage.empty() && entry.damage == damage);
    return program;
  };
  load(input);

  const std::string_view first_line = input.substr(0, input.find('\n') + 1);
  const std::string body(input.substr(first_line.size()));
  std::string contents = std::string(first_line) + digest(key + digest(body)) + '\n' + body;
  const std::optional<StoredProgram> program = load(contents);
  if (!program) return;
  EXPECT(body.ends_with(program->binary));

  store_entry(cache, key, *program);
  const std::optional<StoredProgram> again = load_entry(cache, key);
  EXPECT(again && again->name == program->name && again->device == program->device &&
         again->is_warmed == program->is_warmed && again->binary == program->binary);

  contents[std::hash<std::string>()(body) % contents.size()] ^= 1;
  EXPECT(!load(contents));
}

}  // namespace clsplice::detail
