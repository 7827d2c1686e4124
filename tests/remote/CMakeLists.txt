urlsieve_add_tests(remote urlsieve::remote absl::strings)
add_dependencies(remote_tests urlsieve_command)
