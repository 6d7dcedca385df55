find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

# Highway with few targets, which keeps the build short: SSSE3, AVX2 and AVX-512 on x86-64, NEON on
# Arm. All have vectors of a fixed size and at least 16 bytes, which the kernels rely on.
add_library(deltascope_simd INTERFACE)
target_link_libraries(deltascope_simd INTERFACE hwy::hwy)
target_compile_definitions(deltascope_simd INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)>")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(deltascope_simd INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-mssse3>)
endif()

add_library(deltascope_kernels STATIC
    cpu/arithmetic.cpp
    cpu/classify.cpp
    cpu/compare.cpp
    cpu/extremes.cpp
    cpu/memory.cpp
    cpu/norms.cpp
    cpu/parallel.cpp
    cpu/ssim.cpp
    cpu/target.cpp
)
add_library(deltascope::kernels ALIAS deltascope_kernels)
target_compile_features(deltascope_kernels PUBLIC cxx_std_20)
target_include_directories(deltascope_kernels PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(deltascope_kernels PUBLIC
    DELTASCOPE_HAS_CUDA=$<BOOL:${DELTASCOPE_HAS_CUDA}>)
target_link_libraries(deltascope_kernels PRIVATE
    $<BUILD_INTERFACE:deltascope_simd> hwy::hwy TBB::tbb)

if(DELTASCOPE_HAS_CUDA)
    target_sources(deltascope_kernels PRIVATE
        cuda/arithmetic.cu
        cuda/classify.cu
        cuda/compare.cu
        cuda/context.cpp
        cuda/extremes.cu
        cuda/memory.cpp
        cuda/norms.cu
        cuda/primitives.cpp
        cuda/ssim.cu
        npp/stream.cpp
        npp/variants.cpp
    )
    target_link_libraries(deltascope_kernels PRIVATE CUDA::cudart_static)
endif()
