find_package(pugixml REQUIRED)

add_library(deltascope_test_project STATIC project.cpp)
set_target_properties(deltascope_test_project PROPERTIES AUTOMOC ON)
target_compile_options(deltascope_test_project PRIVATE -O0)
target_compile_definitions(deltascope_test_project PRIVATE
    DELTASCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(deltascope_test_project PUBLIC deltascope_test_images)
add_dependencies(deltascope_test_project deltascope)

deltascope_add_test(suite SOURCES suite_test.cpp LIBRARIES deltascope_test_project)
deltascope_add_test(every-file SOURCES every_file_test.cpp LIBRARIES deltascope_test_project)
deltascope_add_test(losses SOURCES losses_test.cpp LIBRARIES deltascope_test_project)
deltascope_add_test(config SOURCES config_test.cpp LIBRARIES deltascope_test_project)
deltascope_add_test(approval SOURCES approval_test.cpp LIBRARIES deltascope_test_project)
deltascope_add_test(reports SOURCES reports_test.cpp
    LIBRARIES deltascope_test_project pugixml::pugixml)
if(DELTASCOPE_GUI)
    add_dependencies(test-reports deltascope-gui)
    add_dependencies(test-every-file deltascope-gui)
    add_dependencies(test-losses deltascope-gui)
    add_dependencies(test-approval deltascope-gui)
endif()
