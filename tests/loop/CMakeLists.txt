# The review loop with the real tools around it. `./bootstrap test` installs their packages.
set(environment NODE_PATH=${PROJECT_SOURCE_DIR}/build-npm/node_modules
                DELTASCOPE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_test(NAME playwright COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/playwright_test.js)
set_tests_properties(playwright PROPERTIES ENVIRONMENT "${environment}")
foreach(browser chromium firefox-esr)
    add_test(NAME report-${browser} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/report_test.js ${browser})
    set_tests_properties(report-${browser} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
add_test(NAME ci-recipes COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/recipes_test.py)
set_tests_properties(ci-recipes PROPERTIES ENVIRONMENT "${environment}")
