find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(urlsieve_command ${sources})
set_target_properties(urlsieve_command PROPERTIES OUTPUT_NAME urlsieve)
urlsieve_precompile_headers(urlsieve_command <absl/strings/str_format.h>)
target_include_directories(urlsieve_command PRIVATE . ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(urlsieve_command
                           PRIVATE URLSIEVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  urlsieve_command
  PRIVATE urlsieve_common absl::time Boost::headers CLI11::CLI11
          nlohmann_json::nlohmann_json PkgConfig::urlsieve_sodium
          PkgConfig::urlsieve_xxhash simdjson::simdjson Threads::Threads
          tomlplusplus::tomlplusplus)

# Loading Abseil's 35 shared libraries is a quarter of the command's start-up.
# So it takes their archives, unless another library would share Abseil with it.
get_target_property(abseil absl::status LOCATION)
cmake_path(REPLACE_FILENAME abseil libabsl_*.a)
file(GLOB archives ${abseil})
list(FILTER archives EXCLUDE REGEX "absl_(flags|random)")
if(archives AND NOT BUILD_SHARED_LIBS AND NOT urlsieve_re2_LIBRARIES MATCHES absl)
  target_link_libraries(urlsieve_command PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${archives}>")
  target_link_options(urlsieve_command PRIVATE LINKER:--as-needed)
endif()
