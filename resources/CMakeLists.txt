# The samples and the icon are drawn during the build, so no binary file is kept in the sources.
add_executable(make-assets)
deltascope_add_folder(make-assets ${CMAKE_CURRENT_SOURCE_DIR}/samples)
target_link_libraries(make-assets PRIVATE deltascope_export)
target_compile_options(make-assets PRIVATE -O1)

set(share ${PROJECT_BINARY_DIR}/share)
set(icon ${share}/icons/hicolor/256x256/apps/deltascope.png)
add_custom_command(OUTPUT ${icon} DEPENDS make-assets COMMENT "Drawing the samples and the icon"
    COMMAND ${CMAKE_COMMAND} -E env QT_QPA_PLATFORM=offscreen
            $<TARGET_FILE:make-assets> ${share}/deltascope/samples ${icon})
add_custom_target(assets ALL DEPENDS ${icon})
add_dependencies(programs assets)
install(DIRECTORY ${share}/ TYPE DATA)

add_subdirectory(install)
