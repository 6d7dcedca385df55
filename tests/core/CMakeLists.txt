find_package(TBB REQUIRED)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)

add_library(deltascope_test_images STATIC images.cpp)
target_compile_options(deltascope_test_images PRIVATE -O1)
target_link_libraries(deltascope_test_images PUBLIC deltascope_suite deltascope_test_backend Qt6::Test)

deltascope_add_test(png GPU SOURCES png_test.cpp
    LIBRARIES deltascope_test_images PkgConfig::DEFLATE)
deltascope_add_test(formats SOURCES formats_test.cpp LIBRARIES deltascope_test_images)
deltascope_add_test(tolerances GPU SOURCES tolerances_test.cpp LIBRARIES deltascope_test_images)
deltascope_add_test(properties GPU SOURCES properties_test.cpp
    LIBRARIES deltascope_test_images TBB::tbb)
# TBB has a function named emit.
target_compile_definitions(test-properties PRIVATE QT_NO_EMIT)
deltascope_add_test(laws GPU SOURCES laws_test.cpp LIBRARIES deltascope_test_images)
deltascope_add_test(engine GPU SOURCES engine_test.cpp LIBRARIES deltascope_test_images)
deltascope_add_test(colour GPU SOURCES colour_test.cpp flip_oracle.cpp
    LIBRARIES deltascope_test_images TBB::tbb)
target_compile_definitions(test-colour PRIVATE QT_NO_EMIT)
deltascope_add_test(noise GPU SOURCES noise_test.cpp LIBRARIES deltascope_test_images)
deltascope_add_test(explain SOURCES explain_test.cpp LIBRARIES deltascope_test_images)
deltascope_add_test(layout GPU SOURCES layout_test.cpp LIBRARIES deltascope_test_images)
if(DELTASCOPE_GUI)
    find_package(Qt6 REQUIRED COMPONENTS Gui)
    deltascope_add_test(display SOURCES display_test.cpp LIBRARIES deltascope_test_images Qt6::Gui)
endif()
deltascope_add_test(pictures SOURCES pictures_test.cpp LIBRARIES deltascope_test_images)

if(DELTASCOPE_HAS_CUDA)
    deltascope_add_test(fallback ONLY_GPU SOURCES fallback_test.cpp
        LIBRARIES deltascope_test_images CUDA::cudart_static)
    target_link_options(test-fallback PRIVATE LINKER:--wrap=cudaMalloc,--wrap=cudaStreamSynchronize)
endif()

# Debian's Python modules are visible only to Debian's own interpreter. Sanitizers cannot run under
# the test's limit on memory.
if(NOT DELTASCOPE_SANITIZE)
    find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)
    add_test(NAME proof COMMAND ${SYSTEM_PYTHON} -B -m unittest discover
        --start-directory ${CMAKE_CURRENT_SOURCE_DIR}/proof --pattern *_test.py)
    set_tests_properties(proof PROPERTIES ENVIRONMENT DELTASCOPE=$<TARGET_FILE:deltascope>)
endif()
