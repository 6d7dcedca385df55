cmake_minimum_required(VERSION 3.25)
project(Deltascope VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Inspector for visual regressions in images and signal traces")

set(DELTASCOPE_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO, ON or OFF")
set_property(CACHE DELTASCOPE_CUDA PROPERTY STRINGS AUTO ON OFF)
option(DELTASCOPE_ALL_GPUS "Build for every GPU generation, not only for this machine's" OFF)
option(DELTASCOPE_GUI "Build the window" ON)
option(DELTASCOPE_IMGUI "Build the Dear ImGui overlay into the window" ON)
option(DELTASCOPE_STATIC "Link small libraries into the command line, for a faster start" ON)
option(DELTASCOPE_NATIVE "Build the kernels for this machine's processor alone" OFF)
option(DELTASCOPE_UNITY "Compile each folder as one file, which is much faster from cold" ON)
option(DELTASCOPE_TESTS "Build the tests and benchmarks" ON)
option(DELTASCOPE_FUZZ "Build the fuzzers, which needs Clang" OFF)
set(DELTASCOPE_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Qt 6.4's moc misreads libstdc++'s <concepts> when no other standard header came before it.
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

# The toolkit's installer leaves nvcc off PATH, where CMake would not look for it.
set(DELTASCOPE_HAS_CUDA OFF)
if(DELTASCOPE_CUDA)
    find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda
                 PATH_SUFFIXES bin)
    if(CMAKE_CUDA_COMPILER)
        find_package(CUDAToolkit 12 QUIET)
    endif()
    if(CUDAToolkit_FOUND)
        set(DELTASCOPE_HAS_CUDA ON)
    elseif(NOT DELTASCOPE_CUDA STREQUAL "AUTO")
        message(FATAL_ERROR "DELTASCOPE_CUDA is ON, but no CUDA toolkit 12 or later was found. "
                            "Set CMAKE_CUDA_COMPILER to its nvcc.")
    endif()
endif()
message(STATUS "CUDA back end: ${DELTASCOPE_HAS_CUDA}")
if(DELTASCOPE_HAS_CUDA)
    # For this machine's GPUs. CMake's own "native" is an error where there is none.
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE present ERROR_QUIET)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
    string(REPLACE "." "" present "${present}")
    string(REGEX MATCHALL "[0-9]+" present "${present}")
    string(REGEX MATCHALL "[0-9]+" known "${known}")
    list(JOIN known "|" known)
    list(FILTER present INCLUDE REGEX "^(${known})$")
    list(REMOVE_DUPLICATES present)
    if(DELTASCOPE_ALL_GPUS)
        # As many generations as this toolkit knows. The driver compiles the last for newer ones.
        set(present 75 80 86 90 100 120)
        list(FILTER present INCLUDE REGEX "^(${known})$")
        list(POP_BACK present newest)
        list(TRANSFORM present APPEND -real)
        list(APPEND present ${newest})
    elseif(NOT present)
        set(present 90)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${present}" CACHE STRING "GPU generations to compile for")
    enable_language(CUDA)
    # CMake 3.25 does not know nvcc's flag for C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA_STANDARD 20)
endif()

# Fused multiply-add is off so that every back end rounds alike. nvcc only warns about a host
# function in device code, and then drops the call, so its warnings are errors too.
set(cxx_options -Wall -Wextra -Wpedantic -Wshadow -Werror -ffp-contract=off)
set(cuda_options -Werror=all-warnings --expt-relaxed-constexpr -fmad=false
                 -Xcompiler=-ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # Clang takes libstdc++ 12's own std::stable_sort for deprecated, and warns of each `omp simd`
    # loop that a sanitizer keeps scalar.
    list(APPEND cxx_options -Wno-deprecated-declarations -Wno-pass-failed)
endif()
if(DELTASCOPE_SANITIZE)
    set(sanitizer_option -fsanitize=${DELTASCOPE_SANITIZE})
    list(APPEND cxx_options ${sanitizer_option} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
                            -fno-omit-frame-pointer)
    add_link_options(${sanitizer_option})
endif()
# Compilers that CI does not use warn of other things, which must not stop a user's build.
if(NOT "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 19)[.]")
    list(REMOVE_ITEM cxx_options -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
add_link_options(LINKER:--as-needed)

# Lets `target`, and whatever links it, include the files of `folder`. The top folder is on no include
# path of the product, so a file that includes a layer above its own does not compile.
function(deltascope_expose target folder)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${folder})
    set(root ${PROJECT_BINARY_DIR}/layers/${target})
    cmake_path(GET name PARENT_PATH parent)
    file(MAKE_DIRECTORY ${root}/${parent})
    file(CREATE_LINK ${folder} ${root}/${name} SYMBOLIC)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# Gives `target` the sources in and below `folder`, but for modules. In a unity build each folder
# compiles as one file, so the names in its anonymous namespaces must not collide.
function(deltascope_add_folder target folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    list(FILTER sources EXCLUDE REGEX "/modules/[^/]*$")
    target_sources(${target} PRIVATE ${sources})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${DELTASCOPE_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(source ${sources})
        cmake_path(GET source PARENT_PATH parent)
        cmake_path(GET parent FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
    deltascope_expose(${target} ${folder})
endfunction()

# Makes the library deltascope_NAME from the folder NAME. It sees what the other arguments link.
function(deltascope_add_layer name)
    add_library(deltascope_${name} STATIC)
    deltascope_add_folder(deltascope_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
    target_link_libraries(deltascope_${name} PUBLIC ${ARGN})
endfunction()

add_subdirectory(kernels)
add_subdirectory(core)
add_subdirectory(app/cli)
add_custom_target(programs) # What users run, without the tests.
add_dependencies(programs deltascope)
if(DELTASCOPE_GUI)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets Svg)
    add_subdirectory(ui)
    add_subdirectory(app/gui)
    add_subdirectory(resources)
endif()
if(DELTASCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
