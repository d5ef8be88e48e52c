// Warming, and the other ways to go through the programs that a listed spec needs.
#include "clsplice/manifest.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "manifest/sharing.hpp"
#include "runtime/programs/cache_entry.hpp"

namespace clsplice {
namespace detail {
namespace {

/// Constructs the spec's algorithms, which get their programs from `supply`. That happens in a state of its own, since
/// the user's may already hold a program whose binary is not warmed, and would record the spec.
void for_each_program(const cl::Context& context, const ListedSpec& listed,
                      std::function<Program(const ProgramRequest&)> supply, BuildMore build_more = nullptr,
                      bool is_for_plain_calls = false) {
  const std::shared_ptr<ContextState> own = ContextState::of(context())->aside();
  own->programs.supplier = std::move(supply);
  own->programs.wants_both_dispatches = !is_for_plain_calls;
  const StructScope scope(listed.structs);
  listed.kind->build(*own, listed.spec);
  if (build_more != nullptr) build_more(*own, listed.kind->name, listed.spec);
}

DiskCache cache_to_warm(const cl::Context& context) {
  DiskCache cache = ContextState::of(context())->settings.disk_cache();
  if (!cache) refuse("the disk cache is off; name a folder in CLSPLICE_CACHE_DIR");
  return cache;
}

std::optional<std::string> warmed_binary(const DiskCache& cache, const ProgramRequest& request) {
  std::optional<StoredProgram> stored = load_entry(cache, request.key());
  if (!stored || !stored->is_warmed) return std::nullopt;
  return std::move(stored->binary);
}

/// PoCL's binary holds what has been compiled when it is first asked for, so the launches come before that. Loading it
/// and launching again fills the driver's own cache with what an application will ask for.
Program warm_program(const DiskCache& cache, const ProgramRequest& request, std::size_t& builds) {
  if (!request.is_repeatable())
    refuse("{}: only the compiler can tell which headers it includes, so its builds cannot be cached",
           request.code.name);
  const std::optional<std::string> known = warmed_binary(cache, request);
  std::optional<Program> program = known ? request.build_from(*known) : std::nullopt;
  if (!program) {
    const Program built = request.build();
    ++builds;
    request.prime(built);
    const std::string binary = built.binary(request.device);
    program = request.build_from(binary);
    if (!program) throw Error(fmt::format("the driver of {} refuses its own binary", request.device.name));
    store_entry(cache, request.key(), {request.code.name, request.device.name, /*is_warmed=*/true, binary});
  }
  mark_used(cache, request.key());
  request.prime(*program);
  return std::move(*program);
}

}  // namespace

void collect_binaries(const cl::Context& context, const ListedSpec& listed, BuildMore build_more,
                      bool is_for_plain_calls, std::map<std::string, std::string>& binaries) {
  const std::shared_ptr<ContextState> users = ContextState::of(context());
  const DiskCache cache = users->settings.disk_cache();
  const auto supply = [&](const ProgramRequest& request) {
    if (!request.is_repeatable()) return request.recipe.is_probe ? request.build() : Program();
    const std::string key = request.key();
    std::optional<std::string> binary = users->programs.offered(key);
    if (!binary) binary = warmed_binary(cache, request);
    std::optional<Program> program = binary ? request.build_from(*binary) : std::nullopt;
    if (!program) {
      program = request.build();
      users->programs.count_source_build();
      request.prime(*program);
      binary = program->binary(request.device);
      try {
        if (cache) store_entry(cache, key, {request.code.name, request.device.name, /*is_warmed=*/true, *binary});
      } catch (const Error& error) {
        users->settings.log("{}: not stored: {}", request.code.name, error.what());
      }
    }
    users->programs.offer(key, binaries[key] = binary.value());
    return std::move(*program);
  };
  for_each_program(context, listed, supply, build_more, is_for_plain_calls);
}

}  // namespace detail

using detail::Program;
using detail::ProgramRequest;

std::string ManifestEntry::label() const { return listed_->label; }

std::size_t ManifestEntry::warm(const cl::Context& context) const {
  const DiskCache cache = detail::cache_to_warm(context);
  std::size_t builds = 0;
  detail::for_each_program(context, *listed_,
                           [&](const ProgramRequest& request) { return detail::warm_program(cache, request, builds); });
  return builds;
}

bool ManifestEntry::is_warm(const cl::Context& context) const {
  struct Cold {};
  const DiskCache cache = detail::cache_to_warm(context);
  try {
    detail::for_each_program(context, *listed_, [&](const ProgramRequest& request) {
      const std::optional<std::string> binary = detail::warmed_binary(cache, request);
      if (!binary) throw Cold();
      std::optional<Program> program = request.recipe.is_probe ? request.build_from(*binary) : Program();
      if (!program) throw Cold();
      return std::move(*program);
    });
  } catch (const Cold&) {
    return false;
  }
  return true;
}

std::vector<GeneratedSource> ManifestEntry::sources(const cl::Context& context) const {
  std::vector<GeneratedSource> generated;
  detail::for_each_program(context, *listed_, [&](const ProgramRequest& request) {
    if (request.recipe.is_probe) return request.build();
    generated.push_back({request.code.name, request.device.name, request.source.text()});
    return Program();
  });
  return generated;
}

void warm(const cl::Context& context, const Manifest& manifest) {
  const DiskCache cache = detail::cache_to_warm(context);
  std::string failures;
  for (const ManifestEntry& entry : manifest.entries) {
    try {
      entry.warm(context);
    } catch (const Error& error) {
      failures += fmt::format("\n{} failed:\n  {}", entry.label(), error.what());
    }
  }
  if (!failures.empty()) throw Error("some entries could not be warmed:" + failures);
  for (const ManifestEntry& entry : manifest.entries) {
    if (entry.is_warm(context)) continue;
    throw Error(fmt::format("{}: evicted by later entries; the size limit of {} bytes is too small", entry.label(),
                            cache.size_limit()));
  }
}

}  // namespace clsplice
