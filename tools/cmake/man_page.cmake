# Writes urlsieve.1 from urlsieve.1.in and the --help of each command:
#   cmake -DPROGRAM=path/to/urlsieve -P man_page.cmake
cmake_minimum_required(VERSION 4.4)

function(ask variable)
  execute_process(COMMAND ${PROGRAM} ${ARGN} OUTPUT_VARIABLE text
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# Appends the command whose words are the arguments to `commands`, or for a
# group each of its commands.
function(describe)
  ask(help ${ARGN} --help)
  if(help MATCHES "\nSubcommands:((\n  [^\n]*)+)")
    string(REGEX MATCHALL "\n  [a-z-]+" names "${CMAKE_MATCH_1}")
    list(TRANSFORM names STRIP)
    foreach(name ${names})
      describe(${ARGN} ${name})
    endforeach()
    set(commands "${commands}" PARENT_SCOPE)
    return()
  endif()

  string(REPLACE "\\" "\\e" help "${help}")
  string(REPLACE "'" "\\(aq" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  if(NOT help MATCHES "^([^\n]+)\nUsage: ([^\n]+)\n(.*)\nExample:\n(.*)$")
    message(FATAL_ERROR "The help of ${ARGN} has an unknown form:\n${help}")
  endif()
  set(summary "${CMAKE_MATCH_1}")
  set(usage "${CMAKE_MATCH_2}")
  set(options "${CMAKE_MATCH_3}")
  set(example "${CMAKE_MATCH_4}")
  # An option's help follows it after a gap, or on an indented line.
  string(REGEX REPLACE "\n(Positionals|Options):" "" options "${options}")
  string(REGEX REPLACE "\n   +" "  " options "${options}")
  string(REGEX REPLACE "\n  " "\n.TP\n.B " options "${options}")
  string(REGEX REPLACE "  +" "\n" options "${options}")
  string(REGEX REPLACE "\n\n+" "\n" options "${options}\n")
  string(APPEND commands ".SS ${usage}\n${summary}.${options}"
         ".PP\nExample:\n.EX\n${example}\n.EE\n")
  set(commands "${commands}" PARENT_SCOPE)
endfunction()

ask(version --version)
describe()
string(STRIP "${commands}" commands)
configure_file(${CMAKE_CURRENT_LIST_DIR}/urlsieve.1.in urlsieve.1 @ONLY)
