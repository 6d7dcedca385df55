deltascope_add_test(primitives GPU SOURCES primitives_test.cpp LIBRARIES deltascope_test_variants)

find_package(TBB REQUIRED)
deltascope_add_test(compare-pass GPU SOURCES compare_test.cpp
    LIBRARIES deltascope_test_variants TBB::tbb)

if(DELTASCOPE_HAS_CUDA)
    deltascope_add_test(npp GPU SOURCES npp_test.cpp
        LIBRARIES deltascope_test_variants CUDA::cudart_static)
endif()

find_package(nlohmann_json REQUIRED)
add_executable(npp-vectors npp_vectors.cpp)
target_compile_options(npp-vectors PRIVATE -O0)
target_link_libraries(npp-vectors PRIVATE deltascope_test_variants nlohmann_json::nlohmann_json)
add_test(NAME npp-vectors COMMAND npp-vectors ${CMAKE_CURRENT_SOURCE_DIR}/vectors.jsonl cpu)
add_test(NAME npp-vectors-cuda COMMAND npp-vectors ${CMAKE_CURRENT_SOURCE_DIR}/vectors.jsonl cuda)
set_tests_properties(npp-vectors-cuda PROPERTIES
    LABELS gpu SKIP_REGULAR_EXPRESSION "cannot use CUDA")

add_test(NAME kernels-package COMMAND ${CMAKE_COMMAND}
    -DBUILD=${PROJECT_BINARY_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/package
    -DEXAMPLE=${PROJECT_SOURCE_DIR}/kernels/example -DGENERATOR=${CMAKE_GENERATOR}
    -DCOMPILER=${CMAKE_CXX_COMPILER} -DCUDA_ROOT=${CUDAToolkit_BIN_DIR}/..
    -DFLAGS=${sanitizer_option}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/package_test.cmake)

deltascope_add_test(render GPU SOURCES render_test.cpp LIBRARIES deltascope_test_variants)
