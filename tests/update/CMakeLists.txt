urlsieve_add_tests(update absl::strings)
add_dependencies(update_tests urlsieve_command)
