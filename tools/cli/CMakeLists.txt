find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(clsplice-cli cache.cpp devices.cpp main.cpp manifests.cpp output.cpp tune.cpp)
add_executable(clsplice::cli ALIAS clsplice-cli)
set_target_properties(clsplice-cli PROPERTIES OUTPUT_NAME clsplice EXPORT_NAME cli UNITY_BUILD ON)
target_link_libraries(clsplice-cli PRIVATE clsplice::clsplice CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_compile_definitions(clsplice-cli PRIVATE CLSPLICE_VERSION="${PROJECT_VERSION}")
# Its time is the driver's, and optimising CLI11 takes a minute.
target_compile_options(clsplice-cli PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
clsplice_enable_warnings(clsplice-cli)
