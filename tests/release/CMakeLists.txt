# Holds the library to what its releases promised. See README.md.

function(clsplice_add_frozen_program target source library)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE ${library})
  target_compile_options(${target} PRIVATE -O0)
  clsplice_enable_warnings(${target})
  # clang-tidy goes by the compile commands, and a new check must not ask for an edit.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

foreach(release 0.1.0 0.2.0)
  clsplice_add_test(release/${release}/unedited COMMAND sha256sum --check --strict --quiet SHA256SUMS)
  set_tests_properties(release/${release}/unedited PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${release})

  clsplice_add_frozen_program(frozen-${release} ${release}/program.cpp clsplice::clsplice)
  if(TARGET clsplice::mpi)
    clsplice_add_frozen_program(frozen-${release}-mpi ${release}/program_mpi.cpp clsplice::mpi)
  endif()
endforeach()

clsplice_add_test(release/0.1.0/program COMMAND frozen-0.1.0)
if(TARGET clsplice::mpi)
  clsplice_add_test(release/0.1.0/mpi COMMAND ${PROJECT_SOURCE_DIR}/tools/ranks 2 $<TARGET_FILE:frozen-0.1.0-mpi>
    ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE})
endif()
# The topics that build few kernels. The others and the MPI program are left to run_all.sh.
clsplice_add_test(release/0.2.0/program COMMAND frozen-0.2.0 arrays functions indexing promotion sums)

add_executable(clsplice-release-tests $<TARGET_OBJECTS:clsplice-tests-main> stored_test.cpp)
clsplice_set_up_tests(clsplice-release-tests)
target_compile_options(clsplice-release-tests PRIVATE -O0)
target_compile_definitions(clsplice-release-tests PRIVATE CLSPLICE_RELEASES="${CMAKE_CURRENT_SOURCE_DIR}")
clsplice_add_test(release/stored COMMAND clsplice-release-tests --test-suite=stored)

if(CLSPLICE_BUILD_TOOLS)
  find_package(nlohmann_json REQUIRED)
  target_sources(clsplice-release-tests PRIVATE json_test.cpp)
  target_link_libraries(clsplice-release-tests PRIVATE nlohmann_json::nlohmann_json)
  target_compile_definitions(clsplice-release-tests PRIVATE CLSPLICE_COMMAND="$<TARGET_FILE:clsplice-cli>")
  add_dependencies(clsplice-release-tests clsplice-cli)
  clsplice_add_test(release/json COMMAND clsplice-release-tests --test-suite=json)
endif()
