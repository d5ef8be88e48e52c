#include <sys/resource.h>

#include <csignal>

#include <fcntl.h>

#include <list>

#include "cache_support.hpp"
#include "core/files.hpp"
#include "runtime/programs/cache_entry.hpp"
#include "runtime/programs/program.hpp"

namespace clsplice::test {

namespace fs = std::filesystem;

namespace {

struct DiskCacheFixture : CacheFixture {
  /// What a new process does: builds or loads a kernel, and runs it.
  Statistics start(int expected = 7, const char* options = "", const char* preamble = "#define VALUE 7") const {
    const Process process(cache);
    const ElementwiseKernel fill(
        process.context,
        {.arguments = "int* x", .operation = "x[i] = VALUE", .preamble = preamble, .options = options});
    const Array x = zeros<int>(process.queue, 2);
    fill(x);
    CHECK_SAME(x, Ints{expected, expected});
    return process.runtime.statistics();
  }

  /// An entry of 1000 bytes that no driver will see, last used that many hours ago.
  fs::path plant(char digit, int hours) const {
    const std::string key(32, digit);
    detail::store_entry(cache, key, {"planted", "none", false, std::string(931, 'x')});
    fs::path path = cache.directory() / (key + ".clsplice");
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(hours));
    return path;
  }

  std::string planted() const {
    std::string digits;
    for (const CacheEntry& entry : cache.entries()) digits += entry.path.filename().string().front();
    return digits;
  }
};

}  // namespace

TEST_SUITE_BEGIN("disk-cache");

TEST_CASE_FIXTURE(DiskCacheFixture, "a second start loads what the first built, unless a header or an option differs") {
  const std::string include = "-I" + folder.path.string();
  const auto with_header = [&](int value, const std::string& more = "") {
    folder.write("value.h", "#define VALUE " + std::to_string(value));
    return start(value, (include + more).c_str(), "#include \"value.h\"");
  };
  CHECK(with_header(1).source_builds == 1);
  const Statistics again = with_header(1);
  CHECK(again.source_builds == 0);
  CHECK(again.disk_hits == 1);
  CHECK(with_header(2).source_builds == 1);
  CHECK(with_header(2, " -cl-mad-enable").source_builds == 1);
  CHECK(with_header(1).source_builds == 0);
  CHECK(cache.entries().size() == 3);
}

TEST_CASE_FIXTURE(CacheFixture, "a header counts however it is reached, and a copy of it does not") {
  const auto digest = [&](const char* preamble, const std::vector<fs::path>& more = {}) {
    std::vector<fs::path> folders{folder.path};
    folders.insert(folders.end(), more.begin(), more.end());
    const detail::Survey survey = detail::survey({{"preamble", preamble}}, folders);
    return survey.has_computed_include ? "never cached" : survey.header_digest;
  };
  folder.write("outer.h", "\xef\xbb\xbf#include \"inner.h\"\n#include \"outer.h\"");
  for (const char* preamble :
       {"#include <outer.h>", "#include \"inner.h\";", "#if __has_include(<inner.h>) && 1\n#endif"}) {
    fs::remove(folder.path / "inner.h");
    const std::string absent = digest(preamble);
    folder.write("inner.h", "1");
    const std::string first = digest(preamble);
    CHECK(first != absent);
    folder.write("inner.h", "2");
    CHECK(digest(preamble) != first);
  }
  CHECK(digest("%:include <inner.h>") == "never cached");
  CHECK(digest("#include <.//inner.h>") == "never cached");

  const TemporaryFolder other;
  other.write("inner.h", "2");
  CHECK(digest("#include <inner.h>", {other.path}) == digest("#include <inner.h>"));
  other.write("inner.h", "3");  // The first folder's hides it.
  CHECK(digest("#include <inner.h>", {other.path}) == digest("#include <inner.h>"));
}

TEST_CASE("a key changes with the driver and the code, but not with the code's layout") {
  const auto key = [](const char* text, const char* driver = "1", bool uses_line = false) {
    detail::UserCode code;
    if (uses_line) code.survey.identifiers = {"__LINE__"};
    detail::Source source;
    source.add(text);
    return detail::ProgramRequest{nullptr, code, {}, source, {.driver = driver}}.key();
  };
  CHECK(key("a\nb") == key("\n  a\r\n\n\tb \n"));
  CHECK(key("a\nb") != key("a\nb", "2"));
  CHECK(key("a\nb") != key("a b"));
  CHECK(key("#define a \\\n\nb") != key("#define a \\\nb"));
  CHECK(key("\"a\\\n b\"") != key("\"a\\\nb\""));
  CHECK(key("a", "1", true) != key("\na", "1", true));
}

TEST_CASE_FIXTURE(DiskCacheFixture, "locks that another process holds in the folder keep nobody waiting") {
  start();
  std::list<detail::File> held;
  for (const fs::path& path : {cache.directory(), cache.entries().front().path, cache.directory() / "lock"}) {
    held.emplace_back(path, fs::exists(path) ? O_RDONLY : O_RDONLY | O_CREAT, 0600).lock();
  }
  CHECK(start().disk_hits == 1);
  cache.clear();
  CHECK(start().source_builds == 1);
  CHECK(cache.entries().size() == 1);
}

TEST_CASE_FIXTURE(DiskCacheFixture, "a damaged entry, or one that the driver refuses, is a miss and is replaced") {
  start();
  const fs::path path = cache.entries().at(0).path;
  const std::string whole = contents_of(path);
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& damaged :
       {std::string(), whole.substr(0, whole.size() / 2), flipped, contents_of(plant('a', 0))}) {
    std::ofstream(path, std::ios::binary) << damaged;
    CHECK(std::ranges::count(cache.entries(), "", &CacheEntry::damage) == 1);
    CHECK(start().source_builds == 1);
    CHECK(start().source_builds == 0);
  }
  if (is_on_platform("rusticl")) return;  // It aborts at a binary that is not its own, which no key can lead to.
  detail::store_entry(cache, path.stem(), {"elementwise", "", false, std::string(100, 'x')});
  CHECK(start().source_builds == 1);
  CHECK(start().source_builds == 0);
}

TEST_CASE_FIXTURE(DiskCacheFixture, "an unwritable folder or a full disk fails no call, and leaves nothing behind") {
  folder.write("file", "");
  cache = DiskCache(folder.path / "file" / "cache");
  CHECK(start().source_builds == 1);
  cache = DiskCache(folder.path / "cache", /*size_limit=*/10);
  CHECK(start().source_builds == 1);
  CHECK(cache.entries().empty());

  cache = DiskCache(folder.path / "cache");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit full{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const std::string message = message_of<Error>([&] { plant('a', 0); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK(contains(message, "cannot write to"));
  CHECK(fs::is_empty(cache.directory()));
}

TEST_CASE_FIXTURE(DiskCacheFixture, "the least recently used entries go first, and no file but ours ever does") {
  cache = DiskCache(cache.directory(), 3500);
  plant('a', 3);
  plant('b', 2);
  const fs::path c = plant('c', 1);
  const std::string part = c.filename().string() + ".0123.part";
  const std::vector<std::string> others{"notes.clsplice", std::string(32, 'f'), c.filename().string() + ".bak", part};
  for (const std::string& name : others) folder.write("cache/" + name, std::string(5000, 'x'));
  fs::create_symlink("notes.clsplice", cache.directory() / (std::string(32, 'e') + ".clsplice"));

  detail::mark_used(cache, std::string(32, 'a'));
  plant('d', 4);
  CHECK(planted() == "acd");
  fs::resize_file(c, 50);
  CHECK(DiskCache(cache.directory(), 1500).prune().size() == 2);
  CHECK(planted() == "a");
  CHECK(cache.clear().size() == 1);
  CHECK(std::distance(fs::directory_iterator(cache.directory()), {}) == 5);

  // What a killed writer left goes once it is surely abandoned.
  fs::last_write_time(cache.directory() / part, fs::file_time_type::clock::now() - std::chrono::hours(2));
  cache.prune();
  CHECK_FALSE(fs::exists(cache.directory() / part));
}

TEST_CASE_FIXTURE(DiskCacheFixture, "a folder is private unless its owner has opened it") {
  const auto mode = [](const fs::path& path) { return static_cast<int>(fs::status(path).permissions()); };
  CHECK(mode(plant('a', 0)) == 0600);
  CHECK(mode(cache.directory()) == 0700);
  for (const auto& modes : {std::pair(0755, 0644), std::pair(0770, 0660), std::pair(0777, 0600)}) {
    fs::permissions(cache.directory(), static_cast<fs::perms>(modes.first));
    CHECK(mode(plant('a', 0)) == modes.second);
  }
}

TEST_CASE_FIXTURE(DiskCacheFixture, "an entry of format 1 opens, and one of a later format is left alone") {
  fs::create_directory(cache.directory());
  const std::string key = "0123456789abcdef0123456789abcdef";
  const std::string rest = "\nf1b02b54c13c478d6d80121e40cf03e5\nscan\nA device\nwarmed\nbinary\n";
  folder.write("cache/" + key + ".clsplice", "clsplice cache 1" + rest);
  const detail::StoredProgram stored = detail::load_entry(cache, key).value_or(detail::StoredProgram{});
  CHECK(stored.name + '|' + stored.device + '|' + stored.binary == "scan|A device|binary\n");
  CHECK(stored.is_warmed);

  folder.write("cache/" + key + ".clsplice", "clsplice cache 2" + rest);
  CHECK_FALSE(detail::load_entry(cache, key));
  CHECK(cache.prune().empty());
}

TEST_CASE("a size is read as people write it") {
  CHECK(DiskCache::parse_size("0") == 0);
  CHECK(DiskCache::parse_size("500M") == 500 << 20);
  CHECK(DiskCache::parse_size(" 1.5 GiB") == 3 << 29);
  CHECK(DiskCache::parse_size("2kb") == 2048);
  for (const char* wrong : {"", "M", "-1", "1,5G", "5 apples", "nan", "99999999T"})
    CHECK_REFUSED("is not a size", DiskCache::parse_size(wrong));
}

TEST_SUITE_END();

}  // namespace clsplice::test
