find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(
  test_support PRIVATE URLSIEVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                       URLSIEVE_BIN_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(
  test_support
  PUBLIC urlsieve::compiler GTest::gmock nlohmann_json::nlohmann_json
         PkgConfig::urlsieve_hwy
  PRIVATE PkgConfig::urlsieve_psl ZLIB::ZLIB)

# A program for each folder with tests in it. Its extra.cmake, if any, adds to
# the target ${program}.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     */*_test.cc)
list(TRANSFORM tests REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  set(program ${folder}_tests)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE test_support GTest::gmock_main)
  include(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/extra.cmake OPTIONAL)
  gtest_discover_tests(${program} TEST_PREFIX ${folder}/ DISCOVERY_MODE
                       PRE_TEST DISCOVERY_TIMEOUT 60)
endforeach()

add_subdirectory(fuzz)
