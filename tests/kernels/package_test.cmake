# Installs the kernels alone, then builds and runs the example against that installation.
file(REMOVE_RECURSE ${WORK})
execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${CMAKE_COMMAND} --install ${BUILD} --component kernels --prefix ${WORK}/prefix)
execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND ${CMAKE_COMMAND} -S ${EXAMPLE} -B ${WORK}/build -G ${GENERATOR}
        -DCMAKE_PREFIX_PATH=${WORK}/prefix -DCMAKE_CXX_COMPILER=${COMPILER}
        -DCMAKE_CXX_FLAGS=${FLAGS} -DCUDAToolkit_ROOT=${CUDA_ROOT}
        -DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON -DCMAKE_DISABLE_FIND_PACKAGE_OpenImageIO=ON
        --no-warn-unused-cli)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} --build ${WORK}/build)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${WORK}/build/example OUTPUT_VARIABLE output)
if(NOT output MATCHES "^CPU: 0.25\n(GPU: 0.25\n|No GPU: .*)?$")
    message(FATAL_ERROR "The example printed:\n${output}")
endif()
