add_executable(clsplice-demo demo.cpp frequent_words.cpp)
target_link_libraries(clsplice-demo PRIVATE clsplice::clsplice)
clsplice_enable_warnings(clsplice-demo)
