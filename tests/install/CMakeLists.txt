add_test(NAME without-apt COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/without_apt.sh)
if(DELTASCOPE_GUI)
    add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/from_build.sh ${PROJECT_BINARY_DIR})
    add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_manual.py ${PROJECT_BINARY_DIR})
endif()

foreach(layer base model image trace engine report suite)
    file(GENERATE OUTPUT ${layer}.includes
         CONTENT "$<TARGET_PROPERTY:deltascope_${layer},INCLUDE_DIRECTORIES>")
endforeach()
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DBUILD=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)

# The core, linked into a shared library, finds its modules from that library's place.
add_library(embedded MODULE embedded.cpp)
set_target_properties(embedded PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_link_libraries(embedded PRIVATE deltascope_engine)
add_test(NAME embedded COMMAND python3 -c
    "import ctypes, sys; sys.exit(ctypes.CDLL(sys.argv[1]).pagesIn(sys.argv[2].encode()) != 2)"
    $<TARGET_FILE:embedded> ${PROJECT_SOURCE_DIR}/tests/core/data/tiff_second_page_differs.ref.tif)
