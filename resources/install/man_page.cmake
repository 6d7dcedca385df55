# cmake -DBIN=folder -DVERSION=x.y.z -DPAGE=file -P man_page.cmake
# Writes the manual page from the programs' --help, so that the two cannot disagree.

function(help_of text)
    execute_process(COMMAND ${ARGN} --help WORKING_DIRECTORY ${BIN} OUTPUT_VARIABLE help
                    COMMAND_ERROR_IS_FATAL ANY)
    set(${text} "${help}" PARENT_SCOPE)
endfunction()

function(append_section title text)
    string(REPLACE "./deltascope" "deltascope" text "${text}")
    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
    file(APPEND ${PAGE} ".SH \"${title}\"\n.nf\n${text}.fi\n")
endfunction()

file(WRITE ${PAGE} ".TH DELTASCOPE 1 \"\" \"Deltascope ${VERSION}\"
.SH NAME
deltascope, deltascope\\-gui \\- inspect visual regressions in images and signal traces
")
help_of(overview ./deltascope)
append_section(DESCRIPTION "${overview}")
string(REGEX MATCHALL "\n  [a-z]+   " commands "${overview}")
foreach(command IN LISTS commands)
    string(STRIP "${command}" command)
    help_of(text ./deltascope ${command})
    string(TOUPPER ${command} title)
    append_section(${title} "${text}")
endforeach()
help_of(text ./deltascope-gui)
append_section("THE WINDOW" "${text}")
file(APPEND ${PAGE} ".SH \"SEE ALSO\"\nThe manual, in share/doc/deltascope beside this page's folder.\n")
