urlsieve_add_tests(url absl::str_format)
