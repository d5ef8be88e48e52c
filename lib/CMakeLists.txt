find_package(OpenCL REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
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

# The templates are compiled apart, so that a change to one rebuilds in seconds.
add_library(clsplice ${CMAKE_CURRENT_BINARY_DIR}/templates.cpp)

# Many files are compiled as one unit: the OpenCL and fmt headers take far longer than any one file of ours.
# Clang's static analyser looks into the files that a unit includes only if "UnifiedSource" is in its name.
function(clsplice_add_unit name)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  target_sources(clsplice PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource_${name})
endfunction()

clsplice_add_unit(algorithms_a_to_r primitives/*.cpp algorithms/*.cpp algorithms/[a-r]*/*.cpp)
clsplice_add_unit(algorithms_s_to_z algorithms/[s-z]*/*.cpp)
clsplice_add_unit(codegen core/*.cpp codegen/*.cpp codegen/*/*.cpp)
clsplice_add_unit(files *.cpp manifest/*.cpp tuning/*.cpp)
clsplice_add_unit(runtime runtime/*/*.cpp)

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
  # -O3 would only build slower. Without the second, GCC inlines little in position-independent code.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2> $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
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
target_link_libraries(clsplice PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

if(CLSPLICE_BUILD_MPI AND MPI_CXX_FOUND)
  add_subdirectory(mpi)
endif()
