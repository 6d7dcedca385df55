# What a desktop and a shell need besides the programs, and the two packages of it all.
set(data ${CMAKE_INSTALL_DATADIR})
set(man_page ${CMAKE_CURRENT_BINARY_DIR}/deltascope.1)
add_custom_command(OUTPUT ${man_page}.gz DEPENDS deltascope deltascope-gui man_page.cmake
    COMMAND ${CMAKE_COMMAND} -DBIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} -DVERSION=${PROJECT_VERSION}
            -DPAGE=${man_page} -P ${CMAKE_CURRENT_SOURCE_DIR}/man_page.cmake
    COMMAND gzip -9nf ${man_page})
add_custom_target(man-page ALL DEPENDS ${man_page}.gz)

install(FILES deltascope.desktop DESTINATION ${data}/applications)
install(FILES deltascope.mime.xml DESTINATION ${data}/mime/packages RENAME deltascope.xml)
install(FILES app.deltascope.Deltascope.metainfo.xml DESTINATION ${data}/metainfo)
foreach(program deltascope deltascope-gui)
    install(FILES deltascope.bash DESTINATION ${data}/bash-completion/completions RENAME ${program})
    install(FILES ${man_page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${program}.1.gz)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${data}/doc/deltascope PATTERN *.sh EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${data}/doc/deltascope)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${data}/doc/deltascope RENAME copyright)

add_custom_target(portable COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/portable.py ${PROJECT_BINARY_DIR}
    ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_PLUGINS}
    ${PROJECT_BINARY_DIR}/deltascope-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}.tar.gz)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME deltascope)
set(CPACK_PACKAGE_CONTACT "The Deltascope contributors <maintainers@deltascope.example>" CACHE STRING
    "The package's maintainer. Whoever publishes one gives an address that is read")
set(CPACK_PACKAGE_DESCRIPTION "Shows where and by how much two images, signal traces or folders
differ, in a window or on the command line, and writes reports for review.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time, which dpkg-shlibdeps cannot see, and what the kernels' package needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libhwy-dev, libtbb-dev")

# Debian requires a changelog.
set(changelog ${CMAKE_CURRENT_BINARY_DIR}/changelog)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${changelog} "deltascope (${PROJECT_VERSION}) unstable; urgency=medium\n
  * Built from source. The Git history lists the changes.\n
 -- ${CPACK_PACKAGE_CONTACT}  ${now}\n")
execute_process(COMMAND gzip -9nf ${changelog} COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${changelog}.gz DESTINATION ${data}/doc/deltascope)

set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
