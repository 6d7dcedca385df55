deltascope_add_test(cli GPU SOURCES cli_test.cpp LIBRARIES deltascope_test_images)
deltascope_add_test(cases GPU SOURCES cases_test.cpp LIBRARIES deltascope_test_images)
add_dependencies(test-cli deltascope)
add_dependencies(test-cases deltascope)
