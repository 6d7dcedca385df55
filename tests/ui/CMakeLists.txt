if(NOT DELTASCOPE_GUI)
    return()
endif()

find_package(TBB REQUIRED)
add_library(deltascope_test_window STATIC window_driver.cpp)
set_target_properties(deltascope_test_window PROPERTIES AUTOMOC ON)
target_link_libraries(deltascope_test_window PUBLIC deltascope_window deltascope_test_backend Qt6::Test)
target_compile_options(deltascope_test_window PRIVATE -O1)
target_precompile_headers(deltascope_test_window PRIVATE
    <QApplication> <QClipboard> <QLabel> <QMainWindow> <QMimeData> <QTemporaryDir> <QTest>
    <QThreadPool> <QTreeWidget> <QUndoStack> <filesystem> <span> <stop_token> <variant>)

# Registers window-NAME for the raster presenter, and window-NAME-gl for OpenGL under Xvfb, because
# QOpenGLWidget crashes on the offscreen platform. With a GPU, window-NAME-cuda uses the real display.
function(deltascope_add_window_test name)
    set(test window-${name})
    deltascope_add_test(${test} GPU SOURCES ${name}_test.cpp LIBRARIES deltascope_test_window)
    target_precompile_headers(test-${test} REUSE_FROM deltascope_test_window)
    add_dependencies(test-${test} programs)
    if(DELTASCOPE_SANITIZE STREQUAL "thread")
        target_sources(test-${test} PRIVATE thread_sanitizer.cpp)
        target_link_libraries(test-${test} PRIVATE TBB::tbb)
    endif()
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT QT_QPA_PLATFORM=offscreen)
    if(NOT "RASTER_ONLY" IN_LIST ARGN)
        add_test(NAME ${test}-gl COMMAND xvfb-run -a -s "-screen 0 2200x1300x24" $<TARGET_FILE:test-${test}>)
        # Two of xvfb-run can pick the same display number.
        set_tests_properties(${test}-gl PROPERTIES RESOURCE_LOCK xvfb
            ENVIRONMENT "DELTASCOPE_TEST_PRESENTER=gl;QT_QPA_PLATFORM=xcb;LC_ALL=C.UTF-8")
    endif()
endfunction()

deltascope_add_window_test(files)
deltascope_add_window_test(viewer)
deltascope_add_window_test(masks)
deltascope_add_window_test(changes)
deltascope_add_window_test(backends)
deltascope_add_window_test(traces)
deltascope_add_window_test(result RASTER_ONLY)
deltascope_add_window_test(review RASTER_ONLY)
deltascope_add_window_test(sequences RASTER_ONLY)
deltascope_add_window_test(loop RASTER_ONLY)
deltascope_add_window_test(program RASTER_ONLY)
deltascope_add_window_test(memory RASTER_ONLY)
if(DELTASCOPE_HAS_CUDA)
    target_link_libraries(test-window-memory PRIVATE CUDA::cudart_static)
endif()

add_test(NAME window-viewer-hidpi COMMAND xvfb-run -a -s "-screen 0 2200x1300x24" $<TARGET_FILE:test-window-viewer>)
set_tests_properties(window-viewer-hidpi PROPERTIES RESOURCE_LOCK xvfb
    ENVIRONMENT "DELTASCOPE_TEST_PRESENTER=gl;QT_QPA_PLATFORM=xcb;QT_SCALE_FACTOR=1.5;LC_ALL=C.UTF-8")
