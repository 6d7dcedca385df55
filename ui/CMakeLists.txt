set(CMAKE_AUTOMOC ON)
# No pixel loop of note is in the window, and -O1 builds it in two thirds of the time.
add_compile_options(-O1)

# From the bottom up. Each folder sees only those that it names, and those below them.
deltascope_add_layer(style deltascope_suite Qt6::Widgets Qt6::OpenGLWidgets Qt6::Svg)
deltascope_add_layer(session deltascope_style)
deltascope_add_layer(export deltascope_session)
deltascope_add_layer(plots deltascope_session)
deltascope_add_layer(viewer deltascope_session)
deltascope_add_layer(panels deltascope_viewer)
deltascope_add_layer(review deltascope_plots deltascope_viewer)
deltascope_add_layer(window deltascope_export deltascope_panels deltascope_review)

qt_add_resources(deltascope_style style PREFIX / BASE ../resources FILES ../resources/style.qss)
set(manual window tolerances changes renders suites frameworks traces trace-files formats
    reports command-line ci)
list(TRANSFORM manual REPLACE ".+" "../docs/\\0.md")
qt_add_resources(deltascope_style manual PREFIX / BASE .. FILES ${manual})
target_compile_definitions(deltascope_style PUBLIC DELTASCOPE_HAS_IMGUI=$<BOOL:${DELTASCOPE_IMGUI}>)
target_precompile_headers(deltascope_style PRIVATE
    <QAction> <QApplication> <QBoxLayout> <QFileDialog> <QLabel> <QMenu> <QMouseEvent> <QPainter>
    <QThreadPool> <QTimer> <QToolBar> <QUndoStack> <filesystem> <span> <stop_token> <variant>)
foreach(name session export plots viewer panels review window)
    target_precompile_headers(deltascope_${name} REUSE_FROM deltascope_style)
endforeach()

if(DELTASCOPE_HAS_CUDA)
    target_link_libraries(deltascope_viewer PRIVATE CUDA::cudart_static)
else()
    set_source_files_properties(viewer/cuda_texture.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
if(DELTASCOPE_IMGUI)
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    target_link_libraries(deltascope_viewer PRIVATE PkgConfig::imgui)
else()
    set_source_files_properties(viewer/imgui_overlay.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
