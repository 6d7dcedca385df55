pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

add_library(deltascope_test_traces STATIC traces.cpp)
target_compile_options(deltascope_test_traces PRIVATE -O1)
target_link_libraries(deltascope_test_traces PUBLIC deltascope_suite deltascope_test_backend Qt6::Test)

deltascope_add_test(trace-reading SOURCES reading_test.cpp
    LIBRARIES deltascope_test_traces PkgConfig::SNDFILE)
deltascope_add_test(trace-comparing GPU SOURCES comparing_test.cpp LIBRARIES deltascope_test_traces)
deltascope_add_test(trace-exact SOURCES exact_test.cpp LIBRARIES deltascope_base)
deltascope_add_test(trace-aligning SOURCES aligning_test.cpp LIBRARIES deltascope_test_traces)
deltascope_add_test(trace-plots SOURCES plots_test.cpp LIBRARIES deltascope_test_traces)

# Debian's numpy is installed for Debian's Python, which need not be the first on the path.
add_test(NAME trace-formats COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/prove_formats.py
    $<TARGET_FILE:deltascope>)
add_test(NAME trace-native-formats COMMAND /usr/bin/python3 -B
    ${CMAKE_CURRENT_SOURCE_DIR}/prove_native.py $<TARGET_FILE:deltascope>)
