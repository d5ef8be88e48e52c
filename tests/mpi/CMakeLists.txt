add_executable(clsplice-mpi-tests main.cpp algorithms_test.cpp broadcast_test.cpp errors_test.cpp functions_test.cpp
  setup_test.cpp)
clsplice_set_up_tests(clsplice-mpi-tests)
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(clsplice-mpi-tests PRIVATE clsplice::mpi)

add_executable(example-ranks ${PROJECT_SOURCE_DIR}/docs/examples/ranks.cpp)
target_link_libraries(example-ranks PRIVATE clsplice::mpi)
target_compile_options(example-ranks PRIVATE -O0)
clsplice_enable_warnings(example-ranks)

# clsplice_add_mpi_test(NAME RANKS PROGRAM ARGUMENT [VARIABLE=VALUE ...])
function(clsplice_add_mpi_test name ranks program argument)
  clsplice_add_test(${name} COMMAND ${PROJECT_SOURCE_DIR}/tools/ranks ${ranks} $<TARGET_FILE:${program}> ${argument}
    ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE} ${ARGN})
endfunction()

# One after another, so that the driver compiles each program only once.
set(earlier "")
foreach(case 1/cpu 2/cpu 3/cpu 4/cpu 1/gpu-portable 3/gpu-portable 1/gpu-single-pass 2/gpu-single-pass 4/gpu-single-pass)
  cmake_path(GET case PARENT_PATH ranks)
  cmake_path(GET case FILENAME strategy)
  clsplice_add_mpi_test(mpi/${case} ${ranks} clsplice-mpi-tests --test-suite=mpi CLSPLICE_STRATEGY=${strategy})
  set_tests_properties(mpi/${case} PROPERTIES DEPENDS "${earlier}")
  set(earlier mpi/${case})
endforeach()
clsplice_add_mpi_test(mpi/once 2 clsplice-mpi-tests --test-suite=mpi-once)
clsplice_add_mpi_test(mpi/types 3 clsplice-mpi-tests --test-suite=mpi-types)
# So many that a sort finds its splitters by shorter digits, and sorts again in place of merging.
clsplice_add_mpi_test(mpi/17/cpu 17 clsplice-mpi-tests "--test-case=an array is sorted in either*" CLSPLICE_STRATEGY=cpu)
set_tests_properties(mpi/17/cpu PROPERTIES DEPENDS mpi/4/cpu)
set_tests_properties(mpi/1/gpu-portable mpi/3/gpu-portable mpi/17/cpu mpi/once mpi/types PROPERTIES LABELS thorough)
clsplice_add_mpi_test(mpi/devices 3 clsplice-mpi-tests --test-suite=mpi-devices "CLSPLICE_DEVICE=Portable Computing" "POCL_DEVICES=pthread pthread")
clsplice_add_mpi_test(example/ranks 3 example-ranks "")
