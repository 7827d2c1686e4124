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

set(command ${PROJECT_SOURCE_DIR}/tools/urlsieve)
target_include_directories(squid_fuzzer PRIVATE ${command})
target_sources(squid_fuzzer PRIVATE ${command}/json.cc ${command}/output.cc
                                  ${command}/squid/protocol.cc
                                  ${command}/verdicts.cc)
target_link_libraries(squid_fuzzer PRIVATE urlsieve_common absl::time)
