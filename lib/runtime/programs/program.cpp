#include "runtime/programs/program.hpp"

#include <algorithm>

#include "codegen/diagnosis.hpp"
#include "codegen/tandem.hpp"
#include "core/check.hpp"
#include "core/text.hpp"
#include "core/types.hpp"
#include "runtime/context/queue.hpp"
#include "runtime/programs/cache_entry.hpp"

namespace clsplice::detail {
namespace {

struct Compiled {
  cl::Program program{};
  cl_int status = CL_SUCCESS;
  std::string log{};  ///< If it failed.
};

template <class MakeProgram>
Compiled compile(const ProgramRequest& request, MakeProgram make_program) {
  const int attempts = request.device.has(Quirk::fails_racing_builds) ? 5 : 1;
  // Drivers count warnings on the process's own output.
  const std::string options = "-w" + request.code.options.for_driver + tandem_options(request.code, request.device) +
                              std::string(request.recipe.language);
  for (int attempt = 1;; ++attempt) {
    Compiled compiled{cl::Program(make_program())};
    compiled.status = clBuildProgram(compiled.program(), 1, &request.device.id, options.c_str(), nullptr, nullptr);
    // The second is NVIDIA's assembler.
    if (compiled.status != CL_BUILD_PROGRAM_FAILURE && compiled.status != CL_INVALID_BINARY) return compiled;
    compiled.status = CL_BUILD_PROGRAM_FAILURE;
    compiled.log = query_list<std::string>(CLSPLICE_NAMED(clGetProgramBuildInfo), compiled.program(), request.device.id,
                                           cl_uint{CL_PROGRAM_BUILD_LOG});
    if (attempt == attempts || lower_case(compiled.log).find("error") != npos) return compiled;
  }
}

Program with_kernels(const cl::Program& handle, const ProgramRequest& request) {
  Program program{handle};
  for (const EntryPoint& entry : request.recipe.entry_points)
    program.kernels.emplace_back(handle(), kernel_name(request.code, entry), entry.policy.group_size, request.device);
  return program;
}

/// Without indentation and blank lines, which a manifest may have otherwise than the program that it warms.
std::string without_layout(std::string_view source) {
  std::string text;
  bool is_continued = false;  // There, white space may lie within a token.
  for (const std::string_view line : split_lines(source)) {
    const std::string_view kept = is_continued ? line : trimmed(line);
    if (is_continued || !kept.empty()) (text += kept) += '\n';
    is_continued = trimmed(line).ends_with('\\');
  }
  return text;
}

}  // namespace

void ProgramRequest::require_room_for_arguments() const {
  constexpr std::size_t most_of_a_kernels_own = 16 * sizeof(cl_long);
  std::size_t bytes = most_of_a_kernels_own;
  for (const KernelParameter& parameter : kernel_parameters(code, recipe)) {
    const std::size_t size = parameter.size;
    bytes = round_up(bytes, std::min<std::size_t>(size & (0 - size), sizeof(cl_long16))) + size;
  }
  if (bytes > device.max_parameter_bytes) {
    refuse("{}: arguments: with the library's own they take {} bytes, and {} allows {}", code.name, bytes, device.name,
           device.max_parameter_bytes);
  }
  if (std::cmp_greater(std::ranges::count_if(code.parameters, &Parameter::in_constant_memory),
                       device.max_constant_arrays)) {
    refuse("{}: arguments: {} allows {} arrays in constant memory", code.name, device.name, device.max_constant_arrays);
  }
}

Recipe with_entry_code(Recipe recipe, const DeviceFacts& device) {
  recipe.templates.insert(recipe.templates.begin(), "base/entry.cl");
  recipe.define("CLS_IS_COUNTED", recipe.dispatch == Dispatch::counted);
  recipe.define("CLS_RUNS_IF_EMPTY", recipe.runs_if_empty);
  recipe.define("CLS_SUB_GROUP_SIZE", recipe.sub_group_size);
  recipe.define("CLS_CAN_REQUIRE_SUB_GROUP", device.sub_groups.can_require_size);
  recipe.define("CLS_SPLITS_GRIDS", device.max_grid != SIZE_MAX);
  recipe.define("CLS_MISCOPIES_NARROW_STRUCTS", device.has(Quirk::miscopies_narrow_structs));
  recipe.define("CLS_MISPLACES_BARRIERS", device.has(Quirk::misplaces_barriers));
  recipe.define("CLS_NEEDS_EARLY_BARRIER", device.has(Quirk::crashes_on_second_returns));
  recipe.define("CLS_REPEATS_LONE_ITEMS", device.has(Quirk::repeats_lone_work_items));
  recipe.define("CLS_NEEDS_EVEN_LOOPS", device.has(Quirk::miscompiles_uneven_loops));
  recipe.define("CLS_MISCOMPILES_BALLOTS", device.has(Quirk::miscompiles_ballots));
  recipe.define("CLS_STARTS_IN_ORDER", device.has(Quirk::starts_groups_in_order));
  recipe.define("CLS_HAS_NEW_LANGUAGE", !recipe.language.empty());
  recipe.define("CLS_VOLATILE_IS_ATOMIC", device.has(Quirk::has_atomic_volatiles));
  recipe.define("CLS_NVIDIA_GENERATION", device.nvidia_generation);
  if (device.has(Quirk::loses_values_after_loops)) {
    // With a second exit, which is never taken, the compiler must save a loop's variables where a work-item leaves.
    // Each has its own test, or an outer loop's would settle an inner one's.
    recipe.define("CLS_NEVER_BREAK", "if (get_work_dim() == 4 + __COUNTER__) break");
    recipe.define("while(...)", "while (({ CLS_NEVER_BREAK; __VA_ARGS__; }))");
    recipe.define("for(...)", "for (__VA_ARGS__) CLS_NEVER_BREAK; else");
    recipe.define("do", "do CLS_NEVER_BREAK; else");
  }
  recipe.define("CLS_GUARDS_LOOPS", device.has(Quirk::cuts_long_loops));
  if (device.has(Quirk::cuts_long_loops)) recipe.parameters.push_back({"global uint*", "cls_loop_guard"});
  return recipe;
}

std::string Program::binary(const DeviceFacts& device) const {
  // The program has a slot for each device of its context, though it is built for one.
  const auto devices =
      query_list<std::vector<cl_device_id>>(CLSPLICE_NAMED(clGetProgramInfo), handle(), cl_uint{CL_PROGRAM_DEVICES});
  const std::size_t count = devices.size();
  if (count > 1 && device.has(Quirk::needs_all_binaries_built))
    throw Error(fmt::format("the context has several devices, and {}", reason_for(Quirk::needs_all_binaries_built)));
  std::vector<std::size_t> sizes(count);
  std::size_t filled = 0;
  check(clGetProgramInfo(handle(), CL_PROGRAM_BINARY_SIZES, count * sizeof(std::size_t), sizes.data(), &filled),
        "clGetProgramInfo");
  std::vector<std::string> binaries(count);
  std::vector<char*> places;
  for (std::size_t index = 0; index < count; ++index) {
    binaries[index].resize(sizes[index]);
    places.push_back(sizes[index] > 0 ? binaries[index].data() : nullptr);
  }
  check(clGetProgramInfo(handle(), CL_PROGRAM_BINARIES, count * sizeof(char*), places.data(), nullptr),
        "clGetProgramInfo");
  // PoCL lists only the binary that it has built.
  const auto slot = filled == sizeof(std::size_t) ? 0 : std::ranges::find(devices, device.id) - devices.begin();
  std::string& binary = binaries.at(static_cast<std::size_t>(slot));
  if (binary.empty()) throw Error(fmt::format("the driver of {} gives no binary", device.name));
  return std::move(binary);
}

std::string ProgramRequest::key() const {
  const bool lines_matter = code.survey.is_incomplete || code.survey.identifiers.contains("__LINE__");
  return digest(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", cache_format_version, device.name, device.driver,
                            environment("POCL_EXTRA_BUILD_FLAGS"), code.options.for_driver,
                            lines_matter ? source.text() : without_layout(source.text())));
}

Program ProgramRequest::build() const {
  const char* text = source.text().c_str();
  const std::size_t length = source.text().size();
  const auto [program, status, log] = compile(
      *this, [&] { return create(CLSPLICE_NAMED(clCreateProgramWithSource), context, cl_uint{1}, &text, &length); });
  if (status == CL_INVALID_BUILD_OPTIONS) {
    refuse("{}: options: {} does not accept{}", code.name, device.name, code.options.for_driver);
  }
  if (status == CL_BUILD_PROGRAM_FAILURE) throw diagnose(code, source, log, device);
  check(status, "clBuildProgram");
  return with_kernels(program, *this);
}

std::optional<Program> ProgramRequest::build_from(std::string_view binary) const try {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t length = binary.size();
  const Compiled compiled = compile(*this, [&] {
    return create(CLSPLICE_NAMED(clCreateProgramWithBinary), context, cl_uint{1}, &device.id, &length, &bytes, nullptr);
  });
  check(compiled.status, "clBuildProgram");
  return with_kernels(compiled.program, *this);
} catch (const DeviceError&) {
  return std::nullopt;
}

void ProgramRequest::prime(const Program& program) const {
  constexpr std::size_t large_grid = std::size_t{1} << 17;  // PoCL's large grids begin at 2^16.
  const cl::CommandQueue queue = make_queue(context, device.id);
  for (const Kernel& kernel : program.kernels) {
    if (!kernel.fits(device)) continue;
    const auto count = query<cl_uint>(CLSPLICE_NAMED(clGetKernelInfo), kernel.handle(), cl_uint{CL_KERNEL_NUM_ARGS});
    const std::vector<KernelParameter> shared = kernel_parameters(code, recipe);
    const std::vector<std::byte> zeros(std::ranges::max(shared, {}, &KernelParameter::size).size);
    const KernelArgument null = KernelArgument::of(cl_mem{});  // Also a zero of 64 bits.
    cl_uint index = 0;
    while (index + shared.size() < count) kernel.set(index++, null);
    kernel.set(index++, KernelArgument::of(cl_long{-1}));
    for (const KernelParameter& parameter : std::span(shared).subspan(1))
      kernel.set(index++, parameter.type.ends_with('*') ? null : KernelArgument(zeros.data(), parameter.size));
    const std::size_t group_size = kernel.group_size();
    for (const std::size_t work_items : {group_size, round_up(large_grid, group_size)}) {
      check(clEnqueueNDRangeKernel(queue(), kernel.handle(), 1, nullptr, &work_items, &group_size, 0, nullptr, nullptr),
            "clEnqueueNDRangeKernel");
      check(clFinish(queue()), "clFinish");
    }
  }
}

}  // namespace clsplice::detail
