cmake_minimum_required(VERSION 3.25)
project(KernelsExample LANGUAGES CXX)

find_package(deltascope-kernels 0.1 REQUIRED)
add_executable(example example.cpp)
target_link_libraries(example PRIVATE deltascope::kernels)
