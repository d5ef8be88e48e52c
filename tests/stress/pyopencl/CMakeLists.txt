find_package(nlohmann_json REQUIRED)

add_executable(clsplice-differential differential.cpp)
target_link_libraries(clsplice-differential PRIVATE clsplice::clsplice nlohmann_json::nlohmann_json)
target_compile_options(clsplice-differential PRIVATE -O0)
clsplice_enable_warnings(clsplice-differential)
