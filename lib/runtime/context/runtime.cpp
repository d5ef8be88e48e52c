#include "clsplice/runtime.hpp"

#include <utility>

#include "runtime/context/context_state.hpp"

namespace clsplice {

Runtime::Runtime(const cl::Context& context) : state_(detail::ContextState::of(context())) {}

Strategy Runtime::strategy(const cl::Device& device) const {
  return state_->target_for(device() != nullptr ? device() : state_->devices.front().id).strategy;
}

void Runtime::set_strategy(std::optional<Strategy> strategy) const {
  for (const detail::DeviceFacts& device : state_->devices) detail::choose_strategy(device, strategy);
  state_->settings.force_strategy(strategy);
}

TuningFile Runtime::tuning_file(const cl::Device& device) const {
  return state_->tunings.find(state_->target_for(device() != nullptr ? device() : state_->devices.front().id)).file;
}

void Runtime::set_tuning_dir(const std::filesystem::path& directory) const { state_->tunings.set_directory(directory); }

void Runtime::set_log(LogSink sink) const { state_->settings.set_log(std::move(sink)); }

void Runtime::set_dump_dir(const std::filesystem::path& directory) const { state_->settings.set_dump_dir(directory); }

DiskCache Runtime::disk_cache() const { return state_->settings.disk_cache(); }

void Runtime::set_disk_cache(const DiskCache& cache) const { state_->settings.set_disk_cache(cache); }

void Runtime::set_record_path(const std::filesystem::path& manifest) const {
  state_->settings.set_record_path(manifest);
}

std::size_t Runtime::pool_limit() const { return state_->pool.limit(); }

void Runtime::set_pool_limit(std::size_t bytes) const { state_->pool.set_limit(bytes); }

void Runtime::trim() const { state_->pool.trim(); }

Statistics Runtime::statistics() const {
  Statistics statistics{.launches = state_->launches};
  state_->programs.report(statistics);
  state_->pool.report(statistics);
  return statistics;
}

}  // namespace clsplice
