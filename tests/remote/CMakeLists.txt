urlsieve_add_tests(remote urlsieve::remote absl::strings
                   PkgConfig::urlsieve_re2)
add_dependencies(remote_tests urlsieve_command)
