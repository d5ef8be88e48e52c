# The tests of what differs between drivers. They join the stress tests' program, for its exercises.
add_library(clsplice-impostor SHARED impostor.cpp)
target_include_directories(clsplice-impostor PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(clsplice-impostor PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_compile_features(clsplice-impostor PRIVATE cxx_std_20)
target_compile_options(clsplice-impostor PRIVATE -O0)
find_package(OpenCL REQUIRED)
target_link_libraries(clsplice-impostor PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(clsplice-impostor PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
clsplice_enable_warnings(clsplice-impostor)

target_sources(clsplice-stress-tests PRIVATE played_test.cpp narrow_values_test.cpp quirks_test.cpp sub_groups_test.cpp)

clsplice_add_test(quirks COMMAND clsplice-stress-tests --test-suite=quirks)
clsplice_add_test(sub-groups COMMAND clsplice-stress-tests --test-suite=sub-groups)
clsplice_add_test(played/gpu-single-pass COMMAND clsplice-stress-tests --test-suite=played
  ENVIRONMENT CLSPLICE_STRATEGY=gpu-single-pass)
clsplice_add_test(played-pair COMMAND clsplice-stress-tests --test-suite=played-pair
  ENVIRONMENT "CLSPLICE_DEVICE=Portable Computing" "POCL_DEVICES=pthread pthread")
