find_package(Threads REQUIRED)

add_library(clsplice-programs-common STATIC with_clsplice.cpp host/inputs.cpp host/oracles.cpp)
target_include_directories(clsplice-programs-common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clsplice-programs-common PUBLIC clsplice::clsplice Threads::Threads)
target_compile_options(clsplice-programs-common PRIVATE $<$<CONFIG:Release>:-O2>)
set_target_properties(clsplice-programs-common PROPERTIES UNITY_BUILD ON)
clsplice_enable_warnings(clsplice-programs-common)
