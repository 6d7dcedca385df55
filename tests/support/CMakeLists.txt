add_library(deltascope_test_backend STATIC backend.cpp)
target_link_libraries(deltascope_test_backend PUBLIC deltascope::kernels)

# The oracle, the generators and a way to call every primitive from a table.
add_library(deltascope_test_variants STATIC problem.cpp surface.cpp variants.cpp)
target_link_libraries(deltascope_test_variants PUBLIC deltascope_test_backend)
target_compile_options(deltascope_test_variants PRIVATE -O1)
if(DELTASCOPE_HAS_CUDA)
    target_sources(deltascope_test_variants PRIVATE npp_caller.cpp)
    target_link_libraries(deltascope_test_variants PUBLIC deltascope_npp)
endif()
