# Has the command write its man page and its completions:
#   cmake -DPROGRAM=path/to/urlsieve -P describe.cmake
cmake_minimum_required(VERSION 4.4)

function(ask variable)
  execute_process(COMMAND ${PROGRAM} ${ARGN} OUTPUT_VARIABLE text
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

ask(version --version)
ask(commands help --roff)
configure_file(${CMAKE_CURRENT_LIST_DIR}/urlsieve.1.in urlsieve.1 @ONLY)
foreach(shell bash zsh)
  ask(script completion ${shell})
  file(WRITE urlsieve.${shell} "${script}\n")
endforeach()
