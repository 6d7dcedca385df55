find_package(FastFloat REQUIRED)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

target_sources(deltascope_core PRIVATE
    axis.cpp
    compare/aligned_traces.cpp
    compare/explain.cpp
    compare/failing_runs.cpp
    compare/grid.cpp
    compare/measure.cpp
    compare/pairing.cpp
    compare/reducer.cpp
    compare/resample.cpp
    compare/signal_rows.cpp
    plot/plot_model.cpp
    plot/pyramid.cpp
    plot/svg.cpp
    plot/ticks.cpp
    read/binary.cpp
    read/cells.cpp
    read/head.cpp
    read/headings.cpp
    read/layout.cpp
    read/npy.cpp
    read/numbers.cpp
    read/rows.cpp
    read/text.cpp
    read_trace.cpp
    samples.cpp
    source.cpp
    tools.cpp
    trace.cpp
    trace_pair.cpp
    units.cpp
    write_trace.cpp
)
target_link_libraries(deltascope_core PRIVATE FastFloat::fast_float)
# Lets loops ask to be vectorised. No OpenMP runtime is involved.
target_compile_options(deltascope_core PRIVATE -fopenmp-simd)

deltascope_add_module(audio SOURCES read/audio_module.cpp LIBRARIES PkgConfig::SNDFILE)
deltascope_add_module(encodings SOURCES read/encodings_module.cpp LIBRARIES PkgConfig::ICU)
