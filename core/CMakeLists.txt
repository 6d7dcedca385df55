find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(IMAGE_IO REQUIRED IMPORTED_TARGET libdeflate libexif libpng zlib)
find_package(JPEG REQUIRED)

# The same in the build tree and under any prefix, so that programs find modules from bin/.
set(module_folder lib/deltascope)

# Images and files: the part of the core that its modules use too.
add_library(deltascope_io STATIC
    data/error.cpp
    data/image.cpp
    data/parallel.cpp
    data/text.cpp
    data/two_cores.cpp
    io/animation.cpp
    io/decoding.cpp
    io/file.cpp
    io/format.cpp
    io/hash.cpp
    io/jpeg_writer.cpp
    io/module.cpp
    io/netpbm.cpp
    io/orientation.cpp
    io/png/chunks.cpp
    io/png/frames.cpp
    io/png/libpng.cpp
    io/png/plain.cpp
    io/png/reader.cpp
    io/png/run_deflater.cpp
    io/png/unfilter.cpp
    io/png_writer.cpp
    io/read_image.cpp
    io/write_image.cpp
)
set_property(SOURCE io/module.cpp PROPERTY
    COMPILE_DEFINITIONS DELTASCOPE_MODULE_FOLDER="../${module_folder}")
set_property(SOURCE explain/difference_picture.cpp explain/side_picture.cpp io/jpeg_writer.cpp
    io/png_writer.cpp PROPERTY COMPILE_OPTIONS -fopenmp-simd)
target_link_libraries(deltascope_io
    PUBLIC deltascope_kernels fmt::fmt
    PRIVATE PkgConfig::IMAGE_IO JPEG::JPEG TBB::tbb ${CMAKE_DL_LIBS})

add_library(deltascope_core STATIC
    compare/aligned_pair.cpp
    compare/channel_pairing.cpp
    compare/channel_rules.cpp
    compare/compare_files.cpp
    compare/cuda_gain.cpp
    compare/envelope.cpp
    compare/image_comparer.cpp
    compare/masking.cpp
    compare/options.cpp
    compare/page_comparer.cpp
    compare/result.cpp
    compare/verdict.cpp
    explain/diagnosis.cpp
    explain/difference_picture.cpp
    explain/evidence.cpp
    explain/histogram.cpp
    explain/pictures.cpp
    explain/place_proofs.cpp
    explain/regions.cpp
    explain/side_picture.cpp
    explain/suggestion.cpp
    explain/value_proofs.cpp
    tools/composite.cpp
    tools/statistics.cpp
)
target_link_libraries(deltascope_core PUBLIC deltascope_io)

add_subdirectory(io/modules)
add_subdirectory(report)
add_subdirectory(suite)
add_subdirectory(trace)
