find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(GIF REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_library(BASE64_LIBRARY b64 REQUIRED)
find_file(KISSFFT_HEADER kissfft/kissfft.hh REQUIRED)
pkg_check_modules(IMAGE_IO REQUIRED IMPORTED_TARGET libdeflate libexif libisal libpng libturbojpeg zlib)
pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

# From the bottom up. Each layer sees only those that it names, and those below them.
deltascope_add_layer(base deltascope_kernels fmt::fmt
    PRIVATE FastFloat::fast_float TBB::tbb ${CMAKE_DL_LIBS})
deltascope_add_layer(model deltascope_base)
deltascope_add_layer(image deltascope_model PRIVATE PkgConfig::IMAGE_IO)
deltascope_add_layer(trace deltascope_model PRIVATE FastFloat::fast_float)
deltascope_add_layer(engine deltascope_image deltascope_trace)
deltascope_add_layer(report deltascope_model
    PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml ${BASE64_LIBRARY})
deltascope_add_layer(suite deltascope_engine deltascope_report PRIVATE PkgConfig::TOML TBB::tbb)

# The same in the build tree and under any prefix.
set(module_folder lib/deltascope)
target_compile_definitions(deltascope_base PRIVATE
    DELTASCOPE_MODULE_FOLDER="${module_folder}" DELTASCOPE_VERSION="${PROJECT_VERSION}")
# Lets loops ask to be vectorised. No OpenMP runtime is involved.
set_property(TARGET deltascope_image deltascope_trace APPEND PROPERTY COMPILE_OPTIONS -fopenmp-simd)
# These touch no sample, and compile much faster this way.
set_property(TARGET deltascope_report deltascope_suite APPEND PROPERTY COMPILE_OPTIONS -O1)
# Modules use the rest of this folder, and must not drag in the comparison with it.
set_source_files_properties(image/read/read_image.cpp image/tools.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON)

foreach(part report.html report.css report_viewer.js report_review.js report_list.js)
    set(template ${PROJECT_SOURCE_DIR}/resources/${part})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template})
    file(READ ${template} text)
    file(CONFIGURE OUTPUT generated/${part}.inc CONTENT [[R"text(@text@)text"]] @ONLY)
endforeach()
target_include_directories(deltascope_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# deltascope_add_module(LAYER NAME SOURCES file... PACKAGES pkg-config-name...)
function(deltascope_add_module layer name)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;PACKAGES")
    set(target deltascope_${name})
    pkg_check_modules(module_${name} REQUIRED IMPORTED_TARGET ${arg_PACKAGES})
    file(GLOB folder ${layer}/modules ${layer}/read/modules)
    list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
    add_library(${target} MODULE ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
        UNITY_BUILD ${DELTASCOPE_UNITY} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
    target_link_libraries(${target} PRIVATE deltascope_${layer} PkgConfig::module_${name})
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
    target_compile_definitions(${target} PRIVATE IMATH_HALF_NO_LOOKUP_TABLE)
    add_dependencies(deltascope_engine ${target})
    install(TARGETS ${target} LIBRARY DESTINATION ${module_folder})
endfunction()

deltascope_add_module(model git SOURCES git_files.cpp git_history.cpp repository.cpp
    PACKAGES libgit2)
deltascope_add_module(image codecs SOURCES codecs.cpp gif.cpp jpeg.cpp webp.cpp
    PACKAGES libjpeg libwebp libwebpdemux)
target_link_libraries(deltascope_codecs PRIVATE GIF::GIF)
# Apart from those, because a portable archive cannot bundle libtiff.
deltascope_add_module(image tiff SOURCES tiff.cpp tiff_file.cpp tiff_samples.cpp tiff_tags.cpp
    PACKAGES Imath libtiff-4>=4.5)
deltascope_add_module(image openexr SOURCES exr.cpp exr_attributes.cpp exr_channels.cpp exr_zip.cpp
    PACKAGES libdeflate OpenEXR>=3)
target_compile_options(deltascope_openexr PRIVATE -fopenmp-simd)
deltascope_add_module(image colour SOURCES colour.cpp PACKAGES lcms2 OpenColorIO)
deltascope_add_module(image fits SOURCES fits.cpp PACKAGES cfitsio)
deltascope_add_module(image heif SOURCES avif.cpp heif.cpp heif_boxes.cpp
    PACKAGES libavif libheif)
deltascope_add_module(image jpegxl SOURCES jpeg_xl.cpp PACKAGES libjxl)
# OpenImageIO's own CMake package names a folder that Debian does not ship.
deltascope_add_module(image openimageio SOURCES oiio_reader.cpp oiio_variants.cpp oiio_writer.cpp
    PACKAGES OpenImageIO)
deltascope_add_module(trace audio SOURCES audio.cpp flac.cpp wav.cpp wav_chunks.cpp
    PACKAGES flac++ sndfile)
deltascope_add_module(trace archives SOURCES archives.cpp PACKAGES libzip)
deltascope_add_module(trace arrays SOURCES arrays.cpp hdf5.cpp mat.cpp PACKAGES hdf5 matio)
deltascope_add_module(trace encodings SOURCES encodings.cpp PACKAGES icu-uc)
