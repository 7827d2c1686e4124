urlsieve_add_tests(unpack urlsieve::unpack absl::strings)
add_dependencies(unpack_tests urlsieve_command)
