urlsieve_add_tests(fleet urlsieve::remote absl::strings)
add_dependencies(fleet_tests urlsieve_command)
