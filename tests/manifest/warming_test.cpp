#include <set>

#include "cache_support.hpp"
#include "core/types.hpp"
#include "manifest/kinds.hpp"

namespace clsplice::test {
namespace {

void use_kinds_by_segments(const Process& process) {
  const Array x = arange<int>(process.queue, 5);
  const Segments halves = Segments::from_sizes(to_device(process.queue, Ints{2, 3}));
  halves.total();
  const ScanSpec running{.arguments = "int* x",
                         .dtype = "int",
                         .input_expr = "x[i]",
                         .scan_expr = "a + b",
                         .neutral = "0",
                         .output_statement = "x[i] = item"};
  // Along an axis, since those kernels build quickest.
  const Array square = x.first(4).reshape({2, 2});
  ElementwiseKernel(process.context, {.arguments = "int* out", .operation = "out[i] = segment"})({.segments = halves},
                                                                                                 x);
  ReductionKernel(process.context, {.dtype = "int", .reduce_expr = "a + b", .neutral = "0"})({.axis = 0}, square);
  GenericScanKernel(process.context, running)({.axis = 0}, square);
  GenericDebugScanKernel(process.context, running)({.axis = 0}, square);
  sum(x, {.segments = halves});
  cumsum(x, {.segments = halves});
  dot(square, square, {.axis = 0});
  const Array floats = zeros<float>(process.queue, 4).reshape({2, 2});
  for (const std::optional<int> axis : {std::optional<int>(), std::optional(0)}) {
    sum(floats, {.axis = axis, .exact = true});
    dot(floats, floats, {.axis = axis, .exact = true});
  }
  for (const auto reduce : {minimum, maximum}) reduce(square, {.axis = 0});
  for (const auto find : {argmin, argmax}) {
    find(x, {});
    find(square, {.axis = 0});
  }
  sort(x, {.segments = halves});
  argsort(x, {.segments = halves});
  RadixSort(process.context, {.arguments = "int* x", .key_expr = "x[i]", .sort_arg_names = {"x"}, .name = "sort"})(
      {.segments = halves}, x);
  lexsort({x, x});
  lexsort({x, x}, {.segments = halves});
  top_k(square, 1, {.axis = 0});
  find_runs(x);
  reduce_by_key(x, x, "a + b", "0");
  bincount(x, 3);
  histogram(x, 2, 0, 5);
  HistogramKernel(process.context, {.arguments = "const int* x", .bin_expr = "x[i] / 2"})({.bins = 3}, x);
}

void use_kinds_by_order(const Process& process) {
  const Array x = arange<int>(process.queue, 5);
  const Array hits = zeros<Hit>(process.queue, 5);
  merge(x, x, {.a_values = hits, .b_values = hits});
  lower_bound(x, x);
  upper_bound(x, x, {.less_expr = "a < b + shift", .extra_args = {{"shift", 0}}});
  for (const auto operation : {set_intersection, set_union, set_difference, set_symmetric_difference})
    operation(x, x, {});
  inner_join(x, x, {.capacity = 9});
  MergeSort(process.context, {.dtype = "int", .less_expr = "a > b"})(
      {.values = hits, .segments = Segments::uniform(2, 2)}, x);
  put(hits, x, take(hits, x));
}

/// Uses every kind once. Other tests have the same specs where they can, so that the driver has them cached.
/// Their kinds are those of the snippets that they make.
void use_expressions(const Process& process) {
  const Array x = arange<int>(process.queue, 4);
  const Expr grid = x.reshape({4, 1}) * x;
  argmin(evaluate(grid) - 1);
  sum(grid, {.axis = 1});
  histogram(cast(x, "half"), 2, 0, 4);
  sum(cast(x, "half"));
  copy_if(x, x > 1);
  compress({x}, x > 1);
}

void use_every_kind(const Process& process) {
  const cl::Context& context = process.context;
  const Array x = arange<int>(process.queue, 5);
  const Array hits = zeros<Hit>(process.queue, 5);
  ElementwiseKernel(context, {.arguments = "const Hit* hit, Id* out",
                              .operation = "out[i] = hit[i].id",
                              .preamble = "typedef int Id;"})(hits, x);
  ReductionKernel(context, {.dtype = "int", .reduce_expr = "a + b", .neutral = "0"})(x);
  InclusiveScanKernel(context, {.dtype = "int", .scan_expr = "a + b", .neutral = "0"})(x.slice(0, 4), x.slice(1, 5));
  const GenericDebugScanKernel debug(context, {.arguments = "int* x",
                                               .dtype = "int",
                                               .input_expr = "x[i]",
                                               .scan_expr = "a + b",
                                               .neutral = "0",
                                               .output_statement = "x[i] = item"});
  sum(x, {.dtype = "long"});
  dot(x, x.first(x.first(1)).copy());
  minimum(x);
  maximum(x);
  cumsum(x);
  copy_if(x, "ary[i]>2");
  remove_if(x, "ary[i] % 2 * 0.5f");
  partition(x, "ary[i] < limit", {.extra_args = {{"limit", 1}}});
  unique(x);
  RadixSort(context,
            {.arguments = "int* x, Hit* hit", .key_expr = "-x[i]", .sort_arg_names = {"x", "hit"}, .key_dtype = "int"})(
      x, hits);
  sort(x);
  argsort(x);
  KeyValueSorter{context}(x, x, 3);
  BitonicSort{context}(x, {.idx = x.copy()});
  ListOfListsBuilder(context, {.lists = {{"own", "Hit"}}, .generate = "void generate(LIST_ARG_DECL index_type i) {}"})(
      {.queue = process.queue}, 1);
  top_k(x, 2, {.select = Select::smallest});
  BatchedTopK(context, {.key_dtype = "float",
                        .ties = Ties::larger_index,
                        .order = OutputOrder::unsorted,
                        .k = 0,
                        .max_segment_size = 6})(zeros<float>(process.queue, 5),
                                                {.num_segments = 5, .segment_sizes = x});
  Rng rng(1);
  fill(empty<cl_uchar>(process.queue, 4), rng);
  fill_f16_bits(empty<cl_ushort>(process.queue, 4), rng);
  fill_below(empty<cl_ulong>(process.queue, 4), rng, 1ULL << 40);
  fill_normal(empty<cl_float2>(process.queue, 4), rng);
  fill_exponential(empty<float>(process.queue, 4), rng);
  fill_choice(x, rng, ChoiceTable({1, 2}));
  ElementwiseKernel(context, {.arguments = "tandem_rng rng, int* x", .operation = "x[i] = tandem_rand(&rng)"})(rng, x);
  use_kinds_by_segments(process);
  use_kinds_by_order(process);
  use_expressions(process);
  process.queue.finish();
}

constexpr const char* scan_manifest = R"(
    [[kernel]]
    kind = "scan"
    arguments = "const Count* x, Pair step, Count* out"
    dtype = "Count"
    input_expr = """
      x[i] * step.times
    """
    scan_expr = "a + b"
    neutral = 0
    output_statement = "out[i] = item"
    preamble = "typedef int Count;"
    structs = { Pair = "int times, unused;" })";

struct Pair {
  int times, unused;
};
CLSPLICE_STRUCT(Pair, times, unused);

}  // namespace

TEST_SUITE_BEGIN("manifest");

TEST_CASE_FIXTURE(CacheFixture, "a recorded manifest gives every program that was built, and grows by each spec once") {
  const std::string kept = "# Mine.\r\n[[kernel]]\r\nkind = 'DOT'\r\ny_dtype = 'int'\r\nx_dtype = ['int', 'long']";
  folder.write("kernels.toml", kept);
  const Process process;
  process.runtime.set_record_path(manifest_path);
  process.runtime.set_dump_dir(folder.path / "dump");
  use_every_kind(process);
  process.runtime.set_dump_dir({});
  const std::string recorded = contents_of(manifest_path);
  CHECK(recorded.starts_with(kept));
  for (const detail::SpecKind& kind : detail::spec_kinds()) {
    const bool is_recorded_otherwise =
        kind.name == "dot" || kind.name.ends_with("clusive_scan") || kind.name.starts_with("mpi_");
    CHECK_MESSAGE(contains(recorded, "kind = \"" + std::string(kind.name) + '"') != is_recorded_otherwise,
                  std::string(kind.name));
  }
  CHECK(contains(recorded, R"(structs = { Hit = "int id; float2 at;" })"));

  std::set<std::string> listed;
  const std::vector<DType> none;
  std::optional<detail::StructScope> as_in_another_process(std::in_place, none, /*hides_registered=*/true);
  Manifest manifest = Manifest::load(manifest_path);
  manifest.entries.erase(manifest.entries.begin() + 1);  // The dot of long and int, which is an error.
  for (const ManifestEntry& entry : manifest.entries) {
    for (const GeneratedSource& source : entry.sources(process.context)) listed.insert(source.text);
  }
  for (const auto& dumped : std::filesystem::directory_iterator(folder.path / "dump")) {
    const std::string source = contents_of(dumped.path());
    CHECK_MESSAGE((listed.contains(source) || contains(source, "CLS_TRIALS")), dumped.path().string());
  }

  as_in_another_process.reset();
  const Process second;
  second.runtime.set_record_path(manifest_path);
  use_every_kind(second);
  CHECK(contents_of(manifest_path) == recorded);
}

TEST_CASE_FIXTURE(CacheFixture, "a recorded entry depends neither on the file's structs nor on the program's") {
  const std::string before =
      "[structs]\nId = 'long other;'\n[[kernel]]\nkind = 'elementwise'\narguments = 'Hit* x'\noperation = ';'\n";
  folder.write("kernels.toml", before);
  for (int run = 0; run < 2; ++run) {
    const Process process;
    process.runtime.set_record_path(manifest_path);
    const ElementwiseKernel by_typedef(process.context,
                                       {.arguments = "Id* x", .operation = ";", .preamble = "typedef int Id;"});
    const ElementwiseKernel by_struct(process.context, {.arguments = "Hit* x", .operation = ";"});
  }
  CHECK(contents_of(manifest_path).substr(before.size()) == R"(
[[kernel]]
kind = "elementwise"
arguments = "Id* x"
operation = ";"
preamble = "typedef int Id;"
structs = {}

[[kernel]]
kind = "elementwise"
arguments = "Hit* x"
operation = ";"
structs = { Hit = "int id; float2 at;" }
)");
}

TEST_CASE_FIXTURE(CacheFixture, "recording leaves a file as it is if it cannot add to it") {
  const Process process;
  process.runtime.set_record_path(manifest_path);
  for (const std::string text : {"not TOML", "version = 2", "kernel = []"}) {
    folder.write("kernels.toml", text);
    CHECK_REFUSED("cannot record into " + manifest_path.string(), arange<int>(process.queue, 1));
    CHECK(contents_of(manifest_path) == text);
  }
  process.runtime.set_record_path(folder.path / "absent" / "kernels.toml");
  CHECK_REFUSED("No such file", arange<int>(process.queue, 1));
}

TEST_CASE_FIXTURE(CacheFixture, "after warming, no variant of a spec is built from source, at any length") {
  const ScanSpec spec{.arguments = "const Count* x, Pair step, Count* out",
                      .dtype = "Count",
                      .input_expr = "x[i] * step.times",
                      .scan_expr = "a + b",
                      .neutral = "0",
                      .output_statement = "out[i] = item",
                      .preamble = "typedef int Count;"};
  const Manifest manifest = load(scan_manifest);
  const ManifestEntry& entry = manifest.entries.at(0);
  const Process warming(cache);
  CHECK_FALSE(entry.is_warm(warming.context));
  CHECK_FALSE(std::filesystem::exists(cache.directory()));
  const GenericScanKernel merely_built(warming.context, spec);
  CHECK_FALSE(entry.is_warm(warming.context));
  CHECK(entry.warm(warming.context) == 7);  // The probe for `Count`, and three variants under each dispatch.
  CHECK(entry.is_warm(warming.context));
  CHECK(entry.warm(warming.context) == 0);

  const Process process(cache);
  const GenericScanKernel scan(process.context, spec);
  for (const std::size_t n : {1U, 100'000U}) {
    const Array x = to_device(process.queue, Ints(n + 1, 1));
    scan(x.slice(0, n), Pair{1, 0}, x.slice(1, n + 1));
    Ints expected = counting(n + 1);
    expected[0] = 1;
    CHECK_SAME(x, expected);
  }
  const Array ones = to_device(process.queue, Ints{1, 1, 1});
  scan(ones.first(to_device(process.queue, Ints{2})), to_device(process.queue, std::vector{Pair{5, 0}}), ones);
  CHECK_SAME(ones, Ints{5, 10, 1});
  CHECK(process.runtime.statistics().source_builds == 0);
  CHECK(process.runtime.statistics().disk_hits == 4);
}

TEST_CASE_FIXTURE(CacheFixture, "warm goes on past a broken entry, and says what stops it") {
  const Manifest manifest = load(R"([[kernel]]
      kind = "elementwise"
      operation = "\nundeclared"
      [[kernel]]
      kind = "arange"
      dtype = ["int", "uint"])");
  CHECK_FAILS(Error, "kernels.toml:1: elementwise failed:\n  elementwise: operation, line 2",
              warm(Process(cache).context, manifest));
  REQUIRE(cache.entries().size() == 4);

  const Manifest sound{{manifest.entries.at(1), manifest.entries.at(2)}};
  std::uintmax_t all_bytes = 0;  // A counted program may be far larger than its plain twin.
  for (const auto& entry : cache.entries()) all_bytes += entry.bytes;
  const DiskCache small(folder.path / "small", all_bytes * 3 / 4);
  CHECK_FAILS(Error, "evicted by later entries", warm(Process(small).context, sound));
  CHECK_FAILS(Error, "cannot write to", warm(Process(DiskCache(manifest_path / "cache")).context, sound));
  CHECK_REFUSED("the disk cache is off", warm(Process().context, sound));
}

TEST_SUITE_END();

}  // namespace clsplice::test
