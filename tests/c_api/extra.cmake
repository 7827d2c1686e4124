target_link_libraries(${program} PRIVATE urlsieve::remote absl::strings
                                         PkgConfig::urlsieve_re2)
add_dependencies(${program} example_overrides example_screen_c
                 example_screen_cc)
