cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(CLSPLICE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(clsplice GIT_REPOSITORY ${CLSPLICE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(clsplice)
else()
  find_package(clsplice 0.1 REQUIRED OPTIONAL_COMPONENTS mpi)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE clsplice::clsplice)
target_compile_options(consumer PRIVATE -Wall -Wextra -Werror)

if(TARGET clsplice::mpi)
  add_executable(consumer-mpi consumer_mpi.cpp)
  target_link_libraries(consumer-mpi PRIVATE clsplice::mpi)
endif()
