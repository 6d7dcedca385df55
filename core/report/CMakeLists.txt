find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_library(BASE64_LIBRARY b64 REQUIRED)

set(sources
    csv.cpp
    html.cpp
    illustrate.cpp
    json.cpp
    json_value.cpp
    junit.cpp
    markdown.cpp
    pdf.cpp
    read_result.cpp
    relocation.cpp
    report.cpp
    wording.cpp
)
target_sources(deltascope_core PRIVATE ${sources})
target_link_libraries(deltascope_core
    PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml ${BASE64_LIBRARY})
# Reports spend their time in the libraries that pack pictures, and compile much faster this way.
set_property(SOURCE ${sources} TARGET_DIRECTORY deltascope_core PROPERTY COMPILE_OPTIONS -O1)
set_property(SOURCE report.cpp TARGET_DIRECTORY deltascope_core PROPERTY
    COMPILE_DEFINITIONS DELTASCOPE_VERSION="${PROJECT_VERSION}")

foreach(part html css js)
    set(template ${PROJECT_SOURCE_DIR}/resources/report.${part})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${template})
    file(READ ${template} text)
    file(CONFIGURE OUTPUT generated/report_${part}.inc CONTENT [[R"text(@text@)text"]] @ONLY)
endforeach()
set_property(SOURCE html.cpp TARGET_DIRECTORY deltascope_core PROPERTY
    INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)
