find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)
find_path(CLSPLICE_OPENCL_HPP_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)
find_path(CLSPLICE_XXHASH_DIR xxhash.h REQUIRED)
find_path(CLSPLICE_TOML_DIR toml++/toml.h REQUIRED)

file(GLOB_RECURSE templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/*.cl)
set(embed_script ${PROJECT_SOURCE_DIR}/tools/cmake/embed_templates.cmake)
add_custom_command(
  OUTPUT templates.cpp
  COMMAND ${CMAKE_COMMAND} -DTEMPLATE_DIR=${PROJECT_SOURCE_DIR}/templates -DOUTPUT=templates.cpp -P ${embed_script}
  DEPENDS ${templates} ${embed_script}
  COMMENT "Embedding the kernel templates"
  VERBATIM)

# The templates and the tuning table are compiled apart, so that a change to either rebuilds in seconds.
add_library(clsplice ${CMAKE_CURRENT_BINARY_DIR}/templates.cpp algorithms/tuning_table.cpp)

# Each layer is compiled as one unit: the OpenCL and fmt headers take far longer than any one file of ours.
# Clang's static analyser looks into the files that a unit includes only if "UnifiedSource" is in its name.
function(clsplice_add_layer name)
  target_sources(clsplice PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP UnifiedSource_${name})
endfunction()

clsplice_add_layer(codegen
  core/device_facts.cpp
  core/error.cpp
  core/files.cpp
  core/structs.cpp
  core/text.cpp
  core/types.cpp
  codegen/declarations.cpp
  codegen/diagnosis.cpp
  codegen/digest.cpp
  codegen/effects.cpp
  codegen/options.cpp
  codegen/parameters.cpp
  codegen/prelude.cpp
  codegen/source.cpp
  codegen/survey.cpp
  codegen/tandem.cpp
  codegen/tokens.cpp
  codegen/user_code.cpp)
clsplice_add_layer(runtime
  runtime/array.cpp
  runtime/binding.cpp
  runtime/bytes.cpp
  runtime/cache_entry.cpp
  runtime/command.cpp
  runtime/context_state.cpp
  runtime/default_queue.cpp
  runtime/device.cpp
  runtime/disk_cache.cpp
  runtime/history.cpp
  runtime/indices.cpp
  runtime/kernel.cpp
  runtime/kernel_set.cpp
  runtime/mailbox.cpp
  runtime/memory_pool.cpp
  runtime/profiler.cpp
  runtime/program.cpp
  runtime/program_cache.cpp
  runtime/queue.cpp
  runtime/runtime.cpp
  runtime/scalars.cpp
  runtime/settings.cpp
  runtime/storage.cpp
  runtime/submission.cpp
  runtime/tunings.cpp
  runtime/type_probe.cpp
  runtime/user_buffers.cpp)
clsplice_add_layer(algorithms
  algorithms/elementwise.cpp
  algorithms/index_type.cpp
  algorithms/map_stage.cpp
  algorithms/reduction.cpp
  algorithms/runs.cpp
  algorithms/scan/hazards.cpp
  algorithms/scan/kernels.cpp
  algorithms/scan/methods.cpp
  algorithms/scan/part.cpp
  algorithms/scan/scan.cpp
  algorithms/scan/snippets.cpp
  algorithms/shortcuts.cpp
  algorithms/tiles.cpp
  algorithms/tuning.cpp)
clsplice_add_layer(rearranging
  algorithms/carrier.cpp
  algorithms/lists/builder.cpp
  algorithms/lists/declarations.cpp
  algorithms/lists/positions.cpp
  algorithms/select/functions.cpp
  algorithms/select/select.cpp
  algorithms/sort/bitonic.cpp
  algorithms/sort/columns.cpp
  algorithms/sort/functions.cpp
  algorithms/sort/gather.cpp
  algorithms/sort/key_expr.cpp
  algorithms/sort/key_format.cpp
  algorithms/sort/radix.cpp
  algorithms/sort/sort.cpp
  algorithms/top_k/batch.cpp
  algorithms/top_k/functions.cpp
  algorithms/top_k/plan.cpp
  algorithms/top_k/top_k.cpp)
clsplice_add_layer(random
  random/choice_table.cpp
  random/fill.cpp
  random/fill_kernel.cpp
  random/rng.cpp)
# These two share a unit, and so the time that toml++ takes.
clsplice_add_layer(manifest
  manifest/kinds.cpp
  manifest/reading.cpp
  manifest/recording.cpp
  manifest/struct_text.cpp
  manifest/toml.cpp
  manifest/warming.cpp
  manifest/writing.cpp
  tuning/file.cpp
  tuning/knobs.cpp
  tuning/search.cpp
  tuning/workload.cpp)

add_library(clsplice::clsplice ALIAS clsplice)

function(clsplice_set_up_library target)
  target_compile_definitions(${target} PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  # fmt, xxHash and toml++ are used header-only, so that users of the installed library need none of them.
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:fmt::fmt-header-only>)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON
    UNITY_BUILD_MODE GROUP
    POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  clsplice_enable_warnings(${target})
endfunction()

clsplice_set_up_library(clsplice)
target_compile_features(clsplice PUBLIC cxx_std_20)
# The host's random draws must round as the devices' do, whatever flags the enclosing project has.
target_compile_options(clsplice PRIVATE -fno-fast-math -ffp-contract=off)
target_include_directories(clsplice
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${PROJECT_SOURCE_DIR}/templates)
target_include_directories(clsplice SYSTEM
  PUBLIC $<BUILD_INTERFACE:${CLSPLICE_OPENCL_HPP_DIR}>
  PRIVATE ${CLSPLICE_XXHASH_DIR} ${CLSPLICE_TOML_DIR})
target_link_libraries(clsplice PUBLIC OpenCL::OpenCL)

if(CLSPLICE_BUILD_MPI AND MPI_CXX_FOUND)
  add_subdirectory(mpi)
endif()
