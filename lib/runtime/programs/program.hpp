// A built program, and the ways to come by one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/prelude.hpp"
#include "runtime/programs/kernel.hpp"

namespace clsplice::detail {

struct Program {
  cl::Program handle{};
  std::vector<Kernel> kernels{};  ///< As the recipe lists its entry points.

  /// @throws Error if the driver gives none.
  std::string binary(const DeviceFacts& device) const;
};

/// Adds `base/entry.cl`, and what the templates must know of this driver.
Recipe with_entry_code(Recipe recipe, const DeviceFacts& device);

struct ProgramRequest {
  cl_context context;
  const UserCode& code;
  const Recipe& recipe;
  const Source& source;
  const DeviceFacts& device;

  /// Whether the same key means the same program in another process.
  bool is_repeatable() const { return !code.survey.has_computed_include; }
  /// For the disk cache: a digest of the source, which has the headers' digests, and of the options and the driver.
  std::string key() const;
  /// Not every driver checks its own limits. @throws ArgumentError.
  void require_room_for_arguments() const;

  /// @throws BuildError.
  Program build() const;
  /// Nothing if the driver refuses the binary.
  std::optional<Program> build_from(std::string_view binary) const;
  /// Launches each kernel to do nothing, on a small grid and a large one. Some drivers compile again for each.
  void prime(const Program& program) const;
};

}  // namespace clsplice::detail
