// clsplice's side of compare.py. Prints the device's name, then answers each line of standard input with one of its
// own. A request is a case of cases.toml in JSON, with `args` in place of `data`; the answer has `results`, the bytes
// of each in hexadecimal, or `error`.
#include <clsplice/clsplice.hpp>
#include <complex>
#include <cstddef>
#include <cstring>
#include <exception>
#include <functional>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

struct Extent {
  cl_int low;
  cl_int high;
  cl_long total;
};
CLSPLICE_STRUCT(Extent, low, high, total);

namespace {

using namespace clsplice;
using Json = nlohmann::json;
using Strings = std::vector<std::string>;
using StringMap = std::map<std::string, std::string>;
using Arrays = std::vector<Array>;

void check(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("a transfer failed with " + std::to_string(status));
}

std::vector<std::byte> from_hex(const std::string& hex) {
  const auto digit = [&](std::size_t at) { return hex[at] <= '9' ? hex[at] - '0' : hex[at] - 'a' + 10; };
  std::vector<std::byte> bytes(hex.size() / 2);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = static_cast<std::byte>(16 * digit(2 * at) + digit(2 * at + 1));
  }
  return bytes;
}

// The types are known only at run time, so both transfers go through the array's buffer.

Array upload(const DType& dtype, const std::vector<std::byte>& bytes) {
  Array array = empty(default_queue(), dtype, bytes.size() / dtype.size());
  if (bytes.empty()) return array;
  const std::vector<cl::Event> earlier = array.dependencies(Access::write);
  check(array.queue().enqueueWriteBuffer(array.buffer(), CL_TRUE, array.offset() * dtype.size(), bytes.size(),
                                         bytes.data(), &earlier));
  return array;
}

std::string download_as_hex(const Array& array) {
  if (array.size() == 0) return {};
  std::vector<unsigned char> bytes(array.size_bytes());
  const std::vector<cl::Event> earlier = array.dependencies(Access::read);
  check(array.queue().enqueueReadBuffer(array.buffer(), CL_TRUE, array.offset() * array.dtype().size(), bytes.size(),
                                        bytes.data(), &earlier));
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : bytes) hex.append(1, digits[byte / 16]).append(1, digits[byte % 16]);
  return hex;
}

template <class T, class... Others>
ExtraArgument scalar_among(const Snippet& name, const DType& dtype, const std::vector<std::byte>& bytes) {
  if (dtype == dtype_of<T>()) {
    T value{};
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof(value));
    return {name, value};
  }
  if constexpr (sizeof...(Others) > 0) return scalar_among<Others...>(name, dtype, bytes);
  throw std::runtime_error("add " + dtype.name() + " to the scalars of differential.cpp");
}

/// The arguments of one call, on the device.
struct Inputs {
  explicit Inputs(const Json& args) {
    for (const Json& arg : args) {
      const DType dtype = arg.at("dtype").get<std::string>();
      const std::vector<std::byte> bytes = from_hex(arg.at("hex"));
      const auto shape = arg.at("shape").get<std::vector<std::size_t>>();
      if (shape.empty()) {
        add(scalar_among<cl_uchar, cl_short, cl_int, cl_uint, cl_long, cl_ulong, float, double, std::complex<float>,
                         cl_int2, cl_float4, Extent>({}, dtype, bytes));
      } else {
        buffers.push_back(upload(dtype, bytes).reshape(shape));
        add({{}, buffers.back().slice(arg.at("skipped").get<std::size_t>(), shape.front())});
      }
    }
  }

  void add(const ExtraArgument& argument) {
    typed.push_back(argument);
    values.push_back(argument.value);
  }
  const Array& array(std::size_t index) const { return std::get<Array>(values.at(index).value()); }

  std::vector<ExtraArgument> typed;
  std::vector<Argument> values;
  Arrays buffers;  ///< Whole, where the call gets a view.
};

std::string text(const Json& job, const char* field, const char* otherwise = "") { return job.value(field, otherwise); }

template <class Spec>
Spec with_common_fields(const Json& job, Spec spec) {
  spec.preamble = text(job, "preamble");
  spec.options = job.value("options", Strings{});
  for (const auto& [alias, type] : job.value("type_aliases", StringMap{})) spec.type_aliases[alias] = type;
  return spec;
}

std::optional<Range> range_of(const Json& job) {
  if (!job.contains("range")) return {};
  const auto range = job.at("range").get<std::vector<cl_long>>();
  return Range(range.at(0), range.at(1), range.at(2));
}

std::optional<Size> size_of(const Json& job, const char* field) {
  if (!job.contains(field)) return {};
  return job.at(field).get<std::size_t>();
}

Arrays run_elementwise(const cl::Context& context, const Json& job, const Inputs& inputs) {
  const ElementwiseSpec spec{.arguments = text(job, "arguments"), .operation = text(job, "operation")};
  ElementwiseKernel(context, with_common_fields(job, spec)).enqueue({.range = range_of(job)}, inputs.values);
  return {};
}

Arrays run_reduction(const cl::Context& context, const Json& job, const Inputs& inputs) {
  const ReductionSpec spec{.arguments = text(job, "arguments"),
                           .dtype = text(job, "dtype"),
                           .map_expr = text(job, "map_expr", "in[i]"),
                           .reduce_expr = text(job, "reduce_expr"),
                           .neutral = text(job, "neutral")};
  const ReductionKernel kernel(context, with_common_fields(job, spec));
  return {kernel.enqueue({.range = range_of(job)}, inputs.values).value};
}

template <class Kernel>
Arrays run_scan(const cl::Context& context, const Json& job, const Inputs& inputs) {
  ScanSpec spec{.arguments = text(job, "arguments"),
                .dtype = text(job, "dtype"),
                .input_expr = text(job, "input_expr"),
                .scan_expr = text(job, "scan_expr"),
                .neutral = text(job, "neutral"),
                .output_statement = text(job, "output_statement"),
                .is_segment_start_expr = text(job, "is_segment_start_expr"),
                .index_dtype = text(job, "index_dtype", "int")};
  for (const Json& fetch : job.value("input_fetch_exprs", Json::array())) {
    spec.input_fetch_exprs.push_back({fetch.at(0).get<std::string>(), fetch.at(1).get<std::string>(), fetch.at(2)});
  }
  Kernel(context, with_common_fields(job, spec)).enqueue({.size = size_of(job, "size")}, inputs.values);
  return {};
}

template <class Kernel>
Arrays run_array_scan(const cl::Context& context, const Json& job, const Inputs& inputs) {
  const ArrayScanSpec spec{
      .dtype = text(job, "dtype"), .scan_expr = text(job, "scan_expr"), .neutral = text(job, "neutral")};
  Kernel(context, with_common_fields(job, spec))(inputs.array(0), inputs.array(inputs.values.size() - 1));
  return {};
}

SelectCall select_call(const Json& job, const Inputs& inputs) {
  SelectCall call{.preamble = text(job, "preamble")};
  for (const std::string& name : job.value("extra_args", Strings{})) {
    call.extra_args.push_back(inputs.typed.at(call.extra_args.size() + 1));
    call.extra_args.back().name = name;
  }
  return call;
}

Arrays kept(const Selected& selected) { return {selected.out.slice(0, selected.count.item<cl_int>())}; }

template <Selected (*select)(const Array&, const Snippet&, const SelectCall&)>
Arrays run_selection(const cl::Context& /*context*/, const Json& job, const Inputs& inputs) {
  return kept(select(inputs.array(0), text(job, "predicate"), select_call(job, inputs)));
}

Arrays run_unique(const cl::Context& /*context*/, const Json& job, const Inputs& inputs) {
  if (!job.contains("is_equal_expr")) return kept(unique(inputs.array(0)));
  return kept(unique(inputs.array(0), text(job, "is_equal_expr"), select_call(job, inputs)));
}

Arrays run_partition(const cl::Context& /*context*/, const Json& job, const Inputs& inputs) {
  const Partitioned parts = partition(inputs.array(0), text(job, "predicate"), select_call(job, inputs));
  const auto count = static_cast<std::size_t>(parts.count.item<cl_int>());
  return {parts.out_true.slice(0, count), parts.out_false.slice(0, inputs.array(0).size() - count)};
}

Arrays run_radix_sort(const cl::Context& context, const Json& job, const Inputs& inputs) {
  const RadixSortSpec spec{.arguments = text(job, "arguments"),
                           .key_expr = text(job, "key_expr"),
                           .sort_arg_names = job.at("sort_arg_names").get<Strings>(),
                           .key_dtype = text(job, "key_dtype"),
                           .bits_at_a_time = job.value("bits_at_a_time", 0)};
  const RadixSort sorter(context, with_common_fields(job, spec));
  return sorter.enqueue({.key_bits = size_of(job, "key_bits")}, inputs.values).sorted;
}

Arrays run_key_value_sort(const cl::Context& context, const Json& job, const Inputs& inputs) {
  const Grouped grouped = KeyValueSorter(context)(inputs.array(0), inputs.array(1), job.at("nkeys").get<std::size_t>(),
                                                  {.starts_dtype = text(job, "starts_dtype")});
  return {grouped.starts, grouped.lists};
}

Arrays run_bitonic_sort(const cl::Context& context, const Json& job, const Inputs& inputs) {
  const BitonicSort sorter(context);
  sorter(inputs.array(0), {.idx = inputs.values.size() > 1 ? inputs.array(1) : Array{}, .axis = job.value("axis", 0)});
  return {};
}

Arrays run_lists(const cl::Context& context, const Json& job, const Inputs& inputs) {
  const Strings compacted = job.value("eliminate_empty_output_lists", Strings{});
  ListBuilderSpec spec{.arguments = text(job, "arguments"),
                       .generate = text(job, "generate"),
                       .count_sharing = job.value("count_sharing", StringMap{}),
                       .eliminate_empty_output_lists = compacted,
                       .complex_kernel = job.value("complex_kernel", false)};
  for (const Json& list : job.at("lists")) {
    spec.lists.push_back({list.at(0).get<std::string>(), list.at(1).get<std::string>()});
  }
  const ListOfListsBuilder builder(context, with_common_fields(job, spec));
  const BuiltLists built =
      builder.enqueue({.omit_lists = job.value("omit_lists", Strings{})}, inputs.array(0).size(), inputs.values);
  Arrays results;
  for (const auto& [name, list] : built.lists) {
    results.insert(results.end(), {list.starts, list.lists.slice(0, list.count)});
  }
  for (const std::string& name : compacted) {
    results.insert(results.end(), {built.nonempty_indices(name), built.compressed_indices(name)});
  }
  return results;
}

/// What the algorithm returns, then every array that it was given.
Json answer(const cl::Context& context, const Json& job) {
  static const std::map<std::string, std::function<Arrays(const cl::Context&, const Json&, const Inputs&)>> runners{
      {"ElementwiseKernel", run_elementwise},
      {"ReductionKernel", run_reduction},
      {"GenericScanKernel", run_scan<GenericScanKernel>},
      {"GenericDebugScanKernel", run_scan<GenericDebugScanKernel>},
      {"InclusiveScanKernel", run_array_scan<InclusiveScanKernel>},
      {"ExclusiveScanKernel", run_array_scan<ExclusiveScanKernel>},
      {"copy_if", run_selection<copy_if>},
      {"remove_if", run_selection<remove_if>},
      {"partition", run_partition},
      {"unique", run_unique},
      {"RadixSort", run_radix_sort},
      {"KeyValueSorter", run_key_value_sort},
      {"BitonicSort", run_bitonic_sort},
      {"ListOfListsBuilder", run_lists}};
  const Inputs inputs(job.at("args"));
  try {
    Strings results;
    for (const Array& array : runners.at(text(job, "kind"))(context, job, inputs)) {
      results.push_back(download_as_hex(array));
    }
    for (const Array& array : inputs.buffers) results.push_back(download_as_hex(array));
    return {{"results", results}};
  } catch (const ArgumentError& error) {
    return {{"error", error.what()}};
  } catch (const BuildError& error) {
    return {{"error", error.what()}};
  }
}

}  // namespace

int main() try {
  const cl::Context context = context_of(default_queue());
  const Runtime runtime(context);  // Keeps the programs from one request to the next.
  std::cout << name_of(device_of(default_queue())) << std::endl;
  for (std::string line; std::getline(std::cin, line);) std::cout << answer(context, Json::parse(line)) << std::endl;
} catch (const std::exception& error) {
  std::cerr << "clsplice-differential: " << error.what() << '\n';
  return 1;
}
