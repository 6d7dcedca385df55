add_executable(deltascope-gui arguments.cpp main.cpp pdf_filter.cpp)
target_link_libraries(deltascope-gui PRIVATE deltascope_ui)
add_dependencies(programs deltascope-gui)
install(TARGETS deltascope-gui)
