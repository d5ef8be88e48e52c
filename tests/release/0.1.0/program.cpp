// FROZEN: see ../README.md. A user's program, written against release 0.1.0, that uses every public name but MPI's.
#include <algorithm>
#include <array>
#include <chrono>
#include <clsplice/argument.hpp>
#include <clsplice/array.hpp>
#include <clsplice/call.hpp>
#include <clsplice/clsplice.hpp>
#include <clsplice/device.hpp>
#include <clsplice/disk_cache.hpp>
#include <clsplice/dtype.hpp>
#include <clsplice/elementwise.hpp>
#include <clsplice/error.hpp>
#include <clsplice/fill.hpp>
#include <clsplice/lists.hpp>
#include <clsplice/manifest.hpp>
#include <clsplice/opencl.hpp>
#include <clsplice/profile.hpp>
#include <clsplice/reduction.hpp>
#include <clsplice/rng.hpp>
#include <clsplice/runtime.hpp>
#include <clsplice/scan.hpp>
#include <clsplice/select.hpp>
#include <clsplice/shortcuts.hpp>
#include <clsplice/sort.hpp>
#include <clsplice/spec.hpp>
#include <clsplice/struct.hpp>
#include <clsplice/top_k.hpp>
#include <clsplice/tune.hpp>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstdint>
#include <fstream>
#include <optional>
#include <span>
#include <sstream>
#include <variant>

#include "checks.hpp"

using namespace clsplice;

struct FrozenPair {
  bool flag;
  cl_short parts[2][3];  // NOLINT(modernize-avoid-c-arrays)
};
CLSPLICE_STRUCT(FrozenPair, flag, parts);

namespace frozen {

namespace fs = std::filesystem;

struct Hit {
  int id;
  std::array<float, 2> at;
  friend bool operator==(const Hit&, const Hit&) = default;
};
CLSPLICE_STRUCT(Hit, id, at);

static_assert(Element<int> && Element<cl_float4> && Element<std::complex<float>> && Element<Hit> && Element<Rng>);
static_assert(!Element<std::string> && HostElements<Ints> && HostElements<std::string> && !HostElements<int>);
static_assert(std::derived_from<Error, std::runtime_error> && std::derived_from<ArgumentError, Error> &&
              std::derived_from<BuildError, Error> && std::derived_from<DeviceError, Error>);
static_assert(std::derived_from<ElementwiseKernel, CallForms<ElementwiseKernel, ElementwiseCall>>);
static_assert(std::uniform_random_bit_generator<Rng> && std::same_as<Rng::result_type, std::uint64_t>);
static_assert(Rng::min() == 0 && Rng::max() == UINT64_MAX && sizeof(Rng) == 56);
static_assert(Rng::MAX_URAND == UINT32_MAX && Rng::MAX_URAND64 == UINT64_MAX && Rng::MAX_RAND == INT32_MAX &&
              Rng::MAX_RAND64 == INT64_MAX);

void values() {
  const Size size = 3U;
  EXPECT(std::size_t{size} == 3);
  EXPECT_REFUSED(Size(-1));
  const auto [start, stop, step] = Range{8, 2U, -2};
  EXPECT(start == 8 && stop == 2 && step == -2 && Range(0, 5).start == 0 && Range(0, 5).stop == 5 &&
         Range(0, 5).step == 1);
  EXPECT(Natural<std::uint32_t>(7L).value == 7);
  EXPECT_REFUSED(Natural<std::uint32_t>(-1));

  using Strings = std::vector<std::string>;
  EXPECT(Snippet().empty() && Snippet("a") == Snippet(std::string("a")) && Snippet(std::string_view("a")) == "a");
  EXPECT(Options().empty() && Options("-w") == Options(std::string("-w")) &&
         Options(std::string_view("-w")).size() == 1);
  EXPECT(Options{"-w", "-DX"} == Options(Strings{"-w", "-DX"}));
  EXPECT(Names().empty() && Names{"x", "y"} == Names(Strings{"x", "y"}));
  EXPECT(TypeAliases{{"T", "float"}}.at("T") == dtype_of<float>());
  const cl::Event none;
  EXPECT(WaitList().empty() && WaitList(none).size() == 1 && WaitList{none, none}.size() == 2 &&
         WaitList(std::vector<cl::Event>(3)).size() == 3);

  const Argument::Value whole = Argument(-2).value();
  EXPECT(std::get<std::int64_t>(whole) == -2 && std::get<std::uint64_t>(Argument(2U).value()) == 2);
  EXPECT(std::get<double>(Argument(0.5F).value()) == 0.5);
  EXPECT(std::get<std::complex<double>>(Argument(std::complex<float>(1, 2)).value()) == std::complex<double>(1, 2));
  const Argument::Bytes packed = std::get<Argument::Bytes>(Argument(cl_int2{{1, 2}}).value());
  const auto& [packed_dtype, packed_bytes] = packed;
  EXPECT(packed.dtype == "int2" && packed.bytes.size() == 8 && packed_dtype == "int2" && packed_bytes == packed.bytes);
  EXPECT(std::get<std::int64_t>(Count(4).value) == 4 && std::get<std::int64_t>(Count(size).value) == 3);
  EXPECT(!std::get<Array>(Count().value));

  // The library's names leave the standard ones alone.
  Ints numbers{2, 1};
  sort(numbers.begin(), numbers.end());
  EXPECT(numbers == Ints{1, 2} && sqrt(4.0) == 2 && abs(-2) == 2 && std::to_string(1) == "1");
}

void types() {
  using Kind = DType::Kind;
  EXPECT(DType().kind() == Kind::none && DType("bool").kind() == Kind::boolean && DType("T").kind() == Kind::name_only);
  EXPECT(DType("char").kind() == Kind::signed_integer && DType("half").kind() == Kind::floating);
  EXPECT(DType(std::string("unsigned long")).name() == "ulong" && DType("ulong").kind() == Kind::unsigned_integer);
  EXPECT(DType(std::string_view("cdouble_t")) == dtype_of<std::complex<double>>() &&
         DType("cfloat_t").kind() == Kind::complex);
  const DType& vector = dtype_of<cl_float4>();
  EXPECT(vector.size() == 16 && vector.alignment() == 16 && vector.lanes() == 4 && vector.members().empty());
  const DType& hit = dtype_of<Hit>();
  EXPECT(hit == "Hit" && hit.kind() == Kind::structure && hit.kind() != Kind::opaque);
  EXPECT(hit.members().at(1) == StructMember{.name = "at", .dtype = "float", .offset = 4, .extents = {2}});
  const auto& [name, dtype, offset, extents] = hit.members().at(0);
  EXPECT(name == "id" && dtype == "int" && offset == 0 && extents.empty());
  const std::vector<StructMember>& pair = dtype_of<FrozenPair>().members();
  EXPECT(pair.at(0).name == "flag" && pair.at(0).dtype == "uchar" && pair.at(1).offset == 2);
  EXPECT(pair.at(1).extents == std::vector<std::size_t>{2, 3});
}

void errors() {
  EXPECT(Error("what").what() == std::string("what") && ArgumentError("why").what() == std::string("why"));
  const BuildError build("no", BuildError::Details{.snippet = "s", .line = 2, .text = "t", .log = "l", .source = "c"});
  EXPECT(build.snippet() == "s" && build.line() == 2 && build.text() == "t" && build.log() == "l" &&
         build.source() == "c");
  const DeviceError device("clFinish", CL_OUT_OF_RESOURCES, "in detail");
  EXPECT(device.call() == "clFinish" && device.code() == CL_OUT_OF_RESOURCES &&
         device.code_name() == "CL_OUT_OF_RESOURCES");
  EXPECT(DeviceError("clFlush", CL_INVALID_VALUE).code() == CL_INVALID_VALUE);
}

/// The known answers are in generators.txt. These are the forms of each call, and how they relate.
void generators() {
  Rng rng(42, 7, 8);
  EXPECT(rng.chunk_length() == 8 && rng.position() == 0 && Rng() == Rng(0) && Rng(1).chunk_length() == 32);
  const Rng::Key key = rng.key();
  EXPECT(Rng::from_key(key, 0, 8) == rng && Rng::from_key(key) != rng);
  EXPECT(rng.set_position(128) && !rng.set_position(std::uint64_t{1} << 63) && rng.position() == 128);
  std::stringstream stream;
  Rng read;
  stream << rng;
  stream >> read;
  EXPECT(read == rng && Rng::restore(rng.save()) == rng);
  EXPECT_REFUSED(Rng::restore("no state"));

  const auto copy = [&] { return Rng(rng); };
  EXPECT(copy().urand() == rng.at_urand(0) && copy().bits(32) == rng.at_urand(0) &&
         copy().bit() == (copy().bits(1) == 1));
  EXPECT(copy().urand64() == rng.at_urand64(0) && copy()() == rng.at_urand64(0));
  EXPECT(copy().frand() == rng.at_frand(0) && copy().drand() == rng.at_drand(0) && copy().f16_bits() < 0x3c00);
  EXPECT(copy().rand() >= 0 && copy().rand64() >= 0 && copy().below(10) == copy().urand(10));
  EXPECT(copy().urand(5, 15) == copy().urand(10) + 5 && copy().urand64(5, 15) == copy().urand64(10) + 5);
  EXPECT(copy().rand(-5, 5) == copy().rand(10) - 5 && copy().rand64(-5, 5) == copy().rand64(10) - 5);
  EXPECT(copy().frand(2) == 2 * rng.at_frand(0) && copy().frand(0, 2) == 2 * rng.at_frand(0));
  EXPECT(copy().drand(2) == 2 * rng.at_drand(0) && copy().drand(0, 2) == 2 * rng.at_drand(0));
  EXPECT(copy().normal() == copy().normal2()[0] && copy().normal(0, 2) == 2 * copy().normal());
  EXPECT(copy().normalf() == copy().normalf2()[0] && copy().exponential() > 0 && copy().exponentialf() > 0);
  EXPECT(rng.split(1) != rng.split(2) && rng.sub(1) != rng.split(1));
  std::vector<Rng> children(2);
  copy().fork(children.data(), 2);
  EXPECT(children == copy().fork(2));

  const std::vector<double> weights{0, 1};
  ChoiceTable table{0, 1};
  EXPECT(table.size() == 2 && table.cut(0) == 0 && table.alias(0) == 1 && table.cut(1) == table.capacity());
  table = ChoiceTable(std::span<const double>(weights));
  EXPECT(copy().choice(ChoiceTable(table)) == 1 && copy().choice(ChoiceTable(Ints{1, 0})) == 0);
  EXPECT(&RngRef(rng).rng == &rng);
}

/// The calls of the algorithms, on the default queue. recorded.toml was recorded from these.
struct Algorithms {
  cl::CommandQueue queue = default_queue();
  cl::Context context = context_of(queue);
  cl::Device device = device_of(queue);
  Runtime runtime{context};
  Array x = to_device(queue, Ints{3, 1, 4, 1, 5, 9});
  Array y = to_device(queue, Ints{10, 20, 30, 40, 50, 60});
  Allocator plain = [this](std::size_t bytes) {
    ++allocations;
    return cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
  };
  int allocations = 0;

  Array six_zeros() const { return zeros<int>(queue, 6); }

  void devices() const {
    Runtime::set_default_device(device);
    EXPECT(default_queue()() == queue() && !name_of(device).empty());
    int matches = 0;
    for (const ListedDevice& listed : list_devices()) {
      const auto& [its_device, number] = listed;
      EXPECT(find_device(listed.number)() == listed.device() && find_devices(number).at(0)() == its_device());
      matches += its_device() == device() ? 1 : 0;
    }
    EXPECT(matches == 1);
    EXPECT_REFUSED(find_device("no such device"));
    EXPECT(to_string(Strategy::cpu) == "cpu" && to_string(Strategy::gpu_portable) == "gpu-portable" &&
           to_string(Strategy::gpu_single_pass) == "gpu-single-pass");
  }

  void arrays() {
    EXPECT(!Array() && x && y && x.dtype() == "int" && x.size() == 6 && x.size_bytes() == 24 && x.queue()() == queue());
    const Array grid = x.reshape({2, 3});
    EXPECT(grid.shape() == std::vector<std::size_t>{2, 3} && ints(grid.slice(1, 2)) == Ints{1, 5, 9});
    EXPECT(grid.reshape(x.shape()).slice(2, 3).item<int>() == 4 && std::get<Array>(Argument(x).value()).size() == 6);
    EXPECT_REFUSED(x.to_vector<float>());
    const cl::CommandQueue other(context, device);
    EXPECT(x.with_queue(other).queue()() == other());
    const Array copy = x.copy(Call{.queue = other, .wait_for = {}, .allocator = plain});
    EXPECT(ints(copy) == ints(x.copy()) && allocations > 0);

    EXPECT(empty<float>(queue, 2).dtype() == "float" && empty(queue, "half", 2, plain).size_bytes() == 4);
    EXPECT(ints(zeros<int>(queue, 2, plain)) == Ints{0, 0} && ints(zeros(queue, "int", 1)) == Ints{0});
    EXPECT(ints(arange<int>(queue, 3)) == Ints{0, 1, 2} && ints(arange(queue, "int", 2, plain)) == Ints{0, 1});
    EXPECT(to_device(queue, std::vector<bool>{true, false}, plain).to_vector<std::uint8_t>() ==
           std::vector<std::uint8_t>{1, 0});
    EXPECT(to_device(queue, std::array{Hit{1, {2, 3}}}, plain).item<Hit>() == Hit{1, {2, 3}});

    copy.assign(std::array{1, 2, 3, 4, 5, 6});
    const Array tail = copy.slice(4, 6);
    const std::vector<cl::Event> before = tail.dependencies(Access::write);
    cl::Event filled;
    other.enqueueFillBuffer(tail.buffer(), 9, tail.offset() * sizeof(int), tail.size_bytes(), &before, &filled);
    tail.record(filled, Access::write);
    EXPECT(std::ranges::all_of(copy.dependencies(Access::read), ends) && ints(copy) == Ints{1, 2, 3, 4, 9, 9});
    EXPECT(ints(wrap<int>(queue, copy.buffer(), 2)) == Ints{1, 2} && wrap(queue, "int", copy.buffer()).size() >= 6);
    other.finish();
  }

  void map() const {
    const ElementwiseKernel kernel(
        context, ElementwiseSpec{.arguments = "const T* x, T* y, T s, Hit hit, cfloat_t z",
                                 .operation = "if (x[i] == 9) PYOPENCL_ELWISE_CONTINUE;\n"
                                              "y[i] = twice(s * x[i]) + ONE * hit.id + n + (T)cfloat_mul(z, z).real",
                                 .devices = {device},
                                 .preamble = "T twice(T t) { return 2 * t; }",
                                 .options = "-DONE=1",
                                 .name = "affine",
                                 .type_aliases = {{"T", dtype_of<int>()}}});
    const Hit hit{1, {0, 0}};
    const std::complex<float> z(0, 1);
    const Array out = six_zeros();
    const cl::Event event = kernel(x, out, 5, hit, z);
    EXPECT(ends(event) && ints(out) == Ints{36, 16, 46, 16, 56, 0});
    const ElementwiseCall call{.queue = queue, .wait_for = event, .allocator = plain, .range = Range{1, 3}};
    kernel(call, x, out, 1, hit, z);
    EXPECT(ints(out) == Ints{36, 4, 10, 16, 56, 0});
    const std::vector<Argument> list{x, out, 0, hit, z};
    EXPECT(ends(kernel(list)) && ends(kernel(call, list)) && ends(kernel.enqueue({.range = Range{0, 1}}, list)));
    EXPECT(ints(out) == Ints{1, 2, 2, 6, 6, 0});
    EXPECT_REFUSED(kernel(x, out, 2.5, hit, z));

    const Profile taken = profile([&] { kernel({.queue = profiling_queue(queue)}, list); });
    const auto& [total, steps] = taken;
    const Profile::Step& step = taken.steps.at(0);
    const auto& [name, start, duration] = step;
    EXPECT(name == step.name && start == step.start && duration == step.duration && total == taken.total);
    EXPECT(std::ranges::any_of(steps, [](const Profile::Step& each) { return each.name.starts_with("affine"); }));
    EXPECT(mentions(to_string(taken), name) && start >= Profile::Milliseconds(0) && duration <= total);
  }

  void reduce() const {
    const ReductionKernel kernel(context, ReductionSpec{.arguments = "const T* x, const T* y",
                                                        .dtype = "T",
                                                        .map_expr = "PRODUCT(x[i], y[i])",
                                                        .reduce_expr = "a + b",
                                                        .neutral = "ZERO",
                                                        .devices = {device},
                                                        .preamble = "#define PRODUCT(p, q) ((p) * (q))",
                                                        .options = {"-DZERO=0"},
                                                        .name = "inner",
                                                        .type_aliases = {{"T", "int"}}});
    const auto [value, event] = kernel(x, y);
    EXPECT(value.item<int>() == 1000 && ends(event));
    const Array out = zeros<int>(queue, 1);
    const ReductionCall call{.queue = queue, .wait_for = event, .allocator = plain, .range = Range{0, 2}, .out = out};
    const Reduced part = kernel.enqueue(call, std::vector<Argument>{x, y});
    EXPECT(ends(part.event) && part.value.item<int>() == 50 && out.item<int>() == 50);

    const Array wide = zeros<cl_long>(queue, 1);
    sum(x, ShortcutCall{.queue = queue, .wait_for = event, .allocator = plain, .out = wide, .dtype = "long"});
    EXPECT(wide.item<cl_long>() == 23 && minimum(x).value.item<int>() == 1 && maximum(x).value.item<int>() == 9);
    EXPECT(dot(x, to_device(queue, std::vector<cl_short>(6, 2)), {.dtype = "int"}).value.item<int>() == 46);
    const Scanned scanned = cumsum(x);
    const auto& [sums, summed] = scanned;
    EXPECT(ints(sums) == Ints{3, 4, 8, 9, 14, 23} && ends(summed) && scanned.value && ends(scanned.event));
  }

  void scan() const {
    const ScanSpec spec{
        .arguments = "const T* x, T* items, T* before",
        .dtype = "T",
        .input_expr = "x[i]",
        .scan_expr = "across_seg_boundary ? b : SUM(a, b)",
        .neutral = "ZERO",
        .output_statement = "items[i] = item; before[i] = prev_item + (i == N - 1) * sizeof(index_type)",
        .is_segment_start_expr = "a < earlier",
        .input_fetch_exprs = {InputFetch{.name = "earlier", .array = "x", .offset = -1}},
        .index_dtype = "long",
        .devices = {device},
        .preamble = "#define SUM(p, q) ((p) + (q))",
        .options = "-DZERO=0",
        .name = "rises",
        .type_aliases = {{"T", "int"}}};
    const Array items = six_zeros();
    const Array before = six_zeros();
    const cl::Event event = GenericScanKernel(context, spec)(x, items, before);
    EXPECT(ints(items) == Ints{3, 1, 5, 1, 6, 15} && ints(before) == Ints{0, 0, 1, 0, 1, 14});
    const GenericDebugScanKernel debug(context, spec);
    debug.enqueue(ScanCall{.queue = queue, .wait_for = event, .allocator = plain, .size = 3},
                  std::vector<Argument>{y, items, before});
    EXPECT(ints(items) == Ints{10, 30, 60, 1, 6, 15} && ints(before) == Ints{0, 10, 38, 0, 1, 14});

    const ArrayScanSpec sums{.dtype = "T",
                             .scan_expr = "SUM(a, b)",
                             .neutral = "ZERO",
                             .devices = {device},
                             .preamble = "#define SUM(p, q) ((p) + (q))",
                             .options = "-DZERO=0",
                             .name = "sums",
                             .type_aliases = {{"T", "int"}}};
    const InclusiveScanKernel inclusive(context, sums);
    const ArrayScanKernel& either = inclusive;
    EXPECT(ends(either(x, items, {.queue = queue})) && ints(items) == Ints{3, 4, 8, 9, 14, 23});
    EXPECT(ends(ExclusiveScanKernel(context, sums)(items, {.queue = queue})) &&
           ints(items) == Ints{0, 3, 7, 15, 24, 38});
  }

  void select() const {
    const ExtraArgument limit("limit", 3);
    EXPECT(limit.name == "limit" && limit.dtype == "int" && std::get<std::int64_t>(limit.value.value()) == 3);
    const SelectCall call{.queue = queue,
                          .wait_for = {},
                          .allocator = plain,
                          .extra_args = {limit, {"other", y}},
                          .index_dtype = "long",
                          .preamble = "#define ABOVE(p, q) ((p) > (q))",
                          .options = "-DLAST=60"};
    const auto [out, count, event] = copy_if(x, "ABOVE(ary[i], limit) && other[i] != LAST", call);
    EXPECT(count.item<cl_long>() == 2 && ints(out.slice(0, 2)) == Ints{4, 5} && ends(event));
    const Selected rest = remove_if(x, "ary[i] == 1 || i == N - 1");
    EXPECT(rest.count.item<int>() == 3 && ints(rest.out.slice(0, 3)) == Ints{3, 4, 5} && ends(rest.event));
    const Partitioned parts = partition(x, "ary[i] > 3");
    const auto& [large, small, larges, parted] = parts;
    EXPECT(larges.item<int>() == 3 && ints(large.slice(0, 3)) == Ints{4, 5, 9} &&
           ints(small.slice(0, 3)) == Ints{3, 1, 1});
    EXPECT(ends(parted) && parts.out_true.size() == 6 && parts.out_false.size() == 6 && parts.count &&
           ends(parts.event));
    const Selected changes = unique(x, "a % 2 == b % 2", {.queue = queue});
    EXPECT(changes.count.item<int>() == 3 && ints(changes.out.slice(0, 3)) == Ints{3, 4, 1});
    const std::vector<Hit> hits{{1, {0, 0}}, {1, {0, 0}}, {1, {0, 2}}};
    const Selected distinct = unique(to_device(queue, hits));
    EXPECT(distinct.count.item<int>() == 2 &&
           distinct.out.slice(0, 2).to_vector<Hit>() == std::vector{hits[0], hits[2]});
  }

  void sorts() const {
    const RadixSort kernel(context, RadixSortSpec{.arguments = "const T* x, const T* y",
                                                  .key_expr = "NEXT(x[i])",
                                                  .sort_arg_names = {"y"},
                                                  .key_dtype = "int",
                                                  .descending = true,
                                                  .bits_at_a_time = 4,
                                                  .sequential = true,
                                                  .index_dtype = "uint",
                                                  .devices = {device},
                                                  .preamble = "#define NEXT(p) ((p) + ONE)",
                                                  .options = "-DONE=1",
                                                  .name = "by_next",
                                                  .type_aliases = {{"T", "int"}}});
    const auto [sorted, event] = kernel(x, y);
    EXPECT(sorted.size() == 1 && ints(sorted.at(0)) == Ints{60, 50, 30, 10, 20, 40});
    const RadixSortCall call{.queue = queue, .wait_for = event, .allocator = plain, .key_bits = 1};
    const SortedArrays by_parity = kernel.enqueue(call, std::vector<Argument>{x, y});
    EXPECT(ints(by_parity.sorted.at(0)) == Ints{30, 10, 20, 40, 50, 60} && ends(by_parity.event));

    const auto [ascending, ascended] = sort(x);
    EXPECT(ints(ascending) == Ints{1, 1, 3, 4, 5, 9});
    const SortOrder order = argsort(x, SortCall{.queue = queue,
                                                .wait_for = ascended,
                                                .allocator = plain,
                                                .descending = true,
                                                .key_bits = 3,
                                                .index_dtype = "uint"});
    const auto& [indices, ordered] = order;
    EXPECT(indices.to_vector<cl_uint>() == std::vector<cl_uint>{4, 2, 0, 1, 3, 5} && order.indices &&
           ends(order.event));

    const Grouped groups = KeyValueSorter(context)(
        x, y, 5, KeyValueCall{.queue = queue, .wait_for = ordered, .allocator = plain, .starts_dtype = "long"});
    const auto& [starts, lists, grouped] = groups;
    EXPECT(starts.to_vector<cl_long>() == Longs{0, 0, 2, 2, 3, 4} && ints(lists.slice(0, 4)) == Ints{20, 40, 10, 30});
    EXPECT(groups.starts && groups.lists && ends(groups.event));

    const Array labels = y.copy().reshape({2, 3});
    const Sorted rows = BitonicSort(context)(
        x.copy().reshape({2, 3}),
        BitonicCall{.queue = queue, .wait_for = grouped, .allocator = plain, .idx = labels, .axis = 1});
    EXPECT(ints(rows.sorted) == Ints{1, 3, 4, 1, 5, 9} && ints(labels) == Ints{20, 10, 30, 40, 50, 60} &&
           ends(rows.event));
  }

  void best() const {
    const TopKCall settings{
        .queue = queue, .wait_for = {}, .allocator = plain, .select = Select::largest, .values = y.reshape({2, 3})};
    const auto [keys, indices, values, counts, event] = top_k(x.reshape({2, 3}), 2, settings);
    EXPECT(ints(keys) == Ints{4, 3, 9, 5} && ints(indices) == Ints{2, 0, 2, 1} && ints(values) == Ints{30, 10, 60, 50});
    EXPECT(ints(counts) == Ints{2, 2} && ends(event));

    const BatchedTopK rows(context,
                           {.key_dtype = "int", .ties = Ties::smaller_index, .order = OutputOrder::stable_sorted});
    const BatchedTopKCall strided{.num_segments = 2, .segment_sizes = 2, .k = 1, .segment_stride = 3};
    EXPECT(ints(rows(x, strided).keys) == Ints{3, 5});
    EXPECT(rows.scratch_bytes(x, strided) == rows.scratch_bytes(strided, x) &&
           rows.scratch_bytes(x, strided) ==
               rows.scratch_bytes(strided, std::span<const Argument>(std::vector<Argument>{x})));

    const Array out = six_zeros();
    const Array places = six_zeros();
    const Array payloads = six_zeros();
    const Array found = zeros<int>(queue, 2);
    const TopKeys top = rows.enqueue(BatchedTopKCall{.queue = queue,
                                                     .wait_for = event,
                                                     .allocator = plain,
                                                     .num_segments = to_device(queue, Ints{2}),
                                                     .segment_sizes = to_device(queue, Ints{2, 3}),
                                                     .k = to_device(queue, Ints{1, 2}),
                                                     .max_segment_size = 3,
                                                     .max_k = 2,
                                                     .segment_starts = to_device(queue, Ints{4, 0}),
                                                     .values = y,
                                                     .output_starts = to_device(queue, Ints{5, 1}),
                                                     .segment_stride = std::nullopt,
                                                     .max_num_segments = 2,
                                                     .out_keys = out,
                                                     .out_indices = places,
                                                     .out_values = payloads,
                                                     .out_counts = found},
                                     std::vector<Argument>{x});
    EXPECT(ints(out) == Ints{0, 4, 3, 0, 0, 9} && ints(places) == Ints{0, 2, 0, 0, 0, 1});
    EXPECT(ints(payloads) == Ints{0, 30, 10, 0, 0, 60} && ints(found) == Ints{1, 2});
    EXPECT(ints(top.keys) == ints(out) && ints(top.indices) == ints(places) && ints(top.values) == ints(payloads) &&
           ints(top.counts) == ints(found) && ends(top.event));

    const BatchedTopK computed(context,
                               BatchedTopKSpec{.key_dtype = "int",
                                               .select = Select::smallest,
                                               .arguments = "const T* x",
                                               .key_expr = "SCORE(x[i], segment, j)",
                                               .ties = Ties::larger_index,
                                               .order = OutputOrder::unsorted,
                                               .with_indices = false,
                                               .segment_size = 3,
                                               .k = 1,
                                               .max_segment_size = 3,
                                               .max_k = 1,
                                               .index_dtype = "long",
                                               .devices = {device},
                                               .preamble = "#define SCORE(p, q, r) ((T)((p) + TEN * (q) + (r)))",
                                               .options = "-DTEN=10",
                                               .name = "least",
                                               .type_aliases = {{"T", "int"}}});
    const TopKeys least = computed({.num_segments = 2}, x);
    EXPECT(ints(least.keys) == Ints{2, 11} && !least.indices && !least.values &&
           least.counts.to_vector<cl_long>() == Longs{1, 1});
    EXPECT(Ties::any != Ties::larger_index && OutputOrder::sorted != OutputOrder::unsorted);
  }

  void lists() const {
    const ListOfListsBuilder builder(
        context,
        ListBuilderSpec{.arguments = "const T* x",
                        .lists = {ListDeclaration{.name = "large", .dtype = "int"}, {"place", "int"}, {"all", "int"}},
                        .generate = R"(
void note(LIST_ARG_DECL USER_ARG_DECL index_type i) { APPEND_large(x[i]); APPEND_place((T)i); }
void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
  if (IS_LARGE(x[i])) note(LIST_ARGS USER_ARGS i);
  APPEND_all(x[i]);
})",
                        .count_sharing = {{"place", "large"}},
                        .eliminate_empty_output_lists = {"large"},
                        .complex_kernel = true,
                        .debug = true,
                        .index_dtype = "long",
                        .devices = {device},
                        .preamble = "#define IS_LARGE(p) ((p) > LIMIT)",
                        .options = "-DLIMIT=3",
                        .name = "filed",
                        .type_aliases = {{"T", "int"}}});
    const BuiltLists built = builder(6, x);
    const auto& [by_name, event] = built;
    const auto& [count, starts, entries] = by_name.at("large");
    EXPECT(count == 3 && starts.to_vector<cl_long>() == Longs{0, 1, 2, 3} && ints(entries) == Ints{4, 5, 9});
    const ListMap& map = built.lists;
    const BuiltList& place = map.at("place");
    EXPECT(place.count == 3 && place.starts.size() == 4 && ints(place.lists) == Ints{2, 4, 5} && ends(built.event));
    EXPECT(built.num_nonempty_lists("large") == 3 &&
           built.nonempty_indices("large").to_vector<cl_long>() == Longs{2, 4, 5});
    EXPECT(built.compressed_indices("large").to_vector<cl_long>() == Longs{0, 0, 0, 1, 1, 2, 3});
    EXPECT_REFUSED(map.at("absent"));
    const ListBuilderCall call{.queue = queue, .wait_for = event, .allocator = plain, .omit_lists = {"all"}};
    const std::vector<Argument> list{x};
    EXPECT(map.size() == 3 && !builder(call, 2, x).lists.contains("all") && builder(call, 2, list).lists.size() == 2);
    EXPECT(ints(builder(2, list).lists.at("all").lists) == Ints{3, 1} &&
           builder.enqueue(call, 3, list).lists.at("large").count == 1);
  }

  void fills() const {
    Rng rng(42);
    Rng host = rng;
    const Array words = empty<cl_uint>(queue, 4);
    const cl::Event event = fill(words, rng, {.queue = queue});
    EXPECT(words.to_vector<cl_uint>() == drawn(4, [&] { return host.urand(); }));
    fill_below(words, rng, 16, {.wait_for = event});
    EXPECT(words.to_vector<cl_uint>() == drawn(4, [&] { return host.urand(16); }));
    const ChoiceTable table{1, 2, 3};
    fill_choice(words, rng, table);
    EXPECT(words.to_vector<cl_uint>() == drawn(4, [&] { return host.choice(table); }));
    const Array halves = empty<cl_ushort>(queue, 4);
    fill_f16_bits(halves, rng);
    EXPECT(halves.to_vector<cl_ushort>() == drawn(4, [&] { return host.f16_bits(); }) && rng == host);
    if (divides_exactly(device)) {
      const Array pair = empty<float>(queue, 2);
      const std::array<float, 2> normals = Rng(7).normalf2();
      fill_normal(pair, Rng(7));
      EXPECT(pair.to_vector<float>() == Floats(normals.begin(), normals.end()));
      fill_exponential(pair, rng);
      EXPECT(pair.to_vector<float>() == drawn(2, [&] { return host.exponentialf(); }));
    }

    const ElementwiseKernel draw(
        context,
        {.arguments = "uint* y, tandem_rng rng, const ulong* table",
         .operation =
             "tandem_rng r = tandem_split(&rng, i); y[i] = tandem_choice(&r, table); y[i] += tandem_urand(&r)"});
    draw(words, rng, table.array(queue));
    std::uint64_t task = 0;
    EXPECT(words.to_vector<cl_uint>() == drawn(4, [&] {
             Rng own = rng.split(task++);
             const std::uint32_t chosen = own.choice(table);
             return chosen + own.urand();
           }));
    EXPECT(mentions(tandem_source(), "tandem_urand"));
  }
};

/// A context of its own, which the environment's folders and files do not reach.
struct Settings {
  Scratch scratch;
  cl::Device device = device_of(default_queue());
  cl::Context context{device};
  cl::CommandQueue queue{context, device};
  Runtime runtime{context};
  fs::path manifest = scratch.path / "kernels.toml";

  void runtimes() const {
    const Strategy usual = runtime.strategy(device);
    runtime.set_strategy(Strategy::gpu_portable);
    EXPECT(runtime.strategy() == Strategy::gpu_portable);
    runtime.set_strategy(std::nullopt);
    runtime.set_strategy(usual);

    int lines = 0;
    runtime.set_log(LogSink([&](std::string_view line) { lines += line.empty() ? 0 : 1; }));
    runtime.set_dump_dir(scratch.path / "dump");
    runtime.set_record_path(manifest);
    runtime.set_disk_cache(DiskCache());
    const Array out = empty<int>(queue, 2);
    ElementwiseKernel(context, {.arguments = "int* y", .operation = "y[i] = 41 + i", .name = "numbered"})(out);
    EXPECT(ints(out) == Ints{41, 42});
    EXPECT(lines > 0 && !fs::is_empty(scratch.path / "dump") && fs::exists(manifest) && !runtime.disk_cache());
    runtime.set_log({});
    runtime.set_dump_dir({});
    runtime.set_record_path({});

    const Statistics counts = runtime.statistics();
    const auto [builds, from_disk, from_memory, launches, buffers, bytes, pooled, shared] = counts;
    EXPECT(builds > 0 && from_disk == 0 && launches > 0 && buffers > 0 && bytes >= out.size_bytes() && shared == 0);
    EXPECT(counts.source_builds == builds && counts.disk_hits == from_disk && counts.memory_hits == from_memory &&
           counts.launches == launches && counts.buffers_created == buffers && counts.bytes_created == bytes &&
           counts.pooled_bytes == pooled && counts.shared_hits == shared);
    runtime.set_pool_limit(1 << 24);
    runtime.trim();
    EXPECT(runtime.pool_limit() == 1 << 24 && runtime.statistics().pooled_bytes == 0);

    try {
      const ElementwiseKernel wrong(context, {.operation = "int fine = 1;\nfine += missing"});
      expect(false, "a wrong snippet is refused", __LINE__);
    } catch (const BuildError& error) {
      EXPECT(error.snippet() == "operation" && error.line() == 2 && error.text() == "fine += missing");
    }
  }

  void caches() const {
    EXPECT(DiskCache::parse_size("2 KiB") == 2048 && DiskCache::parse_size("1G") == 1 << 30);
    EXPECT(DiskCache(scratch.path).size_limit() == DiskCache::default_size_limit);
    EXPECT(DiskCache::from_environment().size_limit() > 0);
    const DiskCache cache(scratch.path / "cache", 1 << 28);
    runtime.set_disk_cache(cache);
    EXPECT(runtime.disk_cache() && runtime.disk_cache().directory() == cache.directory() &&
           cache.size_limit() == 1 << 28);

    const auto [entries] = Manifest::load(manifest);
    const ManifestEntry& listed = entries.at(0);
    EXPECT(mentions(listed.label(), "kernels.toml") && mentions(listed.label(), "numbered") &&
           !listed.is_warm(context));
    warm(context, Manifest{.entries = entries});
    EXPECT(listed.is_warm(context) && listed.warm(context) == 0);
    const GeneratedSource source = listed.sources(context).at(0);
    const auto& [program, its_device, text] = source;
    EXPECT(program.starts_with("numbered") && its_device == name_of(device) && mentions(text, "y[i] = 41 + i"));
    EXPECT(source.name == program && source.device == its_device && source.text == text);

    const CacheEntry entry = cache.entries().at(0);
    const auto& [path, bytes, last_used, name, device_name, is_warmed, damage, is_foreign] = entry;
    EXPECT(bytes == fs::file_size(path) && last_used == fs::last_write_time(path) && name.starts_with("numbered"));
    EXPECT(device_name == name_of(device) && is_warmed && damage.empty() && !is_foreign);
    EXPECT(entry.path == path && entry.bytes == bytes && entry.last_used == last_used && entry.name == name &&
           entry.device == device_name && entry.is_warmed && entry.damage.empty() && !entry.is_foreign);
    EXPECT(cache.prune().empty() && !cache.clear().empty() && cache.entries().empty());
    runtime.set_disk_cache({});

    std::ofstream(manifest, std::ios::app) << "[[kernel]]\nkind = \"no such kind\"\n";
    int wrong = 0;
    EXPECT(Manifest::load(manifest, [&](const ArgumentError&) { ++wrong; }).entries.size() == entries.size() &&
           wrong == 1);
    EXPECT_REFUSED(Manifest::load(manifest));
  }

  void tuning() const {
    runtime.set_tuning_dir({});
    const auto [path, is_used, complaint] = runtime.tuning_file();
    EXPECT(path.empty() && !is_used && complaint.empty());
    runtime.set_tuning_dir(scratch.path / "tuning");
    // The budget is over before the first kernel is reached, so that no result depends on the device's speed.
    const TunedKernel tuned =
        tune(queue,
             TuneSettings{.budget = std::chrono::nanoseconds(1),
                          .kernels = {"map"},
                          .element_sizes = {4},
                          .bytes = 1 << 16,
                          .on_progress = [](const TunedKernel& report, double) { EXPECT(report.kernel == "map"); }})
            .at(0);
    const auto& [kernel, element_size, shape, before_ms, after_ms, shapes_tried, rejected, is_finished] = tuned;
    EXPECT(kernel == "map" && element_size == 4 && before_ms == 0 && after_ms == 0 && shapes_tried == 0);
    EXPECT(rejected.empty() && !is_finished);
    EXPECT(tuned.kernel == kernel && tuned.element_size == element_size && tuned.shape == shape &&
           tuned.before_ms == before_ms && tuned.after_ms == after_ms && tuned.shapes_tried == shapes_tried &&
           tuned.rejected == rejected && tuned.is_finished == is_finished);
    const TuningFile file = runtime.tuning_file(device);
    EXPECT(file.path.parent_path() == scratch.path / "tuning" && file.complaint.empty());
    EXPECT(!file.is_used || fs::exists(file.path));
  }
};

void use_everything() {
  values();
  types();
  errors();
  generators();

  Algorithms algorithms;
  algorithms.devices();
  algorithms.arrays();
  algorithms.map();
  algorithms.reduce();
  algorithms.scan();
  algorithms.select();
  algorithms.sorts();
  algorithms.best();
  algorithms.lists();
  algorithms.fills();

  const Settings settings;
  settings.runtimes();
  settings.caches();
  settings.tuning();
}

}  // namespace frozen

int main() try {
  frozen::use_everything();
  std::cout << frozen::checks << " checks, " << frozen::failures << " failed\n";
  return frozen::failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "FAILED: " << error.what() << '\n';
  return 1;
}
