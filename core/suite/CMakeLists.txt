pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)

set(sources
    approval.cpp
    baseline.cpp
    config.cpp
    config_reader.cpp
    config_writer.cpp
    decisions.cpp
    discovery.cpp
    layouts.cpp
    listing.cpp
    memory_budget.cpp
    ranking.cpp
    runner.cpp
    shards.cpp
    state_folder.cpp
    undo_journal.cpp
)
target_sources(deltascope_core PRIVATE ${sources})
target_link_libraries(deltascope_core PRIVATE PkgConfig::TOML TBB::tbb)
# None of it touches a sample, and it compiles much faster this way.
set_property(SOURCE ${sources} TARGET_DIRECTORY deltascope_core PROPERTY COMPILE_OPTIONS -O1)
