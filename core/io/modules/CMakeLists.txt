pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET Imath libjpeg libtiff-4>=4.5 libwebp libwebpdemux)
find_package(GIF REQUIRED)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET OpenEXR>=3)
# OpenImageIO's own CMake package names a folder that Debian does not ship.
pkg_check_modules(OIIO REQUIRED IMPORTED_TARGET OpenImageIO)

function(deltascope_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    set(target deltascope_${name})
    add_library(${target} MODULE ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
    target_link_libraries(${target} PRIVATE deltascope_io ${arg_LIBRARIES})
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
    target_compile_definitions(${target} PRIVATE IMATH_HALF_NO_LOOKUP_TABLE)
    add_dependencies(deltascope_core ${target})
    install(TARGETS ${target} LIBRARY DESTINATION ${module_folder})
endfunction()

deltascope_add_module(codecs
    SOURCES codecs.cpp gif.cpp jpeg.cpp tiff.cpp tiff_file.cpp tiff_samples.cpp webp.cpp
    LIBRARIES PkgConfig::CODECS GIF::GIF)
deltascope_add_module(openexr
    SOURCES exr.cpp exr_channels.cpp
    LIBRARIES PkgConfig::OPENEXR)
deltascope_add_module(openimageio
    SOURCES oiio_reader.cpp oiio_writer.cpp
    LIBRARIES PkgConfig::OIIO)
