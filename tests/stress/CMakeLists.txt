# Apart from the other tests, since it stands in for OpenCL's functions and the C library's. `run` has the long part.
file(GLOB stress_sources CONFIGURE_DEPENDS *.cpp)
add_executable(clsplice-stress-tests $<TARGET_OBJECTS:clsplice-tests-main> ${stress_sources})
target_link_libraries(clsplice-stress-tests PRIVATE clsplice-impostor)  # Before OpenCL.
clsplice_set_up_tests(clsplice-stress-tests)
target_compile_definitions(clsplice-stress-tests PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_libraries(clsplice-stress-tests PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(pyopencl EXCLUDE_FROM_ALL)

# Never built. As one unit, in which each `fuzz` has another name, the fuzzers are linted, and so keep up with lib/.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(clsplice-fuzzers-for-lint OBJECT EXCLUDE_FROM_ALL ${fuzz_sources})
clsplice_set_up_tests(clsplice-fuzzers-for-lint)
set_target_properties(clsplice-fuzzers-for-lint PROPERTIES UNITY_BUILD_UNIQUE_ID fuzz)

clsplice_add_test(kills COMMAND clsplice-stress-tests --test-suite=kills)
clsplice_add_test(stalls THOROUGH COMMAND clsplice-stress-tests --test-suite=stalls ENVIRONMENT POCL_MAX_PTHREAD_COUNT=8)
clsplice_add_test(faults+threads/gpu-single-pass COMMAND clsplice-stress-tests --test-suite=faults,threads
  ENVIRONMENT CLSPLICE_STRATEGY=gpu-single-pass)
clsplice_add_test(properties/gpu-single-pass COMMAND clsplice-stress-tests --test-suite=properties
  ENVIRONMENT CLSPLICE_STRATEGY=gpu-single-pass POCL_MAX_PTHREAD_COUNT=8)
