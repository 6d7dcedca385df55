find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

add_library(deltascope_core STATIC
    compare/options.cpp
    compare/result.cpp
    data/error.cpp
    data/image.cpp
    data/text.cpp
    io/file.cpp
)
target_link_libraries(deltascope_core PUBLIC deltascope_kernels fmt::fmt PRIVATE TBB::tbb)
