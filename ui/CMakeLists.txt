file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h) # For moc.
add_library(deltascope_ui STATIC
    ${headers}
    export/exporter.cpp
    export/pdf_pages.cpp
    export/pdf_report.cpp
    panels/banner.cpp
    panels/display_bar.cpp
    panels/drop_target.cpp
    panels/figure_tables.cpp
    panels/file_bar.cpp
    panels/histogram_view.cpp
    panels/legend.cpp
    panels/probe.cpp
    panels/shortcut_sheet.cpp
    panels/status_bar.cpp
    panels/tolerance_panel.cpp
    panels/verdict_panel.cpp
    panels/welcome_page.cpp
    review/pair_delegate.cpp
    review/review_panel.cpp
    review/suite_model.cpp
    review/suite_review.cpp
    review/thumbnails.cpp
    session/backend_choice.cpp
    session/controller.cpp
    session/criteria.cpp
    session/dropped_files.cpp
    session/file_watcher.cpp
    session/image_controller.cpp
    session/inspection.cpp
    session/lane.cpp
    session/mask_canvas.cpp
    session/pair_loader.cpp
    session/pair_paths.cpp
    style/icons.cpp
    style/theme.cpp
    style/widgets.cpp
    trace/cursor_readout.cpp
    trace/plot_painter.cpp
    trace/trace_controller.cpp
    trace/trace_plot.cpp
    viewer/annotations.cpp
    viewer/display.cpp
    viewer/gl_presenter.cpp
    viewer/image_viewer.cpp
    viewer/mask_tool.cpp
    viewer/minimap.cpp
    viewer/pixel_values.cpp
    viewer/presenter.cpp
    viewer/raster_presenter.cpp
    viewer/viewer_input.cpp
    viewer/viewport.cpp
    viewer/views.cpp
    window/image_commands.cpp
    window/image_page.cpp
    window/main_commands.cpp
    window/main_window.cpp
    window/result_docks.cpp
    window/trace_page.cpp
    window/workspace.cpp
)
set_target_properties(deltascope_ui PROPERTIES AUTOMOC ON)
qt_add_resources(deltascope_ui style PREFIX / BASE ../resources FILES ../resources/style.qss)
target_link_libraries(deltascope_ui PUBLIC deltascope_core Qt6::Widgets PRIVATE Qt6::OpenGLWidgets Qt6::Svg)
target_compile_definitions(deltascope_ui PUBLIC DELTASCOPE_HAS_IMGUI=$<BOOL:${DELTASCOPE_IMGUI}>)
# No pixel loop of note is in this layer, and -O1 builds it in two thirds of the time.
target_compile_options(deltascope_ui PRIVATE -O1)
target_precompile_headers(deltascope_ui PRIVATE
    <QAction> <QApplication> <QBoxLayout> <QFileDialog> <QLabel> <QMenu> <QMouseEvent> <QPainter>
    <QThreadPool> <QTimer> <QToolBar> <QUndoStack> <filesystem> <span> <stop_token> <variant>)

if(DELTASCOPE_HAS_CUDA)
    target_sources(deltascope_ui PRIVATE viewer/cuda_texture.cpp)
    target_link_libraries(deltascope_ui PRIVATE CUDA::cudart_static)
endif()
if(DELTASCOPE_IMGUI)
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    target_sources(deltascope_ui PRIVATE viewer/imgui_overlay.cpp)
    target_link_libraries(deltascope_ui PRIVATE PkgConfig::imgui)
endif()
