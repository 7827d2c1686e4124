# A program for each NAME_fuzzer.cc.
# Outside the asan preset they are only there for clang-tidy to see.
add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source ${sources})
  cmake_path(GET source STEM program)
  add_executable(${program} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${program} PRIVATE test_support)
  target_precompile_headers(${program} REUSE_FROM test_headers)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${program})
endforeach()

target_link_libraries(redirect_fuzzer PRIVATE urlsieve::remote)
target_link_libraries(unpack_fuzzer PRIVATE urlsieve::unpack)

# These take parts of the command. Further arguments are its sources.
function(urlsieve_fuzz_command program)
  set(command ${PROJECT_SOURCE_DIR}/tools/urlsieve)
  list(TRANSFORM ARGN PREPEND ${command}/ OUTPUT_VARIABLE sources)
  target_sources(${program} PRIVATE ${sources})
  target_include_directories(${program} PRIVATE ${command})
  target_link_libraries(${program} PRIVATE urlsieve_common absl::time)
endfunction()

find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
urlsieve_fuzz_command(squid_fuzzer json.cc output.cc squid/protocol.cc verdicts.cc)
urlsieve_fuzz_command(request_fuzzer json.cc serve/access.cc serve/http.cc
                      serve/request_urls.cc)
urlsieve_fuzz_command(
  settings_fuzzer json.cc metrics.cc nearest.cc output.cc squid/metrics_file.cc
  update/catalogue.cc update/config.cc update/freshness.cc update/key.cc
  update/settings.cc update/state.cc)
target_link_libraries(request_fuzzer PRIVATE simdjson::simdjson)
target_link_libraries(settings_fuzzer PRIVATE tomlplusplus::tomlplusplus
                                              PkgConfig::urlsieve_xxhash)
