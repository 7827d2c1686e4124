find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${sources})
target_compile_options(test_support PRIVATE -O1) # The plain model is slow.
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(
  test_support PRIVATE URLSIEVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                       URLSIEVE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(
  test_support
  PUBLIC urlsieve::compiler GTest::gmock nlohmann_json::nlohmann_json
         PkgConfig::urlsieve_hwy PkgConfig::urlsieve_re2
  PRIVATE PkgConfig::urlsieve_psl ZLIB::ZLIB)

# All test programs share the headers that this one has compiled.
file(CONFIGURE OUTPUT empty.cc CONTENT "")
add_executable(test_headers empty.cc)
target_link_libraries(test_headers PRIVATE test_support GTest::gmock_main)
urlsieve_precompile_headers(test_headers <gmock/gmock.h> <fstream> <random>)

# Makes the program NAME_tests of the calling folder's sources. Further
# arguments are libraries.
function(urlsieve_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support GTest::gmock_main
                                              ${ARGN})
  target_precompile_headers(${name}_tests REUSE_FROM test_headers)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}/ DISCOVERY_MODE
                       PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# Runs a script of the calling folder, which can import support/programs.py.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
function(urlsieve_add_python_test name script)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B
                                ${CMAKE_CURRENT_LIST_DIR}/${script})
  set(path ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/support:${PROJECT_BINARY_DIR}/python)
  set_tests_properties(
    ${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
                       "PYTHONPATH=${path};URLSIEVE_BUILD=${PROJECT_BINARY_DIR}")
endfunction()

foreach(folder base url rule filter db screen live extract feed compile fleet
               remote unpack allocation c_api command logs serve squid update docs
               fuzz)
  add_subdirectory(${folder})
endforeach()
