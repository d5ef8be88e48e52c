find_package(doctest REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(clsplice-tests-main OBJECT main.cpp)
target_link_libraries(clsplice-tests-main PRIVATE doctest::doctest)
target_compile_options(clsplice-tests-main PRIVATE -O0)

file(GLOB sources CONFIGURE_DEPENDS algorithms/*/*.cpp codegen/*.cpp core/*.cpp manifest/*.cpp primitives/*.cpp runtime/*.cpp
  tuning/*.cpp)
add_executable(clsplice-tests $<TARGET_OBJECTS:clsplice-tests-main> ${sources})

function(clsplice_set_up_tests target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/templates)
  target_compile_definitions(${target} PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  target_link_libraries(${target} PRIVATE clsplice::clsplice doctest::doctest fmt::fmt-header-only Threads::Threads)
  # Enough for the oracles; more would cost more time in compiling than it saves.
  target_compile_options(${target} PRIVATE -Og)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 17)
  clsplice_enable_warnings(${target})
endfunction()
clsplice_set_up_tests(clsplice-tests)

# clsplice_add_test(NAME [THOROUGH] COMMAND ... [ENVIRONMENT VARIABLE=VALUE ...])
# `tools/run test` leaves out those that are thorough, as all under gpu-single-pass are.
function(clsplice_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "THOROUGH" "" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "CLSPLICE_CACHE_DIR=off;CLSPLICE_TUNING_DIR=off;POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/pocl-cache;${test_ENVIRONMENT}"
    FAIL_REGULAR_EXPRESSION "test cases: +0 "
    TIMEOUT 600)
  if(test_THOROUGH OR test_ENVIRONMENT MATCHES "CLSPLICE_STRATEGY=gpu-single-pass")
    set_tests_properties(${name} PROPERTIES LABELS thorough)
  endif()
  # Every device can run gpu-portable, but not the others; and some tests are for PoCL alone.
  if(test_ENVIRONMENT MATCHES "CLSPLICE_DEVICE=Portable")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "no OpenCL device matches 'Portable Computing'")
  elseif(test_ENVIRONMENT MATCHES "CLSPLICE_STRATEGY=(cpu|gpu-single-pass)")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "${CMAKE_MATCH_1} (could hang|cannot run on)")
  endif()
endfunction()

set(plain_suites host runtime building types disk-cache manifest tuning)
foreach(suite IN LISTS plain_suites)
  clsplice_add_test(${suite} COMMAND clsplice-tests --test-suite=${suite})
endforeach()

# Every other suite that an algorithm's tests begin runs under each strategy.
foreach(source IN LISTS sources)
  if(source MATCHES "/tests/algorithms/")
    file(STRINGS ${source} lines REGEX "^TEST_SUITE_BEGIN")
    list(TRANSFORM lines REPLACE ".*\"(.*)\".*" "\\1")
    list(APPEND suites ${lines})
  endif()
endforeach()
list(REMOVE_DUPLICATES suites)
list(REMOVE_ITEM suites ${plain_suites})
foreach(strategy cpu gpu-portable gpu-single-pass)
  foreach(suite IN LISTS suites)
    clsplice_add_test(${suite}/${strategy} COMMAND clsplice-tests --test-suite=${suite} ENVIRONMENT CLSPLICE_STRATEGY=${strategy})
  endforeach()
endforeach()

set_tests_properties(tuning counted/gpu-portable exact/gpu-portable expression/gpu-portable random/gpu-portable top-k/gpu-portable PROPERTIES LABELS thorough)

clsplice_add_test(layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/layers_test.sh)

# Other devices, as PoCL can play them.
set(boundary_cases "--test-case=a scan keeps operand order*,a sum matches the host*,a partition matches*,a sort of pairs matches*,a top-k is exact*,a uniform fill matches*")
clsplice_add_test(five-cores/cpu THOROUGH COMMAND clsplice-tests ${boundary_cases}
  ENVIRONMENT "CLSPLICE_DEVICE=Portable Computing" CLSPLICE_STRATEGY=cpu POCL_MAX_PTHREAD_COUNT=5)
# A scan has a method of its own for many cores.
clsplice_add_test(eight-cores/cpu COMMAND clsplice-tests
  "--test-case=a scan keeps operand order*,segments of any density*,a counted float sum and scan*"
  ENVIRONMENT "CLSPLICE_DEVICE=Portable Computing" CLSPLICE_STRATEGY=cpu POCL_MAX_PTHREAD_COUNT=8)
clsplice_add_test(tiny-groups/gpu-single-pass COMMAND clsplice-tests ${boundary_cases}
  ENVIRONMENT "CLSPLICE_DEVICE=Portable Computing" CLSPLICE_STRATEGY=gpu-single-pass POCL_MAX_PTHREAD_COUNT=8 POCL_MAX_WORK_GROUP_SIZE=2)
clsplice_add_test(several-devices COMMAND clsplice-tests --test-suite=several-devices
  ENVIRONMENT "CLSPLICE_DEVICE=Portable Computing" "POCL_DEVICES=pthread pthread")

add_executable(clsplice-exit-in-flight programs/exit_in_flight.cpp)
target_link_libraries(clsplice-exit-in-flight PRIVATE clsplice::clsplice)
clsplice_enable_warnings(clsplice-exit-in-flight)
clsplice_add_test(exit-in-flight COMMAND clsplice-exit-in-flight ENVIRONMENT POCL_KERNEL_CACHE=0)

add_executable(clsplice-exit-ways programs/exit_ways.cpp)
target_link_libraries(clsplice-exit-ways PRIVATE clsplice::clsplice Threads::Threads)
clsplice_enable_warnings(clsplice-exit-ways)
foreach(way own-queue thread working-thread busy-thread unset-event unseen-event child static static-read static-call)
  clsplice_add_test(exit/${way} COMMAND sh -c "test $(\"$0\" ${way} >&2 || echo $?) = 7" $<TARGET_FILE:clsplice-exit-ways>
    ENVIRONMENT POCL_KERNEL_CACHE=0)
  set_tests_properties(exit/${way} PROPERTIES TIMEOUT 60)
endforeach()

# The manual's examples check their own results.
foreach(example arrays expressions first_program monte_carlo nearest neighbours reduce scan tutorial)
  add_executable(example-${example} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.cpp)
  target_link_libraries(example-${example} PRIVATE clsplice::clsplice)
  target_compile_options(example-${example} PRIVATE -O0)
  clsplice_enable_warnings(example-${example})
  clsplice_add_test(example/${example} COMMAND example-${example})
endforeach()
clsplice_add_test(tutorial-text COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/tutorial_test.sh)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(stress)
  add_subdirectory(drivers)
endif()
add_subdirectory(release)
if(TARGET clsplice::mpi)
  add_subdirectory(mpi)
endif()
if(CLSPLICE_BUILD_TOOLS)
  clsplice_add_test(demo COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/demo_test.sh $<TARGET_FILE:clsplice-demo>)
  set(command $<TARGET_FILE:clsplice-cli>)
  clsplice_add_test(command COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/command_test.sh ${command} $<TARGET_FILE:example-first_program>)
  # This takes minutes, so the other strategies are left to `tools/run stress drivers`.
  clsplice_add_test(warm THOROUGH COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/warm_test.sh ${command})
endif()
if(TARGET clsplice-programs)
  set(programs_test ${CMAKE_CURRENT_SOURCE_DIR}/programs/programs_test.sh $<TARGET_FILE:clsplice-programs>)
  foreach(strategy cpu gpu-portable gpu-single-pass)
    clsplice_add_test(programs/${strategy} COMMAND ${programs_test} edges ENVIRONMENT CLSPLICE_STRATEGY=${strategy})
  endforeach()
  set_tests_properties(programs/gpu-portable PROPERTIES LABELS thorough)
  clsplice_add_test(programs/files COMMAND ${programs_test} files)
endif()
if(CLSPLICE_INSTALL)
  clsplice_add_test(install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
    $<$<BOOL:${CLSPLICE_BUILD_TOOLS}>:clsplice>
    ENVIRONMENT "CMAKE_GENERATOR=${CMAKE_GENERATOR}" CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}")
endif()
