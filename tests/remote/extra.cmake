target_link_libraries(${program} PRIVATE urlsieve::remote absl::strings
                                         PkgConfig::urlsieve_re2)
add_dependencies(${program} urlsieve_command)
