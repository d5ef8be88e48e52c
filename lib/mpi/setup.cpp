#include "clsplice/mpi/setup.hpp"

#include <algorithm>

#include "algorithms/distributed/distributed.hpp"
#include "core/text.hpp"
#include "manifest/sharing.hpp"
#include "manifest/writing.hpp"
#include "mpi/inner.hpp"
#include "mpi/ranks.hpp"

namespace clsplice {
namespace detail {
namespace {

using Binaries = std::map<std::string, std::string>;

/// The same for two contexts that would build the same programs.
std::string kind_of_context(const ContextState& state) {
  std::string kind;
  for (const DeviceFacts& device : state.devices) {
    kind += fmt::format("{}\n{}\n{}\n", device.name, device.driver, to_string(state.target_for(device.id).strategy));
  }
  return digest(kind);
}

/// The lowest rank of each kind calls `collect`, and all of that kind are offered what it found.
Runtime share_binaries(const Ranks& ranks, const cl::Context& context, const std::function<void(Binaries&)>& collect) {
  std::shared_ptr<ContextState> state;
  const Parts kinds = ranks.meet([&] {
    state = ContextState::of(context());
    return Offer{"kernels", std::stoull(kind_of_context(*state).substr(0, 16), nullptr, 16)};
  });
  const auto builder = std::ranges::find(kinds.sizes, kinds.sizes[ranks.own()]) - kinds.sizes.begin();
  std::string packed;
  ranks.agree([&] {
    if (std::cmp_not_equal(builder, ranks.own())) return;
    Binaries binaries;
    collect(binaries);
    for (const auto& [key, binary] : binaries) packed += pack_texts({key, binary});
  });

  Communicator alike;
  CLSPLICE_MPI(MPI_Comm_split, ranks.comm(), static_cast<int>(builder), 0, &alike.handle);
  std::vector<std::string> texts = unpack_texts(Ranks(alike.handle, "mpi::build").share(std::move(packed), 0));
  for (std::size_t at = 0; at < texts.size(); at += 2) state->programs.offer(texts[at], std::move(texts[at + 1]));
  return Runtime(context);
}

void collect_manifest(const cl::Context& context, const Manifest& manifest, Binaries& binaries) {
  for (const ManifestEntry& entry : manifest.entries)
    collect_binaries(context, Inner::of(entry), build_distributed, /*is_for_plain_calls=*/false, binaries);
}

}  // namespace

void build_once(MPI_Comm comm, const cl::Context& context, std::string_view kind, std::any spec,
                const std::function<void()>& construct) {
  if (const auto* sort = std::any_cast<RadixSortSpec>(&spec)) spec = SortSpec{*sort};
  const ListedSpec listed{&*std::ranges::find(spec_kinds(), kind, &SpecKind::name), std::move(spec)};
  const Ranks ranks(comm, "mpi::build");
  const Runtime kept = share_binaries(ranks, context, [&](Binaries& binaries) {
    collect_binaries(context, listed, build_distributed, /*is_for_plain_calls=*/true, binaries);
  });
  ranks.meet([&] {
    construct();
    return Offer{
        fmt::format("a spec of the kind {} (digest {:.8})", kind, digest(entry_text(*listed.kind, listed.spec)))};
  });
}

}  // namespace detail

using namespace detail;

cl::Device mpi::device_for_rank(MPI_Comm comm, std::string_view selector) {
  const Ranks ranks(comm, "mpi::device_for_rank");
  std::vector<cl::Device> devices;
  ranks.meet([&] {
    devices = find_devices(selector.empty() ? environment("CLSPLICE_DEVICE") : std::string(selector));
    return Offer{"a device"};
  });
  Communicator node;
  CLSPLICE_MPI(MPI_Comm_split_type, comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node.handle);
  return devices[Ranks(node.handle, "mpi::device_for_rank").own() % devices.size()];
}

cl::CommandQueue mpi::queue_for_rank(MPI_Comm comm, std::string_view selector) {
  const cl::Device device = device_for_rank(comm, selector);
  Ranks(comm, "mpi::queue_for_rank").agree([&] {
    Runtime::set_default_device(device);
    default_queue();
  });
  return default_queue();
}

Runtime mpi::warm(MPI_Comm comm, const cl::Context& context, const Manifest& manifest) {
  return share_binaries({comm, "mpi::warm"}, context,
                        [&](Binaries& binaries) { collect_manifest(context, manifest, binaries); });
}

Runtime mpi::warm(MPI_Comm comm, const cl::Context& context, const std::filesystem::path& manifest) {
  return share_binaries({comm, "mpi::warm"}, context,
                        [&](Binaries& binaries) { collect_manifest(context, Manifest::load(manifest), binaries); });
}

}  // namespace clsplice
