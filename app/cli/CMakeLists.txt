find_package(CLI11 REQUIRED)

add_executable(deltascope)
deltascope_add_folder(deltascope ${CMAKE_CURRENT_SOURCE_DIR})
# Nothing here is hot, and CLI11 takes twice as long to compile at -O2.
target_compile_options(deltascope PRIVATE -O1)
target_link_libraries(deltascope PRIVATE deltascope_suite CLI11::CLI11)
target_link_options(deltascope PRIVATE LINKER:-O1,--gc-sections)
if(DELTASCOPE_STATIC)
    # Each shared library adds 0.2 ms to a start. An archive leaves its shared twin unneeded, if it
    # comes after the layers that call it.
    target_link_libraries(deltascope PRIVATE deltascope_engine deltascope_report deltascope_image)
    foreach(name b64 deflate exif png16 pugixml turbojpeg z)
        find_library(${name}_ARCHIVE lib${name}.a)
        if(${name}_ARCHIVE)
            target_link_libraries(deltascope PRIVATE ${${name}_ARCHIVE})
        endif()
    endforeach()
    # These two have no archive, but compile from their headers.
    file(CONFIGURE OUTPUT fmt.cpp CONTENT "#include <fmt/format.h>")
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/fmt.cpp PROPERTIES
        COMPILE_DEFINITIONS FMT_HEADER_ONLY
        COMPILE_OPTIONS "-ffunction-sections;$<$<CXX_COMPILER_ID:GNU>:-fkeep-inline-functions>")
    file(CONFIGURE OUTPUT toml.cpp CONTENT "#include <toml++/toml.h>")
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/toml.cpp PROPERTIES
        COMPILE_DEFINITIONS "TOML_HEADER_ONLY=0;TOML_IMPLEMENTATION")
    target_sources(deltascope PRIVATE
        ${CMAKE_CURRENT_BINARY_DIR}/fmt.cpp ${CMAKE_CURRENT_BINARY_DIR}/toml.cpp)
endif()
install(TARGETS deltascope)
