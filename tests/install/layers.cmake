# Compiles one include with the flags of one layer, to show which others that layer can see.
# usage: cmake -DCOMPILER=... -DBUILD=... -P layers.cmake
function(expect layer header visible)
    file(READ ${BUILD}/tests/install/${layer}.includes folders)
    list(TRANSFORM folders PREPEND -I)
    execute_process(COMMAND ${COMPILER} -std=c++20 -MM ${folders} -include ${header} -x c++ /dev/null
                    WORKING_DIRECTORY ${BUILD}/tests/install RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if((visible AND failed) OR (NOT visible AND NOT failed))
        message(FATAL_ERROR "${header} should be visible from ${layer}: ${visible}")
    endif()
endfunction()

expect(model core/base/text.h YES)
expect(base core/model/input.h NO)
expect(image core/trace/trace.h NO)
expect(trace core/image/image.h NO)
expect(engine core/trace/trace.h YES)
expect(engine core/report/report.h NO)
expect(report core/engine/comparison.h NO)
expect(report core/suite/config.h NO)
expect(suite core/report/report.h YES)
