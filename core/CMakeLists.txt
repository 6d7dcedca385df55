find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(IMAGE_IO REQUIRED IMPORTED_TARGET libdeflate libexif libpng)

# The same in the build tree and under any prefix, so that programs find modules from bin/.
set(module_folder lib/deltascope)

# Images and files: the part of the core that its modules use too.
add_library(deltascope_io STATIC
    data/error.cpp
    data/image.cpp
    data/parallel.cpp
    data/text.cpp
    io/animation.cpp
    io/decoding.cpp
    io/file.cpp
    io/format.cpp
    io/module.cpp
    io/netpbm.cpp
    io/orientation.cpp
    io/png/chunks.cpp
    io/png/general.cpp
    io/png/plain.cpp
    io/png/reader.cpp
    io/png/unfilter.cpp
    io/png_writer.cpp
    io/read_image.cpp
    io/write_image.cpp
)
set_property(SOURCE io/module.cpp PROPERTY
    COMPILE_DEFINITIONS DELTASCOPE_MODULE_FOLDER="../${module_folder}")
target_link_libraries(deltascope_io
    PUBLIC deltascope_kernels fmt::fmt
    PRIVATE PkgConfig::IMAGE_IO TBB::tbb ${CMAKE_DL_LIBS})

add_library(deltascope_core STATIC
    compare/aligned_pair.cpp
    compare/channel_pairing.cpp
    compare/compare_files.cpp
    compare/envelope.cpp
    compare/image_comparer.cpp
    compare/masking.cpp
    compare/options.cpp
    compare/page_comparer.cpp
    compare/result.cpp
    compare/verdict.cpp
    explain/diagnosis.cpp
    explain/evidence.cpp
    explain/histogram.cpp
    explain/pictures.cpp
    explain/place_proofs.cpp
    explain/regions.cpp
    explain/suggestion.cpp
    explain/value_proofs.cpp
    report/html.cpp
    report/json.cpp
    report/report.cpp
    tools/composite.cpp
    tools/statistics.cpp
)
set_property(SOURCE report/report.cpp PROPERTY
    COMPILE_DEFINITIONS DELTASCOPE_VERSION="${PROJECT_VERSION}")

# Reports spend their time in the libraries that pack pictures, and compile much faster this way.
set_property(SOURCE report/html.cpp report/json.cpp PROPERTY COMPILE_OPTIONS -O1)

set(template ${PROJECT_SOURCE_DIR}/resources/report.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template})
file(READ ${template} template_text)
file(CONFIGURE OUTPUT generated/report_template.inc CONTENT [[R"html(@template_text@)html"]] @ONLY)

find_package(nlohmann_json REQUIRED)
find_library(BASE64_LIBRARY b64 REQUIRED)
target_include_directories(deltascope_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(deltascope_core
    PUBLIC deltascope_io
    PRIVATE nlohmann_json::nlohmann_json ${BASE64_LIBRARY})

add_subdirectory(io/modules)
add_subdirectory(trace)
