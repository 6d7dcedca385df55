target_sources(deltascope_kernels PRIVATE
    colour_maps.cpp frame_renderer.cpp pane_cpu.cpp shrink_cpu.cpp)
if(DELTASCOPE_HAS_CUDA)
    target_sources(deltascope_kernels PRIVATE pane_cuda.cu shrink_cuda.cu)
endif()
# These files' plain loops over rows are written for the vectoriser, which -O2 holds back.
set_source_files_properties(pane_cpu.cpp shrink_cpu.cpp TARGET_DIRECTORY deltascope_kernels
                            PROPERTIES COMPILE_OPTIONS -O3)
