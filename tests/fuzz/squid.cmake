set(command ${PROJECT_SOURCE_DIR}/tools/urlsieve)
target_include_directories(${program} PRIVATE ${command})
target_sources(${program} PRIVATE ${command}/json.cc ${command}/output.cc
                                  ${command}/squid/protocol.cc
                                  ${command}/verdicts.cc)
target_link_libraries(${program} PRIVATE absl::str_format)
