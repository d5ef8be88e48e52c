#include "runtime/program_cache.hpp"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <stdexcept>

#include "codegen/diagnosis.hpp"
#include "codegen/digest.hpp"
#include "core/check.hpp"

namespace clsplice::detail {
namespace {

Program build(cl_context context, const UserCode& code, const Recipe& recipe, const Source& source,
              const DeviceFacts& device) {
  const char* text = source.text().c_str();
  const std::size_t length = source.text().size();
  const cl::Program program(create(CLSPLICE_NAMED(clCreateProgramWithSource), context, cl_uint{1}, &text, &length));
  const std::string options = "-w" + code.options.for_driver;  // Drivers count warnings on the process's own output.
  const cl_int status = clBuildProgram(program(), 1, &device.id, options.c_str(), nullptr, nullptr);
  if (status == CL_INVALID_BUILD_OPTIONS)
    refuse("{}: options: {} does not accept{}", code.name, device.name, code.options.for_driver);
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY) {  // The second is NVIDIA's assembler.
    const auto log = query_list<std::string>(CLSPLICE_NAMED(clGetProgramBuildInfo), program(), device.id,
                                             cl_uint{CL_PROGRAM_BUILD_LOG});
    throw diagnose(code, source, log, device);
  }
  check(status, "clBuildProgram");

  Program built;
  for (const Stage& stage : recipe.stages) {
    built.kernels.emplace_back(program(), kernel_name(code, stage), stage);
  }
  return built;
}

}  // namespace

const Kernel& Program::operator[](std::string_view stage) const {
  const auto found = std::ranges::find_if(kernels, [&](const Kernel& kernel) { return kernel.stage().name == stage; });
  if (found == kernels.end()) throw std::logic_error(fmt::format("the recipe has no stage '{}'", stage));
  return *found;
}

const Program& ProgramCache::get(const UserCode& code, const Recipe& recipe, const DeviceFacts& device) {
  const Source source = generate(code, recipe, device);
  dump(code, source);
  Entry& entry = entry_for({device.id, code.options.for_driver, source.text()});
  std::unique_lock lock(entry.building);
  if (entry.program) {
    lock.unlock();
    ++memory_hits_;
    settings_.log("{}: found in memory for {}", code.name, device.name);
    return *entry.program;
  }
  const auto start = std::chrono::steady_clock::now();
  const Program& program = entry.program.emplace(build(context_, code, recipe, source, device));
  lock.unlock();
  ++source_builds_;
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  settings_.log("{}: built for {} in {:.0f} ms", code.name, device.name, took.count());
  return program;
}

ProgramCache::Entry& ProgramCache::entry_for(Key key) {
  const std::scoped_lock lock(mutex_);
  return entries_[std::move(key)];
}

void ProgramCache::dump(const UserCode& code, const Source& source) const {
  const std::filesystem::path directory = settings_.dump_dir();
  if (directory.empty()) return;
  std::error_code ignored;  // Opening the file tells.
  std::filesystem::create_directories(directory, ignored);
  const std::filesystem::path path = directory / fmt::format("{}-{}.cl", code.name, digest(source.text()));
  std::ofstream file(path, std::ios::binary);
  if (!(file << source.text() << std::flush)) refuse("cannot write {} into the dump folder", path.string());
}

void ProgramCache::report(Statistics& statistics) const {
  statistics.source_builds = source_builds_;
  statistics.memory_hits = memory_hits_;
}

}  // namespace clsplice::detail
