add_executable(clsplice-mpi-tests main.cpp algorithms_test.cpp broadcast_test.cpp setup_test.cpp)
clsplice_set_up_tests(clsplice-mpi-tests)
target_link_libraries(clsplice-mpi-tests PRIVATE clsplice::mpi)

add_executable(example-ranks ${PROJECT_SOURCE_DIR}/docs/examples/ranks.cpp)
target_link_libraries(example-ranks PRIVATE clsplice::mpi)
target_compile_options(example-ranks PRIVATE -O0)
clsplice_enable_warnings(example-ranks)

# clsplice_add_mpi_test(NAME RANKS PROGRAM ARGUMENT [VARIABLE=VALUE ...])
function(clsplice_add_mpi_test name ranks program argument)
  clsplice_add_test(${name} COMMAND ${PROJECT_SOURCE_DIR}/tools/ranks ${ranks} $<TARGET_FILE:${program}> ${argument}
    ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "gpu-single-pass could hang")
endfunction()

# One rank comes first, so that the driver has the programs cached when several ask for them at once.
foreach(strategy cpu gpu-portable gpu-single-pass)
  foreach(ranks 1 2 3 4)
    clsplice_add_mpi_test(mpi/${ranks}/${strategy} ${ranks} clsplice-mpi-tests --test-suite=mpi CLSPLICE_STRATEGY=${strategy})
    if(ranks GREATER 1)
      set_tests_properties(mpi/${ranks}/${strategy} PROPERTIES DEPENDS mpi/1/${strategy})
    endif()
  endforeach()
endforeach()
clsplice_add_mpi_test(mpi/large 2 clsplice-mpi-tests --test-suite=mpi-large)
clsplice_add_mpi_test(mpi/devices 3 clsplice-mpi-tests --test-suite=mpi-devices "CLSPLICE_DEVICE=Portable Computing" "POCL_DEVICES=pthread pthread")
set_tests_properties(mpi/devices PROPERTIES SKIP_REGULAR_EXPRESSION "no OpenCL device matches 'Portable Computing'")
clsplice_add_mpi_test(example/ranks 3 example-ranks "")
