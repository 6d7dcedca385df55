find_package(CLI11 REQUIRED)

add_executable(deltascope
    command.cpp
    compare.cpp
    composite.cpp
    info.cpp
    main.cpp
    parser.cpp
    result_text.cpp
    stats.cpp
    terminal.cpp
)
# Nothing here is hot, and CLI11 takes twice as long to compile at -O2.
target_compile_options(deltascope PRIVATE -O1)
target_link_libraries(deltascope PRIVATE deltascope_core CLI11::CLI11)
install(TARGETS deltascope)
