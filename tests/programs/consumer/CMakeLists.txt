cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(clsplice 0.1 REQUIRED)
add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE clsplice::clsplice)
target_compile_options(consumer PRIVATE -Wall -Wextra -Werror)
