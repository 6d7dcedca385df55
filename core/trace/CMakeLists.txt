find_package(FastFloat REQUIRED)

target_sources(deltascope_core PRIVATE
    axis.cpp
    read/numbers.cpp
    samples.cpp
    source.cpp
    units.cpp
)
target_link_libraries(deltascope_core PRIVATE FastFloat::fast_float)
# Lets loops ask to be vectorised. No OpenMP runtime is involved.
target_compile_options(deltascope_core PRIVATE -fopenmp-simd)
