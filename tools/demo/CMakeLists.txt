add_executable(clsplice-demo demo.cpp)
target_link_libraries(clsplice-demo PRIVATE clsplice::clsplice)
clsplice_enable_warnings(clsplice-demo)
