find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

add_library(deltascope_kernels STATIC
    cpu/memory.cpp
)
add_library(deltascope::kernels ALIAS deltascope_kernels)
target_compile_features(deltascope_kernels PUBLIC cxx_std_20)
target_include_directories(deltascope_kernels PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(deltascope_kernels PUBLIC
    DELTASCOPE_HAS_CUDA=$<BOOL:${DELTASCOPE_HAS_CUDA}>)
target_link_libraries(deltascope_kernels PRIVATE hwy::hwy TBB::tbb)

if(DELTASCOPE_HAS_CUDA)
    target_sources(deltascope_kernels PRIVATE
        cuda/context.cpp
        cuda/memory.cpp
    )
    target_link_libraries(deltascope_kernels PRIVATE CUDA::cudart_static)
endif()
