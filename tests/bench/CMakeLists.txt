find_package(benchmark REQUIRED)
# Debian's package of OpenCV's core module alone has no CMake or pkg-config file.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)

add_executable(deltascope-bench
    colour_rows.cpp cpu_rows.cpp main.cpp streaming_cpu.cpp trace_rows.cpp)
target_include_directories(deltascope-bench SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(deltascope-bench PRIVATE
    deltascope_suite deltascope_test_variants deltascope_simd benchmark::benchmark ${OPENCV_CORE_LIBRARY})
if(DELTASCOPE_HAS_CUDA)
    target_sources(deltascope-bench PRIVATE cuda_rows.cpp streaming_cuda.cu)
    target_link_libraries(deltascope-bench PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()
if(DELTASCOPE_GUI)
    target_sources(deltascope-bench PRIVATE list_rows.cpp window_rows.cpp)
    target_link_libraries(deltascope-bench PRIVATE deltascope_window Qt6::OpenGL)
    target_compile_definitions(deltascope-bench PRIVATE DELTASCOPE_BENCH_WINDOW)
    add_executable(empty-window empty_window.cpp)
    target_link_libraries(empty-window PRIVATE Qt6::Widgets)
endif()
