if(DELTASCOPE_GUI)
    add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/from_build.sh ${PROJECT_BINARY_DIR})
    add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_manual.py ${PROJECT_BINARY_DIR})
endif()
