urlsieve_add_tests(c_api urlsieve::remote urlsieve::unpack absl::strings)
add_dependencies(c_api_tests example_overrides example_screen_c
                 example_screen_cc urlsieve_command)
