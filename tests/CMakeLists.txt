find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

# Others' files, such as PngSuite, lie beside the checkout. Tests that need them skip without them.
set(DELTASCOPE_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Folder of shared test cases")

include_directories(${PROJECT_SOURCE_DIR}) # Tests may see everything.

add_custom_target(engine-tests) # Those of the kernels and the core, which also get the label engine.
add_custom_target(emulated-tests) # Those that run under qemu, with the label emulated.

# deltascope_add_test(NAME SOURCES file... [LIBRARIES target...] [LAUNCHER word...] [GPU|ONLY_GPU])
#
# Builds bin/test-NAME from QtTest sources and registers it as NAME. With GPU the program is
# registered once more, as NAME-cuda, with DELTASCOPE_TEST_BACKEND=cuda in its environment. A program
# that then finds no device calls QSKIP in initTestCase(), which ctest reports as a skip.
function(deltascope_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "GPU;ONLY_GPU" "" "SOURCES;LIBRARIES;LAUNCHER")
    set(target test-${name})
    add_executable(${target} ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
    target_compile_definitions(${target} PRIVATE
        DELTASCOPE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/core/data")
    target_link_libraries(${target} PRIVATE Qt6::Test ${arg_LIBRARIES})

    set(environment DELTASCOPE_SHARED_DIR=${DELTASCOPE_SHARED_DIR} LC_ALL=C.UTF-8)
    if(NOT arg_ONLY_GPU)
        add_test(NAME ${name}
            COMMAND ${arg_LAUNCHER} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}>)
        set_tests_properties(${name} PROPERTIES
            ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "SKIP   : [A-Za-z]+::initTestCase")
        if(CMAKE_CURRENT_SOURCE_DIR MATCHES "/tests/(kernels|core|trace|suite|fuzz)$")
            add_dependencies(engine-tests ${target})
            set_tests_properties(${name} PROPERTIES LABELS engine)
        endif()
        if(CMAKE_CURRENT_SOURCE_DIR MATCHES "/tests/(kernels|core|trace)$")
            add_dependencies(emulated-tests ${target})
            set_property(TEST ${name} APPEND PROPERTY LABELS emulated)
        endif()
    endif()
    if(arg_GPU OR arg_ONLY_GPU)
        add_test(NAME ${name}-cuda COMMAND ${arg_LAUNCHER} $<TARGET_FILE:${target}>)
        set_tests_properties(${name}-cuda PROPERTIES LABELS gpu
            ENVIRONMENT "${environment};DELTASCOPE_TEST_BACKEND=cuda"
            SKIP_REGULAR_EXPRESSION "SKIP   : [A-Za-z]+::initTestCase")
    endif()
endfunction()

foreach(folder support kernels core trace suite cli loop fuzz ui install)
    add_subdirectory(${folder})
endforeach()
if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(bench)
endif()

# Under sanitizers, optimising these takes far longer than it saves.
if(DELTASCOPE_SANITIZE)
    foreach(folder core trace suite)
        get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
        set_property(TARGET deltascope ${targets} APPEND PROPERTY COMPILE_OPTIONS -O0)
    endforeach()
endif()
