find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

# Highway with few targets, which keeps the build short: SSSE3, AVX2 and AVX-512 on x86-64, NEON on
# Arm. All have vectors of a fixed size and at least 16 bytes, which the kernels rely on.
add_library(deltascope_simd INTERFACE)
target_link_libraries(deltascope_simd INTERFACE hwy::hwy)
target_compile_definitions(deltascope_simd INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:HWY_DISABLED_TARGETS=(HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)>")
if(DELTASCOPE_NATIVE)
    target_compile_options(deltascope_simd INTERFACE
        "$<$<COMPILE_LANGUAGE:CXX>:-march=native;-DHWY_COMPILE_ONLY_STATIC>")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(deltascope_simd INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-mssse3>)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    # Highway compiles its NEON code with this extension, and GCC inlines only between equals. No
    # kernel uses one of its instructions.
    target_compile_options(deltascope_simd INTERFACE
        "$<$<COMPILE_LANGUAGE:CXX>:-march=armv8-a+crypto;-DHWY_COMPILE_ONLY_STATIC>")
endif()

file(GLOB sources CONFIGURE_DEPENDS cpu/*.cpp flip/*.cpp render/*.cpp)
add_library(deltascope_kernels STATIC ${sources})
deltascope_expose(deltascope_kernels ${CMAKE_CURRENT_SOURCE_DIR})
# These files' plain loops over rows are written for the vectoriser, which -O2 holds back.
set_source_files_properties(cpu/classify.cpp cpu/colour.cpp render/pane_cpu.cpp render/shrink_cpu.cpp
    PROPERTIES COMPILE_OPTIONS -O3)
add_library(deltascope::kernels ALIAS deltascope_kernels)
target_compile_features(deltascope_kernels PUBLIC cxx_std_20)
target_include_directories(deltascope_kernels PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(deltascope_kernels PUBLIC
    DELTASCOPE_HAS_CUDA=$<BOOL:${DELTASCOPE_HAS_CUDA}>)
target_link_libraries(deltascope_kernels PRIVATE
    $<BUILD_INTERFACE:deltascope_simd> hwy::hwy TBB::tbb)

if(DELTASCOPE_HAS_CUDA)
    file(GLOB sources CONFIGURE_DEPENDS cuda/*.cpp cuda/*.cu render/*.cu)
    target_sources(deltascope_kernels PRIVATE ${sources})
    target_link_libraries(deltascope_kernels PRIVATE CUDA::cudart_static)

    # The entry points with NPP's names, which the product itself never calls.
    add_library(deltascope_npp STATIC npp/stream.cpp npp/variants.cpp)
    target_link_libraries(deltascope_npp PUBLIC deltascope_kernels PRIVATE CUDA::cudart_static)
    set_target_properties(deltascope_npp PROPERTIES EXPORT_NAME npp)
    install(TARGETS deltascope_npp EXPORT deltascope-kernels-targets ARCHIVE COMPONENT kernels)
endif()

# The package deltascope-kernels: cmake --install build --component kernels
include(CMakePackageConfigHelpers)
set(package ${CMAKE_CURRENT_BINARY_DIR}/deltascope-kernels)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/deltascope-kernels)
configure_file(deltascope-kernels-config.cmake.in ${package}-config.cmake @ONLY)
write_basic_package_version_file(${package}-config-version.cmake COMPATIBILITY SameMinorVersion)
set_target_properties(deltascope_kernels PROPERTIES EXPORT_NAME kernels)
install(TARGETS deltascope_kernels EXPORT deltascope-kernels-targets
    ARCHIVE COMPONENT kernels INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/deltascope TYPE INCLUDE COMPONENT kernels)
install(EXPORT deltascope-kernels-targets NAMESPACE deltascope:: DESTINATION ${package_dir}
    COMPONENT kernels)
install(FILES ${package}-config.cmake ${package}-config-version.cmake DESTINATION ${package_dir}
    COMPONENT kernels)

