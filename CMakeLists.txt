cmake_minimum_required(VERSION 4.4)
project(
  urlsieve
  VERSION 0.1.0
  DESCRIPTION "Screens URLs against malicious-URL blocklists"
  LANGUAGES C CXX)

option(URLSIEVE_COMPILER "Build urlsieve::compiler, which reads feeds" ON)
option(URLSIEVE_REMOTE "Build urlsieve::remote, which needs libcurl" ON)
include(CMakeDependentOption)
cmake_dependent_option(
  URLSIEVE_UNPACK "Build urlsieve::unpack, which needs GMime and qpdf"
  ${PROJECT_IS_TOP_LEVEL} URLSIEVE_COMPILER OFF)
option(URLSIEVE_TOOLS "Build the command" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(URLSIEVE_ICAP "Build the service for c-icap" ON
                       URLSIEVE_TOOLS OFF)
option(URLSIEVE_PYTHON "Build the Python package" OFF)
option(URLSIEVE_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
option(URLSIEVE_BENCHMARK "Build the benchmark" OFF)
if((URLSIEVE_TOOLS OR URLSIEVE_PYTHON) AND NOT (URLSIEVE_UNPACK AND URLSIEVE_REMOTE))
  message(FATAL_ERROR "The command and the Python package need all four libraries. "
                      "To do without the command, set URLSIEVE_TOOLS=OFF.")
endif()

# These are left to a project that includes this one.
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build shared libraries" OFF)
  # The tests reach into the libraries, which a shared build does not allow.
  cmake_dependent_option(BUILD_TESTING "Build the tests" ON
                         "URLSIEVE_TOOLS;NOT BUILD_SHARED_LIBS" OFF)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "urlsieve needs GCC 16 or later. "
                      "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
add_compile_options(-Wall -Wextra -Wshadow)
# Debian's Abseil includes <ciso646>, which has a #warning.
add_compile_options(-Wno-cpp)
# Lets exported functions be inlined, and calls to other libraries be direct.
add_compile_options(-fno-semantic-interposition -fno-plt)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

# Most of a build goes into reading these again for each file. Further arguments
# are more headers.
function(urlsieve_precompile_headers target)
  target_precompile_headers(
    ${target} PRIVATE <absl/status/statusor.h> <absl/strings/str_cat.h>
    <absl/strings/str_join.h> <algorithm> <chrono> <filesystem> <functional>
    <map> <memory> <mutex> <optional> <set> <span> <thread> ${ARGN})
endfunction()

add_subdirectory(lib)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_FLAGS MATCHES -fsanitize)
  # The rest takes far longer to optimize than it would save in running.
  add_compile_options(-O0)
endif()
add_subdirectory(tools)
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
