find_package(CLI11 REQUIRED)

add_executable(deltascope
    approve.cpp
    command.cpp
    compare.cpp
    composite.cpp
    info.cpp
    main.cpp
    merge.cpp
    outputs.cpp
    parser.cpp
    result_text.cpp
    stats.cpp
    suite_arguments.cpp
    suite_text.cpp
    terminal.cpp
)
# Nothing here is hot, and CLI11 takes twice as long to compile at -O2.
target_compile_options(deltascope PRIVATE -O1)
target_link_libraries(deltascope PRIVATE deltascope_core deltascope_io CLI11::CLI11)
if(DELTASCOPE_STATIC)
    # Each shared library adds 0.2 ms to a start. These come first, and leave theirs unneeded.
    foreach(name b64 deflate exif jpeg png16 pugixml z)
        find_library(${name}_ARCHIVE lib${name}.a)
        if(${name}_ARCHIVE)
            target_link_libraries(deltascope PRIVATE ${${name}_ARCHIVE})
        endif()
    endforeach()
endif()
install(TARGETS deltascope)
