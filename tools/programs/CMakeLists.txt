find_package(Threads REQUIRED)

add_library(clsplice-programs-common STATIC with_clsplice.cpp host/inputs.cpp host/oracles.cpp)
target_include_directories(clsplice-programs-common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clsplice-programs-common PUBLIC clsplice::clsplice Threads::Threads)
target_compile_options(clsplice-programs-common PRIVATE $<$<CONFIG:Release>:-O2>)
set_target_properties(clsplice-programs-common PROPERTIES UNITY_BUILD ON)
clsplice_enable_warnings(clsplice-programs-common)

find_path(CLSPLICE_CHOLMOD_DIR cholmod.h PATH_SUFFIXES suitesparse)
find_library(CLSPLICE_CHOLMOD_LIBRARY cholmod)
find_path(CLSPLICE_FCCP_DIR libfccp/csv.h)
if(NOT CLSPLICE_CHOLMOD_DIR OR NOT CLSPLICE_CHOLMOD_LIBRARY OR NOT CLSPLICE_FCCP_DIR)
  message(STATUS "Leaving out clsplice-programs, which needs CHOLMOD and fast-cpp-csv-parser")
  return()
endif()
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_executable(clsplice-programs main.cpp host/commands.cpp host/lloyd_step.cpp host/matrix_market.cpp
  host/matrix_problems.cpp host/sales_csv.cpp host/strict_matrix.cpp host/text_files.cpp)
target_include_directories(clsplice-programs SYSTEM PRIVATE ${CLSPLICE_CHOLMOD_DIR} ${CLSPLICE_FCCP_DIR})
target_link_libraries(clsplice-programs PRIVATE clsplice-programs-common CLI11::CLI11 fmt::fmt-header-only
  ${CLSPLICE_CHOLMOD_LIBRARY})
target_compile_options(clsplice-programs PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(clsplice-programs PROPERTIES UNITY_BUILD ON)
# Optimising CLI11 takes a minute.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
clsplice_enable_warnings(clsplice-programs)
